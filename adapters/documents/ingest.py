"""From a file to a document, whatever its kind. Only the child process runs this."""

import codecs
import re
from dataclasses import replace
from hashlib import sha256
from itertools import accumulate
from pathlib import PurePath

from adapters.documents.blocks import Contents, without_margins
from adapters.documents.decoding.media import media_type
from adapters.documents.decoding.opening import open_pages
from adapters.documents.decoding.pages import UnreadableError
from adapters.documents.limits import DocumentLimits
from adapters.documents.passages import passages_from
from policy.letters.document import ClientDocument

_REMEDY = "save it as PDF or DOCX, with no password"
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old Office file (.doc), or one with a password",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a compressed file",
}
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.IGNORECASE)


def ingest(name: str, content: bytes, limits: DocumentLimits) -> ClientDocument:
    contents = _cut(_contents(name, content, limits), limits.max_characters)
    passages = tuple(passages_from(without_margins(contents.blocks), name))
    if not passages:
        raise UnreadableError("; ".join(contents.remarks) or "no text was found in it")
    pages = contents.pages or max(each.page for each in passages)
    if pages > limits.max_pages:
        raise UnreadableError(f"it has {pages} pages, and the limit is {limits.max_pages}")
    return ClientDocument(
        name=name,
        sha256=sha256(content).hexdigest(),
        passages=passages,
        pages=pages,
        pages_read=pages - len(contents.unread_pages),
        remarks=contents.remarks,
    )


def _contents(name: str, content: bytes, limits: DocumentLimits) -> Contents:
    if media_type(content):
        from adapters.documents.layout.sheets import read_pages

        return read_pages(open_pages(content, limits, trusts_hidden_text=True), limits)
    if content.startswith(b"PK\x03\x04"):
        from adapters.documents.markup.word import read_word

        return read_word(content, limits)
    suffix = PurePath(name).suffix.lower()
    text = _text(content)
    if suffix in {".html", ".htm", ".xhtml"} or _HTML.match(text):
        from adapters.documents.markup.html import read_html

        return read_html(text)
    if suffix in {".pdf", ".docx"} and text.strip():
        raise UnreadableError(f"it is damaged, or is not a {suffix[1:].upper()} file")
    if len(text) > 2 * limits.max_characters:
        why = f"it has {len(text):,} characters, and the limit is {limits.max_characters:,}"
        raise UnreadableError(why)
    if suffix in {".md", ".markdown"}:
        from adapters.documents.markup.html import read_markdown

        return read_markdown(text)
    from adapters.documents.markup.plain import read_plain

    return read_plain(text)


def _text(content: bytes) -> str:
    for signature, kind in _NOT_READ.items():
        if content.startswith(signature):
            raise UnreadableError(f"it is {kind}; {_REMEDY}")
    try:
        text = content.decode("utf-16" if content.startswith(_WIDE_MARKS) else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    if _CONTROLS.search(text):
        raise UnreadableError(f"it is not PDF, DOCX, Markdown, HTML, text or a picture; {_REMEDY}")
    return re.sub("\r\n?", "\n", text.removesuffix("\x1a")).replace("\xa0", " ")


def _cut(contents: Contents, most: int) -> Contents:
    sizes = accumulate(len(block.text) for block in contents.blocks)
    kept = sum(size <= most for size in sizes)
    if kept == len(contents.blocks):
        return contents
    first = contents.blocks[kept]
    remark = (
        f'nothing was read from "{first.text[:60]}" on page {first.page} onwards: '
        f"the limit is {most:,} characters"
    )
    return replace(
        contents,
        blocks=contents.blocks[:kept],
        unread_pages=contents.unread_pages | set(range(first.page, (contents.pages or 0) + 1)),
        remarks=(*contents.remarks, remark),
    )
