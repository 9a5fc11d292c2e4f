"""Sending claims to the service."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from uuid import uuid4

from adapters.formats import Document, Limits
from adapters.ledger import Store
from adapters.ledger.inbox import Acknowledgement, Admission
from policy.results.result import Failure
from tasks.submit.intake import admit

_BATCH = 100
# Room is measured before each batch, so a batch must be small beside any Redis.
_BATCH_BYTES = 1_000_000


@dataclass(frozen=True, slots=True)
class Sent:
    claim_id: str
    outcome: Admission
    source: str


def submit(
    store: Store,
    payloads: Iterable[bytes],
    limits: Limits,
    *,
    sender: str | None = None,
    lane: str = "single",
) -> list[Acknowledgement]:
    """Append to the stream as any producer does, and admit at once so the sender hears back."""
    replies: list[Acknowledgement] = []
    remaining = iter(payloads)
    while batch := list(islice(remaining, _BATCH)):
        replies += admit(store, store.inbox.append(batch, sender or "", lane), limits)
    return replies


def send(
    store: Store,
    items: Iterable[Document | Failure],
    limits: Limits,
    *,
    sender: str | None = None,
    attempt: Callable[..., list[Acknowledgement]] = operator.call,
) -> Iterator[Sent | Failure]:
    """Submit in batches, in a lane of their own. A failure keeps its place among the claims.

    `attempt` makes each batch's call, and may repeat one that is refused.
    """
    lane = f"load:{uuid4().hex[:12]}"
    for batch in _batches(items):
        payloads = [each.payload for each in batch if isinstance(each, Document)]
        replies = iter(attempt(submit, store, payloads, limits, sender=sender, lane=lane))
        for each in batch:
            if isinstance(each, Failure):
                yield each
            else:
                reply = next(replies)
                yield Sent(reply.claim_id, reply.outcome, each.place)


def _batches(items: Iterable[Document | Failure]) -> Iterator[list[Document | Failure]]:
    batch, size = [], 0
    for each in items:
        batch.append(each)
        size += len(each.payload) if isinstance(each, Document) else 0
        if len(batch) == _BATCH or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
