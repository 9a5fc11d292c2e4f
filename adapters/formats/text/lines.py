"""The table of expense lines. A row is read whole or is an error; none is passed over."""

import re
from decimal import Decimal
from typing import Any

from adapters.formats.limits import Limits
from adapters.formats.text.amounts import AMOUNT, Amounts
from adapters.formats.text.sections import GAP, NumberedRow, Section

_KEYS = (
    *("line", "date", "category", "matter", "units"),
    *("amount", "surcharge", "receipt", "approval", "description"),
)
_TITLES = ("#", *_KEYS[1:])
_RIGHT_ALIGNED = frozenset({"line", "units", "amount"})
_TOTAL = re.compile(r"\s*TOTAL(?:\s+THIS\s+CLAIM)?\b:?(.*)", re.IGNORECASE)
# With single spaces only shapes tell cells apart, so a word is never taken for an approval.
_CRAMPED_ROW = re.compile(
    rf"""([0-9]+) \s+ (\S+) \s+ ((?:\S+\s){{0,4}}?\S+) \s+ (\S+) \s+ ([0-9]+) \s+ ({AMOUNT})
         \s+ (\S+) \s+ ((?i:yes|no)) \s+ ((?i:none)|-|[A-Z]+[-/]?[0-9]\S*) (?:\s+(.*))?""",
    re.VERBOSE,
)


def read_lines(
    section: Section, amounts: Amounts, limits: Limits, places: dict[str, NumberedRow]
) -> tuple[list[dict[str, Any]], Decimal | None]:
    """The lines in their JSON form, and the stated total. `places` gains the row of each."""
    rows, starts = section.rows, None
    if rows and rows[0].text.lstrip().startswith("#"):
        starts, rows = _column_starts(rows[0]), rows[1:]
    totals = [(row, found[1].strip()) for row in rows if (found := _TOTAL.match(row.text))]
    if len(totals) > 1:
        raise totals[1][0].error("the claim has a second TOTAL row")
    limits.enforce("max_lines", len(rows) - len(totals), path=section.heading.place)

    lines: list[dict[str, Any]] = []
    for row in rows:
        if not _TOTAL.match(row.text):
            cells = _cells(row, starts)
            limits.enforce("max_description_chars", len(cells["description"]), path=row.place)
            amount = amounts.cell(cells["amount"], row)
            matter = None if cells["matter"] == "-" else cells["matter"]
            places[f"lines[{len(lines)}]"] = row
            lines.append({**cells, "amount": amount, "matter": matter, "source": row.source})
    if not totals:
        return lines, None
    [(row, total)] = totals
    places["stated_total"] = row
    return lines, amounts.cell(total, row)


def _column_starts(row: NumberedRow) -> list[int]:
    if tuple(row.text.casefold().split()) != _TITLES:
        raise row.error(f"the columns must be: {', '.join(_TITLES).title()}")
    _, *starts = (title.start() for title in re.finditer(r"\S+", row.text))
    return [0, *starts]


def _cells(row: NumberedRow, starts: list[int] | None) -> dict[str, str]:
    text = row.text.strip()
    cells = (starts and _under_titles(row.text, starts)) or _between_gaps(text) or _by_shape(text)
    if not cells:
        raise row.error(
            f"expected an expense line of {len(_KEYS)} cells, two or more spaces apart, "
            'with "none" for an empty one'
        )
    return dict(zip(_KEYS, cells, strict=True))


def _under_titles(text: str, starts: list[int]) -> list[str] | None:
    """Cut a row that lines up with the titles. Only here can a blank cell be recognised."""
    cells = [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    for key, cell, following in zip(_KEYS, cells, cells[1:], strict=False):
        is_indented = cell[:1].isspace() and cell.strip() and key not in _RIGHT_ALIGNED
        runs_on = following and not cell[-1].isspace()
        if is_indented or runs_on or GAP.search(cell.strip()):
            return None
    cells = [cell.strip() for cell in cells]
    return cells if _is_plausible(cells) else None


def _between_gaps(text: str) -> list[str] | None:
    cells = [cell.strip() for cell in GAP.split(text, maxsplit=len(_KEYS) - 1)]
    return cells if len(cells) == len(_KEYS) and _is_plausible(cells) else None


def _by_shape(text: str) -> list[str] | None:
    found = _CRAMPED_ROW.fullmatch(text)
    return list(found.groups("")) if found else None


def _is_plausible(cells: list[str]) -> bool:
    """Whether the cells that hold one word have got one word, and so none has slipped."""
    row = dict(zip(_KEYS, cells, strict=True))
    is_one_word = all(len(row[key].split()) <= 1 for key in ("units", "receipt"))
    return is_one_word and row["line"].isdecimal() and bool(row["date"] and row["amount"])
