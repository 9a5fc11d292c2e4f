"""What a decoder gives for each page, and why it may give nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adapters.receipts.rows import PrintedWord


class UnreadableError(Exception):
    """Its message completes "The receipt is unread: "."""

    def __init__(self, why: str, *, may_change: bool = False) -> None:
        super().__init__(why)
        self.may_change = may_change


@dataclass(frozen=True, slots=True)
class Pages:
    count: int
    words_on: Callable[[int], Sequence[PrintedWord]]
    """By the page's index. Raises `UnreadableError`."""


NEEDS_OCR = "a scan or a picture needs OCR: run `pip install '.[ocr]'` in a clone of expensecheck"
