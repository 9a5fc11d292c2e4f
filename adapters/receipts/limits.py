"""How much one receipt may cost to read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ReceiptLimits:
    max_receipt_bytes: int = 10_000_000
    max_receipt_pages: int = 5
    max_receipt_pixels: int = 50_000_000
    """For each page."""
    max_receipt_seconds: float = 60
