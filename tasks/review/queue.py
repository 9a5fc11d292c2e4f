"""The reviews of many claims at once, as the lists need them."""

from collections.abc import Iterator, Sequence
from itertools import islice

from adapters.ledger import ClaimFilter, ClaimRecord, Store
from adapters.ledger.records import BATCH
from policy.review.marks import Review


def reviews_of(store: Store, records: Sequence[ClaimRecord]) -> dict[str, Review]:
    """By claim id, for those that have a result."""
    markings = store.listings.markings([record.claim_id for record in records])
    return {
        record.claim_id: Review.of(result, markings[record.claim_id])
        for record in records
        if (result := record.result)
    }


def find_reviews(store: Store, wanted: ClaimFilter) -> Iterator[Review]:
    records = store.claims.find(wanted)
    while batch := list(islice(records, BATCH)):
        yield from reviews_of(store, batch).values()
