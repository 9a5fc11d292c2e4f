"""The words of a PDF page's own text. It runs once for each letter, so it calls PDFium directly."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
from pypdfium2 import raw

from adapters.documents.decoding.rows import Box, PrintedWord

_BOLD = re.compile(rb"(?i:bold|black|heavy|demi)|CMBX")
_HYPHENS_AT_LINE_END = "\x02\xad\ufffe"
_PRIVATE_BULLETS = range(0xF000, 0xF100)


@dataclass(slots=True)
class _Word:
    """As it lies once its line is turned level."""

    text: str
    left: float
    right: float
    middle: float
    height: float
    first_letter: int
    angle: float
    is_broken: bool = False

    def goes_on_at(self, left: float, middle: float) -> bool:
        is_level = abs(middle - self.middle) < self.height / 2
        return is_level and -self.height < left - self.right < self.height / 4


def words_in(page: pdfium.PdfPage) -> Iterator[PrintedWord]:
    text = page.get_textpage()
    frame, rotation = page.get_bbox(), page.get_rotation()
    font = ctypes.create_string_buffer(256)
    for word in _words(text.raw):
        raw.FPDFText_GetFontInfo(text.raw, word.first_letter, font, len(font), None)
        yield PrintedWord(
            word.text,
            word.left,
            word.right,
            word.middle,
            word.height,
            box=_box(word, frame, rotation),
            is_bold=bool(_BOLD.search(font.value)),
            degrees=round(math.degrees(word.angle)) % 360,
            is_broken=word.is_broken,
        )


def _words(text: object) -> list[_Word]:
    words: list[_Word] = []
    word, rectangle = None, raw.FS_RECTF()
    for index in range(raw.FPDFText_CountChars(text)):
        code = min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF)
        letter = "•" if word is None and code in _PRIVATE_BULLETS else chr(code)
        if letter.isspace() or not letter.isprintable():
            if word and letter in _HYPHENS_AT_LINE_END:
                word.is_broken = True
            word = None
            continue
        raw.FPDFText_GetLooseCharBox(text, index, rectangle)
        edges = rectangle.left, rectangle.bottom, rectangle.right, rectangle.top
        angle = raw.FPDFText_GetCharAngle(text, index)
        left, bottom, right, top = _turned(edges, _quarters(angle)) if angle else edges
        middle = -(top + bottom) / 2
        if word and word.goes_on_at(left, middle):
            word.text += letter
            word.right = right
        else:
            word = _Word(letter, left, right, middle, top - bottom, index, angle)
            words.append(word)
    return words


def _quarters(angle: float) -> int:
    return round(angle / (math.pi / 2))


def _turned(edges: Box, quarters: int) -> Box:
    left, bottom, right, top = edges
    for _ in range(quarters % 4):
        left, bottom, right, top = -top, left, -bottom, right
    return left, bottom, right, top


def _box(word: _Word, frame: Box, rotation: int) -> Box:
    level = word.left, -word.middle - word.height / 2, word.right, -word.middle + word.height / 2
    left, bottom, right, top = _turned(level, -_quarters(word.angle) - rotation // 90)
    west, south, east, north = _turned(frame, -rotation // 90)
    width, height = east - west or 1, north - south or 1
    return (
        (left - west) / width,
        (north - top) / height,
        (right - west) / width,
        (north - bottom) / height,
    )
