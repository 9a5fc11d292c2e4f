"""Writing to the terminal. What users wrote stays text: no markup, no control characters."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal

from pydantic import BaseModel
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

# Control characters, marks that reorder text, and the surrogates of undecodable file names.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(value: object, style: str = "") -> Text:
    """The value on one line, with anything that a terminal would obey spelled out."""
    one_line = " ".join(str(value).split())
    return Text(_UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], one_line), style)


def usd(cost: Decimal) -> str:
    """A model call can cost far less than a cent."""
    return f"${cost:,.2f}" if cost == round(cost, 2) else f"${cost.normalize():,f}"


def say(message: str) -> None:
    out.print(plain(message), soft_wrap=True)


def note(message: str) -> None:
    err.print(plain(message, "dim"), soft_wrap=True)


def complain(message: str) -> None:
    err.print(Text.assemble(("Error: ", "bold red"), plain(message)), soft_wrap=True)


def print_json(value: BaseModel | Mapping[str, object]) -> None:
    """One line of ASCII, which survives any terminal, encoding or way of splitting lines."""
    data = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    sys.stdout.write(json.dumps(data, separators=(",", ":"), default=_exact) + "\n")
    sys.stdout.flush()


def _exact(number: Decimal) -> str:
    return f"{number:f}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[c if isinstance(c, Text) else plain(c or "") for c in row] for row in rows]
    columns = [Column(heading, overflow="fold") for heading in headings]
    # The first column holds ids, which people copy, so it is the last to be folded.
    widest = max([len(headings[0]), *(row[0].cell_len for row in cells)])
    columns[0].width = min(widest, out.width // 2)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for row in cells:
        table.add_row(*row)
    out.print(table)


@contextmanager
def progress(
    doing: str, total: int | None = None, *, beside_output: bool = False
) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, advanced by the function that is yielded.

    Output that is scrolling past on the same screen shows progress by itself.
    """
    bar = Progress(
        doing,
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=err,
        transient=True,
        redirect_stdout=False,
        disable=not err.is_terminal or (beside_output and sys.stdout.isatty()),
    )
    task = bar.add_task(doing, total=total)
    with bar:
        yield lambda steps: bar.advance(task, steps)
