"""Receipts: where their files are kept, and how they are read."""

from adapters.documents.decoding.media import media_type
from adapters.receipts.limits import ReceiptLimits
from adapters.receipts.reading import read_receipt

__all__ = ["ReceiptLimits", "media_type", "read_receipt"]
