"""The sheets of an Excel 97-2003 or OpenDocument workbook."""

import datetime as dt
import io
from collections.abc import Iterable, Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from adapters.formats.grids.cells import Cell, Row, Sheet, cell_text
from adapters.formats.grids.number_formats import as_shown, with_sign
from adapters.formats.grids.signs import Signs, signs_by_sheet
from adapters.formats.limits import Limits
from adapters.formats.source import InputFile, ReadOptions
from policy.errors import CheckError, ErrorCode

_UNREADABLE = (
    "this is a damaged .ods or old Excel file (.xls) or a workbook with a password;"
    " save the table as CSV in UTF-8, or as XLSX with no password"
)


def read_other_workbook(file: InputFile, options: ReadOptions) -> Iterator[Sheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        wanted = (options.sheet or "").strip().casefold()
        tabs = [x for x in book.sheets_metadata if wanted in ("", x.name.strip().casefold())]
        sheets = [(tab, book.get_sheet_by_name(tab.name)) for tab in tabs]
    except CalamineError:
        raise CheckError(ErrorCode.MALFORMED, _UNREADABLE, path=file.name) from None
    if wanted and not sheets:
        names = ", ".join(map(repr, book.sheet_names))
        message = f"there is no sheet {options.sheet!r}; the sheets are {names}"
        raise CheckError(ErrorCode.MALFORMED, message, path=file.name)
    for _, sheet in sheets:
        last_row, last_column = sheet.end or (0, 0)
        options.limits.enforce("max_rows", last_row + 1, path=file.name)
        options.limits.enforce("max_columns", last_column + 1, path=file.name)
    try:
        filled = [tab.name for tab, sheet in sheets if sheet.end]
        signs = signs_by_sheet(file.content, filled, options.limits)
    except CheckError as error:
        raise CheckError(error.code, error.message, path=file.name) from None
    for tab, sheet in sheets:
        values = sheet.to_python(skip_empty_area=False)
        rows = _rows(values, signs.get(tab.name, {}), options.limits, file.name)
        yield Sheet(tab.name, rows, hidden=tab.visible != SheetVisibleEnum.Visible)


def _rows(
    values: Iterable[Iterable[object]], signs: Signs, limits: Limits, file_name: str
) -> Iterator[Row]:
    size = 0
    for number, each in enumerate(values, start=1):
        cells = tuple(
            with_sign(_cell(x), signs.get((number - 1, at), "")) for at, x in enumerate(each)
        )
        text = " | ".join(map(cell_text, cells)).rstrip(" |")
        size += len(text)
        limits.enforce("max_workbook_bytes", size, path=file_name)
        if text:
            yield Row(number, cells, text)


def _cell(value: object) -> Cell:
    match value:
        case dt.datetime():
            return value.date()
        case bool() | dt.date():
            return value
        case int() | float():
            return as_shown(value, "", dt.date.min)
    return str(value)
