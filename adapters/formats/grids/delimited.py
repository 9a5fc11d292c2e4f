"""Rows of text separated by commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from adapters.formats.grids.cells import Row
from adapters.formats.limits import Limits
from policy.errors import CheckError, ErrorCode

# On a tie the first wins: a comma is the likeliest to be there for another reason.
_SEPARATORS = "\t;|,"
_SAMPLE_CHARS = 50_000
_LONGEST_ROW = 130_000  # Just short of the longest cell that the csv module takes.

_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_NUMERIC = re.compile(r"\W{0,4}\d")
_NOT_IN_A_HEADING = re.compile(r"[\t;|]|,\S")


def read_delimited(text: str, file_name: str, limits: Limits) -> Iterator[Row]:
    line_count = max(text.count("\n"), text.count("\r"))
    limits.enforce("max_rows", line_count, path=file_name)
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator_of(text)
    lines = _Lines(text, declared.end() if declared else 0)
    records = _reader(lines, separator, strict=True)
    for number in count(1):
        try:
            cells = _next_record(records, lines, separator)
            if cells is None:
                return
            limits.enforce("max_columns", len(cells))
        except CheckError as error:
            raise CheckError(error.code, error.message, path=f"{file_name}: row {number}") from None
        if any(map(str.strip, cells)):
            yield Row(number, tuple(cells), "".join(lines.taken).rstrip("\r\n"))


class _Lines:
    """Feeds the csv module, and keeps the lines of the current row so that it can be quoted."""

    def __init__(self, text: str, start: int) -> None:
        self._matches = _LINE.finditer(text, start)
        self._row_start = start
        self.taken: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for line in self._matches:
            if not self.taken:
                self._row_start = line.start()
            if line.end() - self._row_start > _LONGEST_ROW:
                message = f"the row has over {_LONGEST_ROW:,} characters"
                raise _open_quote() if self.taken else CheckError(ErrorCode.TOO_LARGE, message)
            self.taken.append(line[0])
            yield line[0]


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _next_record(records: Iterator[list[str]], lines: _Lines, separator: str) -> list[str] | None:
    lines.taken.clear()
    try:
        cells = next(records, None)
    except csv.Error:
        # Text after a closing quote, as in `"Hilton" London`, is harmless within one line.
        following = [lines.taken[0], ""]
        if len(lines.taken) > 1 or len(rows := list(_reader(following, separator))) < 2:
            raise _open_quote() from None
        return rows[0]
    if cells and len(lines.taken) > 1 and _are_rows(lines.taken, separator, len(cells)):
        raise _open_quote()
    return cells


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a stray quote was closed by another, as in `"Taxi` and, rows later, `Tube 12"`."""
    first, *others = (line.replace('"', "").split(separator) for line in lines)
    numeric = [index for index, cell in enumerate(first[:width]) if _NUMERIC.match(cell)]
    return len(first) >= width > 1 and any(
        len(cells) >= width and any(_NUMERIC.match(cells[index]) for index in numeric)
        for cells in others
    )


def _open_quote() -> CheckError:
    message = 'a quote (") opens here and runs on into later rows; close it or remove it'
    return CheckError(ErrorCode.MALFORMED, message)


def _separator_of(text: str) -> str:
    sample = _LINE.findall(text, 0, _SAMPLE_CHARS)
    present = [each for each in _SEPARATORS if any(each in line for line in sample)]
    return max(present, key=lambda separator: _fit(sample, separator), default=",")


def _fit(sample: list[str], separator: str) -> tuple[int, int]:
    """How many cells stand under a row of headings of the same width, then how many in all.

    Decimal commas also split rows evenly, but they do not split the headings.
    """
    headed: set[int] = set()
    under_headings = 0
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in _reader(sample, separator):
            width = len(cells)
            if width < 2:
                continue
            widths[width] += width
            if width in headed:
                under_headings += width
            elif not any(_NUMERIC.match(each) or _NOT_IN_A_HEADING.search(each) for each in cells):
                headed.add(width)
    return under_headings, max(widths.values(), default=0)
