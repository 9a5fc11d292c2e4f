"""A sheet, its rows and their cells."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class BadCell:
    """A cell with no usable value. It is an error only in a column that is read."""

    why: str


class ShownWithSign(Decimal):
    """A number whose format puts text beside it, which may be the only mark of its currency."""

    sign: str

    def __reduce__(self) -> Any:
        """Decimal's own would drop the sign."""
        return ShownWithSign, (str(self),), vars(self)


Cell = str | Decimal | dt.date | bool | BadCell
"""An empty cell is the empty string."""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """As a spreadsheet program shows it."""
    cells: tuple[Cell, ...]
    text: str
    """The row verbatim, or a workbook's cells joined."""

    def __reduce__(self) -> Any:
        """Faster than a dataclass's own, and a table's rows are unpacked several times."""
        return Row, (self.number, self.cells, self.text)


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str | None
    """None for a CSV file."""
    rows: Iterable[Row]
    """To be read once. Empty rows are left out, and rows may differ in length."""
    hidden: bool = False


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"[{cell.why}]" if isinstance(cell, BadCell) else cell.isoformat()
