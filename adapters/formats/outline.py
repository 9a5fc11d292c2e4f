"""How a file's tables are read, for a person to look over. One that cannot be read has one too."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from adapters.formats import vendors
from adapters.formats.documents import format_of
from adapters.formats.grids import Sheet, cell_text, read_sheets
from adapters.formats.source import InputFile, ReadOptions
from adapters.formats.tables import FORMAT
from adapters.formats.tables.header import Header
from adapters.formats.tables.layout import MOST_TITLE_ROWS, ROWS_LOOKED_AT, find_header
from adapters.formats.tables.mappings import chosen_mapping
from adapters.formats.tables.table import filled, place_of
from policy.errors import CheckError, UsageError

_SAMPLE_ROWS = 5


@dataclass(frozen=True, slots=True)
class TableOutline:
    sheet: str | None
    headings: list[str]
    columns: dict[str, str]
    """Each field that is read, and its column's heading."""
    samples: list[list[str]]
    rows: dict[str, list[str]]
    """The cells of the rows that were asked for, as the file has them, by place."""


def vendor_of(file: InputFile) -> str | None:
    """The name of its format, where that is one system's export and has no columns to choose."""
    found = format_of(file)
    return found.name if found in vendors.FORMATS else None


def outline_tables(
    file: InputFile, options: ReadOptions, places: Container[str] = ()
) -> list[TableOutline]:
    """The likeliest table first. None for another format. Reading the file reports its faults."""
    found: list[tuple[Header, TableOutline]] = []
    if format_of(file) is FORMAT:
        with suppress(CheckError, UsageError):
            for sheet in read_sheets(file, options):
                found += _outline(sheet, options, places)
    complete = [(header, each) for header, each in found if header.is_complete]
    chosen = [(header, each) for header, each in complete if header.is_plain] or complete
    return [each for _, each in chosen or sorted(found, key=lambda x: -len(x[1].columns))]


def _outline(
    sheet: Sheet, options: ReadOptions, places: Container[str]
) -> Iterator[tuple[Header, TableOutline]]:
    rows, mapping = filter(filled, sheet.rows), chosen_mapping(options)
    top = [Header(row, options.columns, mapping) for row in islice(rows, ROWS_LOOKED_AT)]
    nearest = max(top[: MOST_TITLE_ROWS + 1], key=lambda each: each.likeness, default=None)
    header = find_header(top) or nearest
    if header is None or not (header.is_complete or header.likeness):
        return
    below = chain(header.around([each.row for each in top])[1], rows)
    samples = list(islice(below, _SAMPLE_ROWS))
    placed = ((place_of(sheet.name, row), row) for row in chain(samples, below if places else ()))
    columns = header.columns(audit=False) | header.columns(audit=True)
    outline = TableOutline(
        sheet.name,
        header.headings,
        {name: header.headings[position] for name, position in columns.items()},
        [list(map(cell_text, row.cells)) for row in samples],
        {place: list(map(cell_text, row.cells)) for place, row in placed if place in places},
    )
    yield header, outline
