"""A worksheet's rows as XML, added to the file in which XlsxWriter collects them.

Its own methods take a dozen calls for each cell, which was most of the cost of a large workbook.
It still writes everything else. This module alone uses parts of it that are not public.
"""

import datetime as dt
import re
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xlsxwriter.format import Format  # type: ignore[import-untyped]
    from xlsxwriter.worksheet import Worksheet  # type: ignore[import-untyped]

Markup = str
"""A cell's element, from after its reference."""

_DAY_ZERO = dt.date(1899, 12, 30).toordinal()
# A spreadsheet reads _x0041_ as the letter A.
_STARTS_AN_ESCAPE = re.compile("_(?=x[0-9a-fA-F]{4}_)")


def style_number(style: "Format") -> int:
    return int(style._get_xf_index())


def blank_cell(style: int) -> Markup:
    return f's="{style}"/>'


def number_cell(number: int | Decimal, style: int) -> Markup:
    return f's="{style}"><v>{number:.16G}</v></c>'


def date_cell(date: dt.date, style: int) -> Markup:
    return number_cell(date.toordinal() - _DAY_ZERO, style)


def text_cell(text: str, style: int) -> Markup:
    """The text must hold no control characters but tabs and line feeds."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if "_x" in text:
        text = _STARTS_AN_ESCAPE.sub("_x005F_", text)
    spaces = "" if text == text.strip() else ' xml:space="preserve"'
    return f's="{style}" t="inlineStr"><is><t{spaces}>{text}</t></is></c>'


class RowFile:
    """The rows of one worksheet in constant-memory mode. They must come in order."""

    def __init__(self, page: "Worksheet") -> None:
        self._page = page
        self._letters: list[str] = []

    def write(self, row: int, cells: list[Markup], points: int | None = None) -> None:
        if len(cells) > len(self._letters):
            from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

            self._letters = list(map(xl_col_to_name, range(len(cells))))
            self._page._check_dimensions(row, len(cells) - 1)
        self._page._check_dimensions(row, 0)
        number = str(row + 1)
        height = f' ht="{points}" customHeight="1"' if points else ""
        placed = [f'<c r="{x}{number}" {y}' for x, y in zip(self._letters, cells, strict=False)]
        self._page.row_data_fh.write(f'<row r="{number}"{height}>{"".join(placed)}</row>')
