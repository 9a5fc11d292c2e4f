"""An XLSX workbook's sheets, and what they share: strings, number formats and the epoch.

The XML is read here because openpyxl's streaming reader passes over rows that are out of order
and sheets that are missing, and gives a formula that was never calculated as an empty cell.
"""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from adapters.formats.grids.archive import Attributes, WorkbookZip, damaged
from adapters.formats.grids.cells import Row, Sheet
from adapters.formats.grids.stored import Decoder, TextGatherer
from adapters.formats.grids.worksheet import CellAllowance, read_rows
from adapters.formats.source import InputFile, ReadOptions
from policy.errors import CheckError, ErrorCode

_BYTES_A_STRING = 64  # What even an empty one costs to keep.


@dataclass(frozen=True, slots=True)
class _Relationship:
    kind: str
    part: str


@dataclass(frozen=True, slots=True)
class _Tab:
    name: str
    part: str
    hidden: bool


def read_workbook(file: InputFile, options: ReadOptions) -> Iterator[Sheet]:
    with _placed(file.name):
        archive = WorkbookZip(file.content, options.limits)
        book = _main_part(archive)
        links = _links(archive, book)
        tabs = _chosen(list(_tabs(archive, book, links)), options.sheet)
        shared = {link.kind: link.part for link in links.values()}
        strings = shared.get("sharedStrings")

        size = archive.admit([tab.part for tab in tabs] + ([strings] if strings else []))
        options.limits.enforce("max_rows", sum(archive.count(tab.part, "row") for tab in tabs))
        if strings:
            size += _BYTES_A_STRING * archive.count(strings, "si")
            options.limits.enforce("max_workbook_bytes", size)

        decoder = Decoder(
            strings=_strings(archive, strings) if strings else [],
            formats=_formats(archive, shared["styles"]) if "styles" in shared else [],
            from_1904=_counts_from_1904(archive, book),
        )
    allowance = CellAllowance(options.limits)

    def rows(tab: _Tab) -> Iterator[Row]:
        with _placed(f"{file.name}: sheet {tab.name!r}"):
            yield from read_rows(archive, tab.part, decoder, allowance)

    for tab in tabs:
        yield Sheet(tab.name, rows(tab), tab.hidden)


@contextmanager
def _placed(place: str) -> Iterator[None]:
    try:
        yield
    except CheckError as error:
        path = f"{place}, {error.path}" if error.path else place
        raise CheckError(error.code, error.message, path=path) from None


def _main_part(archive: WorkbookZip) -> str:
    links = _links(archive, "").values() if "_rels/.rels" in archive else ()
    part = next((link.part for link in links if link.kind == "officeDocument"), "")
    if part.endswith(".bin"):
        kind = "a binary Excel workbook (.xlsb)"
    elif "workbook" in part.lower():
        return part
    elif "content.xml" in archive:
        kind = "an OpenDocument file (.ods)"
    else:
        kind = "a ZIP archive or a document, not a workbook"
    raise CheckError(ErrorCode.MALFORMED, f"this is {kind}; save the table as XLSX or CSV")


def _links(archive: WorkbookZip, part: str) -> dict[str, _Relationship]:
    folder, name = posixpath.split(part)
    return {
        link.get("Id", ""): _Relationship(
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for tag, link in archive.elements(posixpath.join(folder, "_rels", f"{name}.rels"))
        if tag == "Relationship"
    }


def _tabs(archive: WorkbookZip, book: str, links: dict[str, _Relationship]) -> Iterator[_Tab]:
    for tag, sheet in archive.elements(book):
        if tag == "sheet":
            name = sheet.get("name", "")
            link = links.get(next((sheet[key] for key in sheet if key.endswith(":id")), ""))
            if link is None:
                raise damaged(f"sheet {name!r:.40} is missing")
            if link.kind == "worksheet":
                yield _Tab(name, link.part, sheet.get("state", "visible") != "visible")


def _chosen(tabs: list[_Tab], wanted: str | None) -> list[_Tab]:
    if wanted is None:
        return tabs
    if chosen := [tab for tab in tabs if tab.name.strip().casefold() == wanted.strip().casefold()]:
        return chosen
    names = ", ".join(repr(tab.name) for tab in tabs)
    raise CheckError(ErrorCode.MALFORMED, f"there is no sheet {wanted!r}; the sheets are {names}")


def _counts_from_1904(archive: WorkbookZip, book: str) -> bool:
    return any(
        tag == "workbookPr" and attributes.get("date1904") in ("1", "true")
        for tag, attributes in archive.elements(book)
    )


def _strings(archive: WorkbookZip, part: str) -> list[str]:
    strings: list[str] = []
    gatherer = TextGatherer()

    def opened(tag: str, _: Attributes) -> None:
        gatherer.opened(tag)

    def closed(tag: str) -> None:
        gatherer.closed(tag)
        if tag == "si":
            strings.append(gatherer.take())

    for _ in archive.parse(part, opened, closed, gatherer.add):
        pass
    return strings


def _formats(archive: WorkbookZip, part: str) -> list[str]:
    """The number format's code for each cell style, or its id where it is a built-in one."""
    codes: dict[str, str] = {}
    ids = []
    section = ""
    for tag, attributes in archive.elements(part):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[attributes.get("numFmtId", "")] = attributes.get("formatCode", "")
        elif (section, tag) == ("cellXfs", "xf"):
            ids.append(attributes.get("numFmtId", "0"))
    return [codes.get(each, each) for each in ids]
