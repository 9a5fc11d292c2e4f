"""What a decoder gives for each page, and why it may give nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from adapters.documents.decoding.rows import PrintedWord


class UnreadableError(Exception):
    """Its message completes "It is unread: "."""

    def __init__(self, why: str, *, may_change: bool = False) -> None:
        super().__init__(why)
        self.may_change = may_change


class Search(Enum):
    """How hard OCR looks for text: in a copy of the page with this many pixels."""

    QUICK = 400_000
    USUAL = 750_000
    CLOSE = 1_500_000
    """Faded ink is darkened too."""


class PixelLimit(Protocol):
    @property
    def max_pixels(self) -> int:
        """For each picture, and each page that is drawn."""

    def require_size(self, width: int, height: int) -> None:
        if width * height > self.max_pixels:
            why = f"{width} × {height} pixels is over the limit of {self.max_pixels:,}"
            raise UnreadableError(why, may_change=True)


@dataclass(frozen=True, slots=True)
class Pages:
    count: int
    words_on: Callable[[int], Sequence[PrintedWord]]
    """By the page's index. Raises `UnreadableError`."""


NEEDS_OCR = "a scan or a picture needs OCR: run `pip install '.[ocr]'` in a clone of expensecheck"
