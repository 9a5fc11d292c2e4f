"""Putting a line's category code into its engagement's map, so that it is asked about no more."""

from adapters.ledger import Store
from policy.errors import ExpenseCheckError
from policy.terms.engagement import Engagement
from policy.text import normalise
from tasks.terms import register_terms


class UnmappableCodeError(ExpenseCheckError):
    """There is no code, or no registered terms to hold it."""


def map_code(store: Store, engagement_id: str | None, code: str, category: str, *, by: str) -> None:
    """Register a new version of the terms, and check the engagement's claims again under it."""
    stored = store.terms.by_id().get(store.terms.as_registered(engagement_id or ""))
    if stored is None:
        raise UnmappableCodeError("the claim's terms are not registered, so they cannot be changed")
    if not normalise(code):
        raise UnmappableCodeError("the line's category is blank, so there is no code to map")
    written = stored.as_written
    mapped = {"category_map": written.category_map | {normalise(code): category}}
    terms = Engagement.model_validate(written.model_dump(exclude_unset=True) | mapped)
    register_terms(store, [terms], recheck=True, by=by)
