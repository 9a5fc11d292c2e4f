"""Read one receipt."""

from adapters.receipts.limits import ReceiptLimits
from adapters.receipts.media import media_type
from policy.receipt import Receipt


def read_receipt(content: bytes, limits: ReceiptLimits) -> Receipt:
    if len(content) > limits.max_receipt_bytes:
        return Receipt.unread(f"it is over {limits.max_receipt_bytes:,} bytes", may_change=True)
    if media_type(content) is None:
        return Receipt.unread("it is not a PDF, PNG, JPEG, TIFF or WebP file")
    return Receipt.unread("this version cannot read receipts", may_change=True)
