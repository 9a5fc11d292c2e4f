"""An XLSX workbook's sheets, through openpyxl.

Only the parts that hold values are read. `load_workbook` passes over a sheet that is missing, and
fails on a style that it does not know.
"""

import datetime as dt
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import cast
from zipfile import BadZipFile, ZipFile

from openpyxl.packaging.relationship import Relationship, get_dependents
from openpyxl.packaging.workbook import ChildSheet
from openpyxl.reader.strings import read_string_table
from openpyxl.reader.workbook import WorkbookParser
from openpyxl.xml.functions import fromstring

from adapters.formats.grids.archive import GuardedZip, damaged
from adapters.formats.grids.calamine import read_other_workbook
from adapters.formats.grids.cells import XLS_SIGNATURE, Row, Sheet
from adapters.formats.grids.worksheet import RowReader
from adapters.formats.limits import Limits
from adapters.formats.source import InputFile, ReadOptions
from policy.errors import CheckError, ErrorCode


def read_workbook(file: InputFile, options: ReadOptions) -> Iterator[Sheet]:
    with _refusing(file.name):
        is_other = file.content.startswith(XLS_SIGNATURE) or _is_open_document(file, options.limits)
    return (read_other_workbook if is_other else _read_xlsx)(file, options)


def _is_open_document(file: InputFile, limits: Limits) -> bool:
    """One that would inflate past the limits is refused here, before it is parsed."""
    archive = GuardedZip(file.content, limits)
    if is_one := "content.xml" in archive:
        archive.read("content.xml")
    return is_one


def _read_xlsx(file: InputFile, options: ReadOptions) -> Iterator[Sheet]:
    with _refusing(file.name):
        archive = GuardedZip(file.content, options.limits)
        book = WorkbookParser(cast(ZipFile, archive), _main_part(archive), keep_links=False)
        book.parse()
        links = cast(dict[str | None, Relationship], book.rels)  # Its stub says a list.
        tabs = [tab for tab in book.sheets if links[tab.id].Type.endswith("/worksheet")]
        sheets = [
            (tab, archive.read_sheet(links[tab.id].Target)) for tab in _chosen(tabs, options.sheet)
        ]
        reader = _row_reader(archive, links.values(), book.wb.epoch.date(), options.limits)

    def rows(name: str, xml: bytes) -> Iterator[Row]:
        with _refusing(f"{file.name}: sheet {name!r}"):
            yield from reader.rows(xml)

    for tab, xml in sheets:
        yield Sheet(tab.name, rows(tab.name, xml), hidden=tab.state in ("hidden", "veryHidden"))


@contextmanager
def _refusing(place: str) -> Iterator[None]:
    try:
        yield
    except CheckError as error:
        path = f"{place}, {error.path}" if error.path else place
        raise CheckError(error.code, error.message, path=path) from None
    except (BadZipFile, zlib.error, EOFError, RuntimeError):
        refusal = damaged("it is cut short, altered, or inflates past its declared size")
        raise CheckError(refusal.code, refusal.message, path=place) from None
    # openpyxl has no error of its own for XML that it does not expect.
    except (SyntaxError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
        refusal = damaged("its XML cannot be read")
        raise CheckError(refusal.code, refusal.message, path=place) from None


def _main_part(archive: GuardedZip) -> str:
    index = "_rels/.rels"
    links = get_dependents(cast(ZipFile, archive), index) if index in archive else []
    part: str = next((link.Target for link in links if link.Type.endswith("/officeDocument")), "")
    if part.endswith(".bin"):
        kind = "a binary Excel workbook (.xlsb)"
    elif "workbook" in part.lower():
        return part
    else:
        kind = "a ZIP archive or a document, not a workbook"
    raise CheckError(ErrorCode.MALFORMED, f"this is {kind}; save the table as XLSX or CSV")


def _chosen(tabs: list[ChildSheet], wanted: str | None) -> list[ChildSheet]:
    if wanted is None:
        return tabs
    if chosen := [tab for tab in tabs if tab.name.strip().casefold() == wanted.strip().casefold()]:
        return chosen
    names = ", ".join(repr(tab.name) for tab in tabs)
    raise CheckError(ErrorCode.MALFORMED, f"there is no sheet {wanted!r}; the sheets are {names}")


def _row_reader(
    archive: GuardedZip, links: Iterable[Relationship], epoch: dt.date, limits: Limits
) -> RowReader:
    parts = {link.Type.rpartition("/")[2]: link.Target for link in links}
    strings, styles = parts.get("sharedStrings"), parts.get("styles")
    return RowReader(
        strings=read_string_table(io.BytesIO(archive.read(strings))) if strings else [],
        formats=_formats(archive.read(styles)) if styles else {},
        epoch=epoch,
        limits=limits,
    )


def _formats(xml: bytes) -> dict[int, str]:
    """The number format's code for each cell style, or its id where it is a built-in one."""
    styles = fromstring(xml)
    written = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in written}
    ids = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: codes.get(each, each) for style, each in enumerate(ids)}
