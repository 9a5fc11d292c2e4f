"""DOCX files, as they read with every tracked change accepted."""

import io
import re
import zlib
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile

from lxml import etree

from adapters.documents.blocks import Block, Contents, table_blocks, tidy
from adapters.documents.decoding.pages import UnreadableError
from adapters.documents.limits import DocumentLimits
from adapters.documents.markup.word_styles import Element, WordStyles, value_of

_MAIN = re.compile(r"word/document\d*\.xml")
_MARGINS = re.compile(r"word/(?:header|footer)\d*\.xml")
_NOTES = re.compile(r"word/(?:foot|end)notes\.xml")
_PRINTED_AS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WIDEST_SPAN = 50


def read_word(content: bytes, limits: DocumentLimits) -> Contents:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            return _read(archive, limits)
    except (BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError, ValueError, OSError) as error:
        raise UnreadableError("the DOCX file is damaged") from error
    except RuntimeError as error:
        raise UnreadableError(
            "it is a ZIP archive with a password or an unusual packing"
        ) from error


def _read(archive: ZipFile, limits: DocumentLimits) -> Contents:
    def parts(pattern: str | re.Pattern[str]) -> list[Element]:
        names = sorted(name for name in archive.namelist() if re.fullmatch(pattern, name))
        return [_parse(archive.read(name)) for name in names]

    # `zipfile` unpacks no more than an entry declares. Pictures are never unpacked.
    size = sum(each.file_size for each in archive.infolist() if each.filename.endswith(".xml"))
    if size > limits.max_unpacked_bytes:
        most = limits.max_unpacked_bytes / 1e6
        raise UnreadableError(f"it unpacks to {size / 1e6:,.0f} MB, and the limit is {most:g} MB")
    if not (main := parts(_MAIN)):
        raise UnreadableError("it is a ZIP archive or a workbook, not a DOCX file")
    remarks: tuple[str, ...] = ()
    if next(main[0].iter("ins", "del", "moveFrom"), None) is not None:
        remarks = ("it has tracked changes, which were read as if accepted",)
    body = _Body(WordStyles(parts(r"word/styles\.xml"), parts(r"word/numbering\.xml")), main[0])
    blocks = [block for part in main + parts(_NOTES) for block in body.blocks(part)]
    margins = dict.fromkeys(tidy(_text(x)) for part in parts(_MARGINS) for x in part.iter("p"))
    return Contents([Block(text, "margin") for text in margins] + blocks, remarks=remarks)


def _parse(xml: bytes) -> Element:
    """Without namespaces, which differ between Word's two dialects."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(xml, parser)
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    # A text box is stored twice, once as a fallback.
    etree.strip_elements(root, "Fallback")
    return root


def _text(element: Element) -> str:
    """Of its own runs, without those of a text box that is anchored in it."""
    if element.tag in {"del", "moveFrom", "txbxContent", "pPr"}:
        return ""
    if element.tag == "r" and any(_is_on(element, f"rPr/{x}") for x in ("vanish", "strike")):
        return ""
    if element.tag == "t":
        return element.text or ""
    return _PRINTED_AS.get(str(element.tag)) or "".join(map(_text, element))


def _is_on(element: Element, path: str) -> bool:
    return element.find(path) is not None and value_of(element, path) not in {"0", "false"}


class _Body:
    def __init__(self, styles: WordStyles, main: Element) -> None:
        self._styles = styles
        self._page = 1
        # Word notes where the pages broke. Other programs give only the forced breaks.
        self._is_paged = main.find(".//lastRenderedPageBreak") is not None

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in parent:
            if element.tag == "p":
                yield from self._paragraph(element)
                for box in element.iter("txbxContent"):
                    yield from self.blocks(box)
            elif element.tag == "tbl" and any(len(x.findall("tc")) > 1 for x in element.iter("tr")):
                yield from self._table(element)
            elif element.tag not in {"del", "moveFrom"}:
                yield from self.blocks(element)

    def _breaks_in(self, element: Element) -> int:
        if self._is_paged:
            return len(element.findall(".//lastRenderedPageBreak"))
        return sum("page" in each.attrib.values() for each in element.iter("br"))

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        first_run = next((x for x in paragraph.iter("r") if _text(x).strip()), paragraph)
        page = self._page + min(self._breaks_in(first_run), 1)
        self._page += self._breaks_in(paragraph)
        if _is_on(paragraph, "pPr/rPr/del") and not _text(paragraph):
            return
        label, depth = self._styles.next_label(paragraph)
        first, *others = map(tidy, re.split(r"\n(?!\s*[a-z]+ )", _text(paragraph).strip()))
        if not first or self._styles.is_contents_entry(paragraph):
            return
        text, rank = f"{label} {first}".strip(), self._styles.rank(paragraph)
        is_short = len(first) < 100 and not re.search(r"[$£€%]|[.;]$", first)
        is_bold = all(_is_on(x, "rPr/b") for x in paragraph.iter("r") if _text(x).strip())
        if is_short and label != "•" and (rank is not None or is_bold):
            yield Block(text, "heading", 10 if rank is None else rank, page)
        else:
            yield Block(text, level=depth, page=page)
        yield from (Block(line, page=page) for line in others)

    def _table(self, table: Element) -> Iterator[Block]:
        rows: list[list[str]] = []
        page = self._page
        for row in table.iter("tr"):
            if next(row.iterancestors("tbl")) is not table or _is_on(row, "trPr/del"):
                continue
            cells: list[str] = []
            for cell in row.xpath("tc | sdt/sdtContent/tc"):
                text = " ".join(block.text for block in self.blocks(cell))
                if not text and cell.find("tcPr/vMerge") is not None and rows:
                    text = "".join(rows[-1][len(cells) : len(cells) + 1])
                span = min(int(value_of(cell, "tcPr/gridSpan") or 1), _WIDEST_SPAN)
                cells += [text] + [""] * (span - 1)
            rows.append(cells)
            # Each cell of a row that starts a page notes the break.
            self._page = min(self._page, page + len(rows))
        yield from table_blocks(rows, is_headed=_is_on(table, "tr/trPr/tblHeader"), page=page)
