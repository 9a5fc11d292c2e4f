"""Sending claims to the service."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeVar
from uuid import uuid4

from adapters.formats import Document, Limits
from adapters.ledger import Store
from adapters.ledger.inbox import Acknowledgement, Admission
from policy.results.result import Failure
from tasks.submit.intake import admit
from tasks.submit.plan import Planner
from tasks.submit.steps import Step

T = TypeVar("T")

_BATCH = 100
# Room is measured before each batch, so a batch must be small beside any Redis.
_BATCH_BYTES = 1_000_000


@dataclass(frozen=True, slots=True)
class Sent:
    claim_id: str
    outcome: Admission
    source: str
    notes: tuple[str, ...] = ()
    """What it replaced or would replace, and anything else that its sender should know."""


@dataclass(frozen=True, slots=True)
class Delivery:
    """By default in a lane of its own, so that a large upload holds up no other."""

    lane: str = field(default_factory=lambda: f"load:{uuid4().hex[:12]}")
    attempt: Callable[..., Any] = operator.call
    """Makes each call that needs room, and may repeat one that is refused."""


ONE_CLAIM = Delivery("single")


def submit(
    store: Store,
    payloads: Iterable[bytes],
    limits: Limits,
    *,
    sender: str | None = None,
    lane: str = ONE_CLAIM.lane,
    by: str = "",
) -> list[Acknowledgement]:
    """Append to the stream as any producer does, and admit at once so the sender hears back."""
    replies: list[Acknowledgement] = []
    remaining = iter(payloads)
    while batch := list(islice(remaining, _BATCH)):
        replies += admit(store, store.inbox.append(batch, sender or "", lane, by), limits)
    return replies


def apply(planner: Planner, steps: Sequence[Step], delivery: Delivery) -> list[Sent]:
    """Store what a plan says. One `Sent` for each step."""
    store, limits, sender = planner.store, planner.limits, planner.sender
    payloads = (step.payload for step in steps if step.payload is not None)
    replies = chain.from_iterable(
        delivery.attempt(
            submit, store, batch, limits, sender=sender, lane=delivery.lane, by=planner.by
        )
        for batch in _batches(payloads, len)
    )
    sent = []
    for step in steps:
        planned = Acknowledgement(step.claim_id or "", step.expected)
        reply = planned if step.payload is None else next(replies)
        notes = tuple(step.notes) if reply.outcome is step.expected else ()
        sent.append(Sent(reply.claim_id, reply.outcome, step.source, notes))
    return sent


def send_together(
    planner: Planner, files: Sequence[Sequence[Document]], delivery: Delivery
) -> list[list[Sent]]:
    """Plan and apply. Sheets with no ids take turns, or two uploads would both find a row new."""
    has_ids = all(document.has_id for file in files for document in file)
    if not has_ids:
        delivery.attempt(lambda: planner.store.room().require())
    with nullcontext() if has_ids else planner.store.inbox.turn_for_sheets():
        plan = planner.plan(files)
        steps = list(chain.from_iterable(plan))
        sent = iter(apply(planner, steps, delivery))
    return [list(islice(sent, len(file))) for file in plan]


def send(
    planner: Planner, files: Iterable[Sequence[Document | Failure]], delivery: Delivery
) -> Iterator[Sent | Failure]:
    """Any number of files, a few at a time. A failure keeps its place among the claims."""
    for batch in _batches(files, _bytes_in):
        documents = [[each for each in file if isinstance(each, Document)] for file in batch]
        for file, sent in zip(
            batch, map(iter, send_together(planner, documents, delivery)), strict=True
        ):
            for each in file:
                yield from [each] if isinstance(each, Failure) else islice(sent, 1)
            yield from sent


def _bytes_in(file: Sequence[Document | Failure]) -> int:
    return sum(len(each.payload) for each in file if isinstance(each, Document))


def _batches(items: Iterable[T], bytes_in: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for each in items:
        batch.append(each)
        size += bytes_in(each)
        if len(batch) == _BATCH or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
