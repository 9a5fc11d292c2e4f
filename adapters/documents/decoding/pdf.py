"""PDF files: a page's own text where it has some, OCR where it is a scan."""

import io
import math
from collections.abc import Iterator
from dataclasses import replace

import pypdfium2 as pdfium
from pypdfium2 import raw

from adapters.documents.decoding.pages import NEEDS_OCR, Pages, PixelLimit, UnreadableError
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


def open_pdf(content: bytes, limits: PixelLimit) -> Pages:
    document = _open(content)

    def words_on(index: int) -> list[PrintedWord]:
        try:
            page = document[index]
            words = list(_words(page.get_textpage()))
            return _recognise(page, limits) if _is_scan(page, len(words)) else words
        except pdfium.PdfiumError as error:
            raise UnreadableError(_DAMAGED) from error

    return Pages(len(document), words_on)


def _words(text: pdfium.PdfTextPage) -> Iterator[PrintedWord]:
    word = None
    for letter in _letters(text):
        if word and letter and _continues(word, letter):
            word = replace(word, text=word.text + letter.text, right=letter.right)
            continue
        if word:
            yield word
        word = letter
    if word:
        yield word


def _letters(text: pdfium.PdfTextPage) -> Iterator[PrintedWord | None]:
    """Each as it lies once its line is turned level; None for a space."""
    for index in range(text.count_chars()):
        letter = chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
        if letter.isspace() or not letter.isprintable():
            yield None
            continue
        left, bottom, right, top = text.get_charbox(index, loose=True)
        quarters = round(raw.FPDFText_GetCharAngle(text, index) / (math.pi / 2))
        for _ in range(quarters % 4):
            left, bottom, right, top = -top, left, -bottom, right
        yield PrintedWord(letter, left, right, middle=-(top + bottom) / 2, height=top - bottom)


def _continues(word: PrintedWord, letter: PrintedWord) -> bool:
    is_level = abs(letter.middle - word.middle) < word.height / 2
    return is_level and -word.height < letter.left - word.right < word.height / 4


def _is_scan(page: pdfium.PdfPage, word_count: int) -> bool:
    objects = list(page.get_objects())
    pictures = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if word_count == 0:
        return bool(objects)
    # Hidden text over a picture is a scanner's own OCR, which does not say where it was in doubt.
    if pictures and any(map(_is_hidden_text, objects)):
        return True
    bounds = (each.get_bounds() for each in pictures)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return word_count < _FEW_WORDS and bool(covered > _LARGE_SHARE * math.prod(page.get_size()))


def _is_hidden_text(each: pdfium.PdfObject) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _recognise(page: pdfium.PdfPage, limits: PixelLimit) -> list[PrintedWord]:
    try:
        from adapters.documents.decoding.ocr import recognise
    except ImportError as error:
        raise UnreadableError(NEEDS_OCR, may_change=True) from error
    drawn = _drawn(page, _PIXELS_DRAWN, limits, grey=True)
    return recognise(drawn.to_numpy().reshape(drawn.height, drawn.width))


def _drawn(
    page: pdfium.PdfPage, pixels: int, limits: PixelLimit, *, grey: bool = False
) -> pdfium.PdfBitmap:
    for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        limits.require_size(*picture.get_px_size())
    pixels = min(pixels, limits.max_pixels)
    return page.render(scale=math.sqrt(pixels / math.prod(page.get_size())), grayscale=grey)
