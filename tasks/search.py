"""Finding claims by id, claimant, client, merchant, description or amount."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from policy.errors import UsageError

if TYPE_CHECKING:
    from adapters.ledger import ClaimRecord, Store

USUAL_LIMIT = 50
LARGEST_LIMIT = 1000
_LONGEST_TEXT = 500


class Matches(NamedTuple):
    records: list[ClaimRecord]
    """The latest first."""
    has_more: bool


def search(store: Store, text: str, limit: int = USUAL_LIMIT) -> Matches:
    if not text.strip():
        raise UsageError("give an id, a name, a word or an amount to search for")
    if len(text) > _LONGEST_TEXT:
        raise UsageError(f"a search can be at most {_LONGEST_TEXT} characters long")
    records = store.listings.search(text, limit + 1)
    return Matches(records[:limit], has_more=len(records) > limit)
