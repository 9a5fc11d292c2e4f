"""From one claim to the next in the review queue."""

from decimal import Decimal

from fastapi import Request

from adapters.ledger import ClaimRecord, Store

_PLACE_IN_SESSION = "found_at"


def keep_place(request: Request, record: ClaimRecord) -> None:
    """An answer moves a claim in the queue. Going on from its new place would skip others."""
    request.session[_PLACE_IN_SESSION] = [record.claim_id, str(_found_at(request, record))]


def following(request: Request, store: Store, record: ClaimRecord) -> str | None:
    """The id of the claim after the place where the reviewer found this one."""
    at_issue = _found_at(request, record)
    request.session.pop(_PLACE_IN_SESSION, None)
    return store.listings.next_for_review(at_issue, record.claim_id)


def _found_at(request: Request, record: ClaimRecord) -> Decimal:
    claim_id, amount = request.session.get(_PLACE_IN_SESSION, (None, 0))
    return Decimal(amount) if claim_id == record.claim_id else _at_issue(record)


def _at_issue(record: ClaimRecord) -> Decimal:
    result = record.result
    return result.amount_at_issue_total if result else Decimal(0)
