"""How much one receipt may cost to read."""

from dataclasses import dataclass

from adapters.receipts.pages import UnreadableError


@dataclass(frozen=True, slots=True)
class ReceiptLimits:
    max_receipt_bytes: int = 10_000_000
    max_receipt_pages: int = 5
    max_receipt_pixels: int = 50_000_000
    """For each picture, and each page that is drawn for OCR."""
    max_receipt_seconds: float = 60

    def require_size(self, width: int, height: int) -> None:
        if width * height > self.max_receipt_pixels:
            why = f"{width} × {height} pixels is over the limit of {self.max_receipt_pixels:,}"
            raise UnreadableError(why, may_change=True)
