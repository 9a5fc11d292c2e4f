"""Sending claims to the service."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from adapters.formats import Document, Limits
from adapters.ledger import Store
from adapters.ledger.inbox import Acknowledgement, Admission
from policy.results.result import Failure
from tasks.submit.intake import admit

_BATCH = 100


@dataclass(frozen=True, slots=True)
class Sent:
    claim_id: str
    outcome: Admission
    source: str


def submit(
    store: Store, payloads: Iterable[bytes], limits: Limits, *, sender: str | None = None
) -> list[Acknowledgement]:
    """Append to the stream as any producer does, and admit at once so the sender hears back."""
    replies: list[Acknowledgement] = []
    remaining = iter(payloads)
    while batch := list(islice(remaining, _BATCH)):
        replies += admit(store, store.inbox.append(batch, sender or ""), limits)
    return replies


def send(
    store: Store, items: Iterable[Document | Failure], limits: Limits, *, sender: str | None = None
) -> Iterator[Sent | Failure]:
    """Submit in batches. A failure keeps its place among the claims."""
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        payloads = (each.payload for each in batch if isinstance(each, Document))
        replies = iter(submit(store, payloads, limits, sender=sender))
        for each in batch:
            if isinstance(each, Failure):
                yield each
            else:
                reply = next(replies)
                yield Sent(reply.claim_id, reply.outcome, each.place)
