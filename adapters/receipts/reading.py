"""Read one receipt in another process, so that no file can stall or crash its caller."""

from dataclasses import asdict

from pydantic import ValidationError

from adapters.documents.decoding.media import media_type
from adapters.documents.decoding.pages import UnreadableError
from adapters.documents.decoding.process import STOPPED_EARLY, run_child
from adapters.receipts.limits import ReceiptLimits
from policy.claims.receipt import Receipt


def read_receipt(content: bytes, limits: ReceiptLimits) -> Receipt:
    """Never raises: a file that cannot be read is an unread receipt. Safe from many threads."""
    if len(content) > limits.max_receipt_bytes:
        return Receipt.unread(f"it is over {limits.max_receipt_bytes:,} bytes", may_change=True)
    if media_type(content) is None:
        return Receipt.unread("it is not a PDF, PNG, JPEG, HEIC, TIFF or WebP file")
    try:
        reply = run_child(
            "adapters.receipts.child",
            asdict(limits),
            content,
            seconds=limits.max_receipt_seconds,
            keep_warm=True,
        )
        return Receipt.model_validate_json(reply)
    except UnreadableError as error:
        return Receipt.unread(str(error), may_change=True)
    except ValidationError:
        return Receipt.unread(STOPPED_EARLY, may_change=True)
