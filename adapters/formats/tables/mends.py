"""Rows that a person has put right, or left out, without editing the file."""

from collections.abc import Mapping
from dataclasses import replace

from adapters.formats.grids import Row, Sheet, cell_text
from adapters.formats.source import Mend
from adapters.formats.tables.table import place_of
from policy.fields import Source


def mended(sheet: Sheet, mends: Mapping[str, Mend]) -> Sheet:
    """Only the cells change. A row's text stays as the file has it, to be cited."""

    def mend_row(row: Row) -> Row:
        mend = mends.get(place_of(sheet.name, row))
        if mend is None or mend.cells is None:
            return row
        # An untouched cell keeps its type: a workbook's 1.250 does not depend on a decimal mark.
        untouched = {(at, cell_text(cell)): cell for at, cell in enumerate(row.cells)}
        cells = (untouched.get((at, typed), typed) for at, typed in enumerate(mend.cells))
        return replace(row, cells=tuple(cells))

    return replace(sheet, rows=map(mend_row, sheet.rows)) if mends else sheet


def citation(place: str, row: Row, mend: Mend | None) -> Source:
    if mend is None:
        return Source(place=place, text=row.text)
    said, cells = f"mended by {mend.by}", " | ".join(map(cell_text, row.cells))
    return Source(place=f"{place}, {said}", text=f"{row.text} [{said} to: {cells}]")
