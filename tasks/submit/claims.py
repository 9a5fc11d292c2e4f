"""Sending claims to the service."""

from collections.abc import Iterable
from itertools import islice

from adapters.formats import Limits
from adapters.ledger import Store
from adapters.ledger.inbox import Acknowledgement
from tasks.submit.intake import admit

_SUBMIT_BATCH = 100


def submit(
    store: Store, payloads: Iterable[bytes], limits: Limits, *, sender: str | None = None
) -> list[Acknowledgement]:
    """Append to the stream as any producer does, and admit at once so the sender hears back."""
    receipts: list[Acknowledgement] = []
    remaining = iter(payloads)
    while batch := list(islice(remaining, _SUBMIT_BATCH)):
        receipts += admit(store, store.inbox.append(batch, sender or ""), limits)
    return receipts
