"""Looking claims up in the service, and waiting for them."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from adapters.formats import Limits, parse_claim
from policy.claims.claim import Claim
from policy.claims.state import State
from policy.errors import ExpenseCheckError
from policy.terms.engagement import Engagement
from policy.terms.extending import in_full

if TYPE_CHECKING:  # The commands import this module for `--help`, which must not load Redis.
    from adapters.ledger import ClaimFilter, ClaimRecord, Store
    from adapters.ledger.budget import GateStatus

_POLL_SECONDS = 0.1


class UnknownClaimError(ExpenseCheckError):
    def __init__(self, claim_id: str) -> None:
        super().__init__(f"no claim has the id {claim_id}")


def overview(store: Store) -> tuple[dict[State, int], GateStatus]:
    """How many claims are in each state, and whether model calls are allowed."""
    return store.claims.counts(), store.gate.status()


def look_up(store: Store, claim_id: str, *, sender: str | None = None) -> ClaimRecord:
    """To a `sender`, the claims of others do not exist."""
    record = store.claims.get(claim_id)
    if record is None or sender not in (None, record.sender):
        raise UnknownClaimError(claim_id)
    return record


def wait_for(
    store: Store, claim_ids: Sequence[str], timeout: float | None
) -> Iterator[ClaimRecord]:
    """Each claim's record in order, once it is done or failed, or as it stands at the timeout."""
    deadline = float("inf") if timeout is None else time.monotonic() + timeout
    for claim_id in claim_ids:
        while not (record := look_up(store, claim_id)).state.is_final:
            if time.monotonic() >= deadline:
                break
            time.sleep(_POLL_SECONDS)
        yield record


def find_claims(store: Store, wanted: ClaimFilter) -> Iterator[ClaimRecord]:
    return store.claims.find(wanted)


def status_of(record: ClaimRecord) -> dict[str, object]:
    return {
        "claim_id": record.claim_id,
        "state": record.state,
        "reason": record.reason,
        "detail": record.detail,
        "revision": record.revision,
        "client": record.client,
        "updated_at": record.updated_at.isoformat(),
    }


def open_claim(
    store: Store, limits: Limits, claim_id: str, *, inline_terms: bool = True
) -> tuple[Claim, Engagement | None]:
    """The claim as it was last sent, and the terms that now govern it."""
    claim = parse_claim(store.claims.payload(claim_id) or b"", limits)
    inline = claim.engagement if inline_terms else None
    terms = store.terms.get(claim.engagement_id) or inline
    return claim, terms and in_full(terms, store.terms.get)
