"""How much one receipt may cost to read."""

from dataclasses import dataclass

from adapters.documents.decoding.pages import PixelLimit


@dataclass(frozen=True, slots=True)
class ReceiptLimits(PixelLimit):
    max_receipt_bytes: int = 10_000_000
    max_receipt_pages: int = 5
    max_receipt_pixels: int = 50_000_000
    """For each picture, and each page that is drawn for OCR."""
    max_receipt_seconds: float = 60

    @property
    def max_pixels(self) -> int:
        return self.max_receipt_pixels
