"""Places rows on pages, and prints the pages as a PDF with text or as images. Units are points."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from evals.receipts.template import TemplateRow
from policy.extras import from_extra

with from_extra("evals"):
    from fpdf import FPDF
    from PIL import Image, ImageDraw, ImageFont

CREATED = dt.datetime(2026, 9, 1, tzinfo=dt.UTC)
"""Stamped on each PDF in place of the time, so that a seed gives the same file."""

_FONTS = Path("/usr/share/fonts/truetype")
_FAMILIES = {
    "roll": ("DejaVuSansMono", "LiberationMono", "DejaVuSans", "LiberationSans"),
    "sheet": ("DejaVuSans", "DejaVuSerif", "LiberationSans", "LiberationSerif"),
}
_A4 = (595, 842)
_LARGE = 1.35


class MissingFontError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Text:
    x: float
    baseline: float
    text: str
    font: Path
    size: float


@dataclass(frozen=True, slots=True)
class TypesetPage:
    width: float
    height: float
    texts: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class _Style:
    family: str
    size: float
    leading: float

    def text(self, row: TemplateRow, cell: str, x: float = 0, baseline: float = 0) -> Text:
        size = self.size * (_LARGE if row.large else 1)
        return Text(x, baseline, cell, font_file(self.family, bold=row.bold), size)

    def width(self, row: TemplateRow, cell: str) -> float:
        text = self.text(row, cell)
        return _font(text.font, 100).getlength(cell) * text.size / 100


def font_file(family: str, *, bold: bool) -> Path:
    folder, regular = ("dejavu", "") if "DejaVu" in family else ("liberation", "-Regular")
    path = _FONTS / folder / f"{family}{'-Bold' if bold else regular}.ttf"
    if not path.is_file():
        raise MissingFontError(f"{path} is missing: install fonts-dejavu-core and fonts-liberation")
    return path


def typeset(pages: Sequence[Sequence[TemplateRow]], paper: str, rng: Random) -> list[TypesetPage]:
    rows = [row for page in pages for row in page]
    has_rupee = any("₹" in cell for row in rows for cell in row.cells)  # Liberation has none.
    family = rng.choice([each for each in _FAMILIES[paper] if "DejaVu" in each or not has_rupee])
    style = _Style(family, rng.choice((8.5, 9, 10, 11)), rng.uniform(1.25, 1.6))
    needed = max(sum(style.width(row, f"{cell}  ") for cell in row.cells) for row in rows)
    margin, least = (14, (215, 0)) if paper == "roll" else (50, _A4)
    width = max(least[0], needed + 2 * margin)
    placed = [tuple(_place(page, style, margin, width - margin)) for page in pages]
    return [
        TypesetPage(width, max(least[1], each[-1].baseline + 2 * margin), each) for each in placed
    ]


def _place(rows: Sequence[TemplateRow], style: _Style, left: float, right: float) -> Iterator[Text]:
    baseline = left
    for row in rows:
        baseline += style.size * style.leading * (_LARGE if row.large else 1)
        if row.is_rule:
            dashes = "-" * int((right - left) / style.width(row, "-"))
            yield style.text(row, dashes, left, baseline)
            continue
        first, *others = row.cells
        x = (left + right - style.width(row, first)) / 2 if row.centred else left
        yield style.text(row, first, x, baseline)
        edge = right
        for cell in reversed(others):
            yield style.text(row, cell, edge - style.width(row, cell), baseline)
            edge -= max((right - left) * 0.2, style.width(row, f"{cell}  "))


def as_text_pdf(pages: Sequence[TypesetPage]) -> bytes:
    pdf = FPDF(unit="pt")
    pdf.set_creation_date(CREATED)
    for font in sorted({text.font for page in pages for text in page.texts}):
        pdf.add_font(font.stem, fname=font)
    for page in pages:
        pdf.add_page(format=(page.width, page.height))
        for text in sorted(page.texts, key=lambda each: (each.baseline, each.x)):
            pdf.set_font(text.font.stem, size=text.size)
            pdf.text(text.x, text.baseline, text.text)
    return bytes(pdf.output())


def as_image(page: TypesetPage, dpi: int) -> Image.Image:
    scale = dpi / 72
    image = Image.new("L", (round(page.width * scale), round(page.height * scale)), 255)
    draw = ImageDraw.Draw(image)
    for text in page.texts:
        font = _font(text.font, text.size * scale)
        draw.text((text.x * scale, text.baseline * scale), text.text, 0, font, anchor="ls")
    return image


@cache
def _font(path: Path, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)
