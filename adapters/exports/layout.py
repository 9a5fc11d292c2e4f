"""A sheet's columns, the values that its cells can hold, and the height of its rows."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

_LINE_POINTS = 15
_PADDING_POINTS = 3
_MOST_LINES = 27  # A row is at most 409 points tall.
_CAPITALS = 0.8  # They are wider than the digit by which a column is measured.


@dataclass(frozen=True, slots=True)
class ExactNumber:
    """A number that keeps its own decimals: a rate, or money in another currency than its row."""

    value: Decimal


class Highlighted(str):
    """Text that should catch the eye."""


Cell = str | int | Decimal | ExactNumber | dt.date | None
"""A Decimal is money, in the currency of its row."""


@dataclass(frozen=True, slots=True)
class SheetColumn:
    heading: str
    width: int
    """In characters. A column of amounts grows to fit them; text wraps."""
    numeric: bool = False


@dataclass(frozen=True, slots=True)
class SheetLayout:
    name: str
    when_empty: str
    columns: tuple[SheetColumn, ...]
    frozen_columns: int = 1
    """These are also repeated on every printed page."""
    pages_wide: int = 1
    is_list: bool = True
    """The heading of a list leaves room for its filter buttons."""

    def row_height(self, cells: Sequence[Cell]) -> int:
        """In points. LibreOffice does not fit a row to its wrapped text on opening."""
        lines = [
            _lines(cell, column.width)
            for cell, column in zip(cells, self.columns, strict=False)
            if isinstance(cell, str) and (len(cell) >= column.width * _CAPITALS - 1 or "\n" in cell)
        ]
        return min(max(lines, default=1), _MOST_LINES) * _LINE_POINTS + _PADDING_POINTS


def _lines(text: str, width: int) -> int:
    room = int(width * _CAPITALS) if text.isupper() else width
    if len(text) <= room and "\n" not in text:
        return 1
    return len(_line_of(room).findall(text[: room * _MOST_LINES]))


@cache
def _line_of(room: int) -> re.Pattern[str]:
    """The words that fit, or a piece of one that does not."""
    return re.compile(rf".{{0,{room}}}(?:\s|.\Z)|.{{1,{room}}}")
