"""PDF files: a page's own text where it has some, OCR where it is a scan."""

import io
import math

import pypdfium2 as pdfium
from pypdfium2 import raw

from adapters.documents.decoding.pages import NEEDS_OCR, Pages, PixelLimit, Search, UnreadableError
from adapters.documents.decoding.pdf_text import words_in
from adapters.documents.decoding.rows import PrintedWord

_DAMAGED = "the PDF is damaged"
# Fewer than this beside a large picture are a scanner's stamp, or a printed page's header.
_FEW_WORDS = 25
_LARGE_SHARE = 0.1
_PIXELS_DRAWN = 4_000_000
_PIXELS_SHOWN = 2_000_000


def draw_page(content: bytes, number: int, limits: PixelLimit) -> bytes:
    """As a PNG."""
    document, file = _open(content), io.BytesIO()
    if not 1 <= number <= len(document):
        raise UnreadableError(f"it has no page {number}")
    try:
        _drawn(document[number - 1], _PIXELS_SHOWN, limits).to_pil().save(file, "PNG")
    except pdfium.PdfiumError as error:
        raise UnreadableError(_DAMAGED) from error
    return file.getvalue()


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableError("the PDF needs a password" if is_locked else _DAMAGED) from error


def open_pdf(
    content: bytes, limits: PixelLimit, *, trusts_hidden_text: bool = False, search: Search
) -> Pages:
    """Hidden text over a picture is a scanner's own OCR, which never admits a doubt."""
    document = _open(content)

    def words_on(index: int) -> list[PrintedWord]:
        try:
            page = document[index]
            words = list(words_in(page))
            if trusts_hidden_text and len(words) >= _FEW_WORDS:
                return words
            return _recognise(page, limits, search) if _is_scan(page, len(words)) else words
        except pdfium.PdfiumError as error:
            raise UnreadableError(_DAMAGED) from error

    return Pages(len(document), words_on)


def _is_scan(page: pdfium.PdfPage, word_count: int) -> bool:
    objects = list(page.get_objects())
    pictures = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if word_count == 0:
        return bool(objects)
    if pictures and any(map(_is_hidden_text, objects)):
        return True
    bounds = (each.get_bounds() for each in pictures)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return word_count < _FEW_WORDS and bool(covered > _LARGE_SHARE * math.prod(page.get_size()))


def _is_hidden_text(each: pdfium.PdfObject) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _recognise(page: pdfium.PdfPage, limits: PixelLimit, search: Search) -> list[PrintedWord]:
    try:
        from adapters.documents.decoding.ocr import recognise
    except ImportError as error:
        raise UnreadableError(NEEDS_OCR, may_change=True) from error
    drawn = _drawn(page, _PIXELS_DRAWN, limits, grey=True)
    return recognise(drawn.to_numpy().reshape(drawn.height, drawn.width), search=search)


def _drawn(
    page: pdfium.PdfPage, pixels: int, limits: PixelLimit, *, grey: bool = False
) -> pdfium.PdfBitmap:
    for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        limits.require_size(*picture.get_px_size())
    pixels = min(pixels, limits.max_pixels)
    return page.render(scale=math.sqrt(pixels / math.prod(page.get_size())), grayscale=grey)
