"""From one claim to the next in the review queue."""

from decimal import Decimal

from fastapi import Request

from adapters.store import ClaimFilter, ClaimRecord, Store

_PLACE_IN_SESSION = "found_at"
_SCANNED_AT_ONCE = 200


def keep_place(request: Request, record: ClaimRecord) -> None:
    """An answer moves a claim in the queue. Going on from its new place would skip others."""
    request.session[_PLACE_IN_SESSION] = [record.claim_id, str(_found_at(request, record))]


def following(request: Request, store: Store, record: ClaimRecord) -> str | None:
    """The id of the claim after the place where the reviewer found this one."""
    place = (_found_at(request, record), record.claim_id)
    request.session.pop(_PLACE_IN_SESSION, None)
    cursor = None
    while True:
        page = store.listings.page(ClaimFilter(needs_review=True), cursor, _SCANNED_AT_ONCE)
        for each in page.records:
            if each.claim_id != record.claim_id and (_at_issue(each), each.claim_id) < place:
                return each.claim_id
        if not (cursor := page.next_cursor):
            return None


def _found_at(request: Request, record: ClaimRecord) -> Decimal:
    claim_id, amount = request.session.get(_PLACE_IN_SESSION, (None, 0))
    return Decimal(amount) if claim_id == record.claim_id else _at_issue(record)


def _at_issue(record: ClaimRecord) -> Decimal:
    result = record.result
    return result.amount_at_issue_total if result else Decimal(0)
