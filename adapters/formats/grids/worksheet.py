"""A sheet's rows, from the row parser beneath openpyxl's read-only mode.

That mode itself trusts the dimension tag, which is often wrong, passes over rows that are out of
order, and gives a formula that was never calculated as an empty cell.
"""

import datetime as dt
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import SHEET_MAIN_NS

from adapters.formats.grids.archive import damaged
from adapters.formats.grids.cells import BadCell, Cell, Row, cell_text
from adapters.formats.grids.number_formats import as_shown
from adapters.formats.limits import Limits
from adapters.parsing.strict_json import MOST_DEPTH, TOO_DEEP
from policy.errors import CheckError, ErrorCode

_BYTES_A_CELL = 8
_MOST_TAGS_IN_A_ROW = 200_000
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


@dataclass(slots=True, kw_only=True)
class RowReader:
    """Holds what the sheets of one workbook share."""

    strings: list[str]
    formats: dict[int, str]
    epoch: dt.date
    limits: Limits
    size: int = 0
    """What the cells come to so far. One long shared string can stand in every cell."""

    def rows(self, xml: bytes) -> Iterator[Row]:
        parser = WorkSheetParser(io.BytesIO(xml), self.strings, data_only=True)
        width = 0
        for element in _row_elements(xml):
            number, parsed = parser.parse_row(element)  # type: ignore[arg-type]
            values = self._values(number, parsed, element)
            width = max([width, *values])
            self.limits.enforce("max_columns", max(width, len(parsed)), path=f"row {number}")
            if not values:
                continue
            cells = tuple(values.get(column, "") for column in range(1, width + 1))
            texts = [cell_text(cell) for cell in cells[: max(values)]]
            self.size += _BYTES_A_CELL * width + sum(map(len, texts))
            self.limits.enforce("max_workbook_bytes", self.size)
            if any(map(str.strip, texts)):
                yield Row(number, cells, " | ".join(texts))

    def _values(self, number: int, parsed: list[Any], row: Element) -> dict[int, Cell]:
        values: dict[int, Cell] = {}
        for cell, element in zip(parsed, row, strict=True):
            if (value := self._value(cell, element)) != "":
                if cell["column"] in values:
                    raise damaged(f"row {number} has two values for one cell")
                values[cell["column"]] = value
        return values

    def _value(self, cell: dict[str, Any], element: Element) -> Cell:
        match cell["value"]:
            case None if element.get("t") != "str" and element.find(FORMULA_TAG) is not None:
                return BadCell("a formula with no saved value")
            case None:
                return ""
            case str(error) if cell["data_type"] == "e":
                return BadCell(f"the Excel error {error:.20}")
            case str(text):
                return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
            case dt.datetime() as moment:
                return moment.date()
            case bool() | dt.date() as value:
                return value
            case int() | float() as number:
                return as_shown(number, self.formats.get(cell["style_id"], ""), self.epoch)
        return str(cell["value"])


def _row_elements(xml: bytes) -> Iterator[Element]:
    """Keeps one row in memory. openpyxl's own loop builds whatever a sheet holds, unbounded."""
    parents: list[Element] = []
    tags_in_row = 0
    for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start":
            if not parents and SHEET_MAIN_NS not in element.tag:
                raise damaged("a sheet is of an unknown kind")
            parents.append(element)
            if tags_in_row or element.tag == ROW_TAG:
                tags_in_row += 1
            if len(parents) > MOST_DEPTH:
                raise CheckError(ErrorCode.MALFORMED, TOO_DEEP)
            if tags_in_row > _MOST_TAGS_IN_A_ROW:
                raise damaged("a row never ends")
            continue
        parents.pop()
        if element.tag == ROW_TAG:
            yield element
            tags_in_row = 0
        if parents and not tags_in_row:
            parents[-1].remove(element)
