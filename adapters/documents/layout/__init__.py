"""From words at places on pages to blocks."""

from dataclasses import replace

from adapters.documents.blocks import Contents
from adapters.documents.decoding.pages import Pages, UnreadableError
from adapters.documents.decoding.rows import rows_from
from adapters.documents.limits import DocumentLimits
from adapters.documents.markup.plain import read_plain


def read_pages(pages: Pages, limits: DocumentLimits) -> Contents:
    if pages.count > limits.max_pages:
        raise UnreadableError(f"it has {pages.count} pages, and the limit is {limits.max_pages}")
    rows = (rows_from(pages.words_on(index), index + 1) for index in range(pages.count))
    text = "\f".join("\n".join(row.text for row in page) for page in rows)
    return replace(read_plain(text), pages=pages.count)
