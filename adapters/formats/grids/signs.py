"""The currency signs that an XLS or ODS cell's format shows, which calamine does not give."""

import io
import re
import struct
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, ParseError, fromstring

import xlrd
from xlrd.biffh import XLRDError
from xlrd.compdoc import CompDocError

from adapters.formats.grids.archive import GuardedZip, damaged
from adapters.formats.grids.cells import XLS_SIGNATURE
from adapters.formats.grids.number_formats import sign_shown
from adapters.formats.limits import Limits

Signs = dict[tuple[int, int], str]
"""By row and column, each counted from 0."""

_FIGURES = re.compile(r"[-−+()\s]|[.,'’]?\d")
_FAULTS = (XLRDError, CompDocError, ParseError, struct.error)
# xlrd has no error of its own for a record that it does not expect.
_SURPRISES = (AssertionError, LookupError, ValueError)


def signs_by_sheet(content: bytes, names: list[str], limits: Limits) -> dict[str, Signs]:
    """For sheets whose size is known to be within the limits."""
    try:
        if content.startswith(XLS_SIGNATURE):
            return _in_xls(content, names)
        return _in_ods(GuardedZip(content, limits).read("content.xml"), names)
    except (*_FAULTS, *_SURPRISES):
        raise damaged("its number formats cannot be read") from None


def _in_xls(content: bytes, names: list[str]) -> dict[str, Signs]:
    book = xlrd.open_workbook(
        file_contents=content,
        logfile=io.StringIO(),  # Or it would print its warnings among the results.
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    shown = [sign_shown(book.format_map[each.format_key].format_str or "") for each in book.xf_list]
    return {
        name: {
            (row, column): sign
            for row, cells in enumerate(book.sheet_by_name(name).get_rows())
            for column, cell in enumerate(cells)
            if cell.ctype == xlrd.XL_CELL_NUMBER and (sign := shown[cell.xf_index or 0])
        }
        for name in names
    }


def _in_ods(xml: bytes, names: list[str]) -> dict[str, Signs]:
    tables = fromstring(xml).iterfind(".//{*}spreadsheet/{*}table")
    named = ((_attribute(table, "name"), table) for table in tables)
    return {name: _in_table(table) for name, table in named if name in names}


def _in_table(table: Element) -> Signs:
    """Each cell is saved with the text that it shows, so its style need not be looked up."""
    signs: Signs = {}
    for rows, row in _spans(table.findall(".//{*}table-row"), "number-rows-repeated"):
        for columns, cell in _spans(list(row), "number-columns-repeated"):
            if _attribute(cell, "value"):
                shown = "".join(text for each in cell.iterfind("{*}p") for text in each.itertext())
                if sign := _attribute(cell, "currency") or _FIGURES.sub("", shown):
                    signs |= dict.fromkeys(product(rows, columns), sign)
    return signs


def _spans(elements: list[Element], repeats: str) -> Iterator[tuple[range, Element]]:
    """Equal neighbours are saved once, with a count."""
    span = range(0)
    for each in elements:
        span = range(span.stop, span.stop + int(_attribute(each, repeats) or 1))
        yield span, each


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
