"""One sheet's XML as rows. Its dimension tag is often wrong, so it is never consulted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce

from adapters.formats.grids.archive import Attributes, WorkbookZip, damaged
from adapters.formats.grids.cells import Cell, Row, cell_text
from adapters.formats.grids.stored import Decoder, TextGatherer
from adapters.formats.limits import Limits

_BYTES_A_CELL = 8


@dataclass(slots=True)
class CellAllowance:
    """Counts what the sheets come to. One long shared string can stand in every cell."""

    limits: Limits
    size: int = 0

    def spend(self, size: int) -> None:
        self.size += size
        self.limits.enforce("max_workbook_bytes", self.size)


def read_rows(
    archive: WorkbookZip, part: str, decoder: Decoder, allowance: CellAllowance
) -> Iterator[Row]:
    builder = _RowBuilder(decoder, allowance)
    for _ in archive.parse(part, builder.opened, builder.closed, builder.gatherer.add):
        yield from builder.finished
        builder.finished.clear()


class _RowBuilder:
    def __init__(self, decoder: Decoder, allowance: CellAllowance) -> None:
        self.finished: list[Row] = []
        self.gatherer = TextGatherer()
        self._decoder = decoder
        self._allowance = allowance
        self._number = self._column = self._cells_seen = self._width = 0
        self._values: dict[int, Cell] = {}
        self._cell: Attributes = {}
        self._is_formula = False

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "c":
            self._cell, self._is_formula = attributes, False
        elif tag == "f":
            self._is_formula = True
        elif tag == "row":
            self._number = int(attributes.get("r", self._number + 1))
            self._column = self._cells_seen = 0
        else:
            self.gatherer.opened(tag)

    def closed(self, tag: str) -> None:
        if tag == "c":
            self._end_cell()
        elif tag == "row":
            self._end_row()
        else:
            self.gatherer.closed(tag)

    def _end_cell(self) -> None:
        letters = self._cell.get("r", "").rstrip("0123456789")
        self._column = _column_number(letters) if letters else self._column + 1
        self._cells_seen += 1
        value = self._decoder.cell(
            self.gatherer.take(),
            self._cell.get("t", "n"),
            int(self._cell.get("s") or 0),
            is_formula=self._is_formula,
        )
        if value != "":
            if self._column in self._values:
                raise damaged(f"row {self._number} has two values for one cell")
            self._values[self._column] = value
            self._width = max(self._width, self._column)
        limits = self._allowance.limits
        if (width := max(self._width, self._cells_seen)) > limits.max_columns:
            limits.enforce("max_columns", width, path=f"row {self._number}")

    def _end_row(self) -> None:
        values, self._values = self._values, {}
        if not values:
            return
        cells = tuple(values.get(column, "") for column in range(1, self._width + 1))
        texts = [cell_text(cell) for cell in cells[: max(values)]]
        self._allowance.spend(_BYTES_A_CELL * len(cells) + sum(map(len, texts)))
        if any(map(str.strip, texts)):
            self.finished.append(Row(self._number, cells, " | ".join(texts)))


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise damaged(f"{letters!r:.20} is not a column")
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0)
