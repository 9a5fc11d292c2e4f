"""Choose a file's decoder. Only a child process runs this."""

from adapters.documents.decoding.media import PDF, media_type
from adapters.documents.decoding.pages import NEEDS_OCR, Pages, PixelLimit, Search, UnreadableError


def open_pages(
    content: bytes,
    limits: PixelLimit,
    *,
    trusts_hidden_text: bool = False,
    search: Search = Search.USUAL,
) -> Pages:
    if media_type(content) == PDF:
        from adapters.documents.decoding.pdf import open_pdf

        return open_pdf(content, limits, trusts_hidden_text=trusts_hidden_text, search=search)
    try:
        from adapters.documents.decoding.picture import open_picture
    except ImportError as error:
        raise UnreadableError(NEEDS_OCR, may_change=True) from error
    return open_picture(content, limits, search=search)
