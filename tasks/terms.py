"""Reading engagements from files, and registering them with the service."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from adapters.formats import Limits, load_terms
from adapters.ledger import ClaimFilter, State, Store
from policy.errors import ExpenseCheckError
from policy.results.result import Cause
from policy.terms.engagement import Engagement


@dataclass(frozen=True, slots=True)
class Registration:
    engagement_id: str
    woken: int
    rechecked: int


def read_terms(paths: Iterable[Path], limits: Limits) -> list[Engagement]:
    return [engagement for path in paths for engagement in load_terms(path, limits)]


def register_terms(
    store: Store, engagements: Sequence[Engagement], *, recheck: bool = False, by: str = ""
) -> list[Registration]:
    named = {terms.engagement_id: terms for terms in engagements if terms.engagement_id}
    if len(named) < len(engagements):
        raise ExpenseCheckError("each engagement needs an engagement_id of its own")
    woken = {name: store.terms.add(name, terms, by) for name, terms in named.items()}
    rechecked = dict.fromkeys(named, 0)
    for record in store.claims.find(ClaimFilter(states=[State.DONE])) if recheck else ():
        name = record.engagement_id or ""
        result = record.result if name in named else None
        if result and result.provenance.terms_sha256 != named[name].sha256:
            rechecked[name] += store.claims.rerun(record, Cause.TERMS_CHANGED)
    return [Registration(name, woken[name], rechecked[name]) for name in named]
