"""CSV, TSV and workbooks as rows of cells. Nothing here knows what the columns mean."""

from collections.abc import Iterator

from adapters.formats.encoding import file_text
from adapters.formats.grids.cells import XLS_SIGNATURE, BadCell, Cell, Row, Sheet, cell_text
from adapters.formats.grids.delimited import read_delimited
from adapters.formats.source import InputFile, ReadOptions

__all__ = ["BadCell", "Cell", "Row", "Sheet", "cell_text", "is_workbook", "read_sheets"]


def is_workbook(file: InputFile) -> bool:
    """Whether the file starts as an XLSX, ODS or XLS does. Reading it tells the rest."""
    return file.content.startswith((b"PK\x03\x04", XLS_SIGNATURE))


def read_sheets(file: InputFile, options: ReadOptions) -> Iterator[Sheet]:
    """Each sheet, hidden or not, or only `options.sheet`. Rows are read as they are asked for.

    Both this and the rows raise `CheckError`, with the file's name in its path.
    """
    options.limits.enforce("max_file_bytes", len(file.content), path=file.name)
    if is_workbook(file):
        from adapters.formats.grids.workbook import read_workbook

        yield from read_workbook(file, options)
    else:
        yield Sheet(None, read_delimited(file_text(file, options), file.name, options.limits))
