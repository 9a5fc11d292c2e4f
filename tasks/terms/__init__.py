"""Reading engagements from files, registering them, and looking back over their versions."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from adapters.formats import Limits, load_terms
from adapters.ledger import ClaimFilter, State, Store
from adapters.ledger.terms import StoredTerms, documents_in, stored_terms
from policy.errors import CheckError, ErrorCode, ExpenseCheckError
from policy.results.result import Cause
from policy.terms.differences import TermChange, differences
from policy.terms.engagement import Engagement
from policy.terms.extending import affected_by, in_full


@dataclass(frozen=True, slots=True)
class Registration:
    engagement_id: str
    woken: int
    rechecked: int


@dataclass(frozen=True, slots=True)
class TermsVersion:
    number: int
    by: str
    at: dt.datetime
    terms: Engagement
    """With all that they inherit."""
    as_written: Engagement
    changes: list[TermChange]
    """Since the version before."""
    documents: dict[str, str]
    """The digests of those that are kept with it, by name."""


class VersionNote(BaseModel):
    """A version without its terms, as programs are given it."""

    version: int
    by: str | None
    at: dt.datetime
    terms_sha256: str
    changes: list[TermChange]

    @classmethod
    def of(cls, version: TermsVersion) -> Self:
        return cls(
            version=version.number,
            by=version.by or None,
            at=version.at,
            terms_sha256=version.terms.sha256,
            changes=version.changes,
        )


class UnknownTermsError(ExpenseCheckError):
    """No such engagement is registered, or it has no such version."""


def read_terms(paths: Iterable[Path], limits: Limits) -> list[Engagement]:
    return [engagement for path in paths for engagement in load_terms(path, limits)]


def as_they_would_stand(store: Store, engagements: Sequence[Engagement]) -> dict[str, StoredTerms]:
    """Once registered: these engagements, then those that extend them."""
    given = {terms.engagement_id: terms for terms in engagements if terms.engagement_id}
    if len(given) < len(engagements):
        raise ExpenseCheckError("each engagement needs an engagement_id of its own")
    for name in given:
        if (known := store.terms.as_registered(name)) != name:
            message = f"{known} is registered already; spell the id that way to replace its terms"
            raise CheckError(ErrorCode.INVALID_TERMS, message, path="engagement_id")
    registered = {name: each.as_written for name, each in store.terms.by_id().items()}
    find = (registered | given).get
    return {
        name: StoredTerms(in_full(terms, find), terms)
        for name, terms in affected_by(given, registered).items()
    }


def register_terms(
    store: Store,
    engagements: Sequence[Engagement],
    *,
    recheck: bool = False,
    by: str = "",
    confirmed_by: str = "",
    documents: Mapping[str, Mapping[str, str]] | None = None,
) -> list[Registration]:
    """Those that extend them follow. If any would be invalid, nothing is registered.

    A draft needs `confirmed_by`, which is logged in the history of its terms.
    """
    confirmed_by = " ".join(confirmed_by.split())
    engagements = [_confirmed(terms, confirmed_by) for terms in engagements]
    if confirmed_by:
        by = confirmed_by if by in ("", confirmed_by) else f"{by}, confirmed by {confirmed_by}"
    with store.terms.alone():
        named = as_they_would_stand(store, engagements)
        woken = {
            x: store.terms.add(x, whole, by, own, (documents or {}).get(x))
            for x, (whole, own) in named.items()
        }
    rechecked = dict.fromkeys(named, 0)
    for record in store.claims.find(ClaimFilter(states=[State.DONE])) if recheck else ():
        name = record.engagement_id or ""
        result = record.result if name in named else None
        if result and result.provenance.terms_sha256 != named[name].in_full.sha256:
            rechecked[name] += store.claims.rerun(record, Cause.TERMS_CHANGED)
    return [Registration(name, woken[name], rechecked[name]) for name in named]


def _confirmed(terms: Engagement, confirmed_by: str) -> Engagement:
    if not terms.draft:
        return terms
    if not confirmed_by:
        message = (
            f"the terms of {terms.engagement_id} are a draft. Read them against the documents, "
            "then say who did: --confirmed-by NAME, or confirmed_by in the API"
        )
        raise CheckError(ErrorCode.INVALID_TERMS, message, path="draft")
    stated = {key: getattr(terms, key) for key in terms.model_fields_set - {"draft"}}
    return Engagement.model_validate(stated)


def terms_history(store: Store, engagement_id: str) -> list[TermsVersion]:
    """Oldest first."""
    versions: list[TermsVersion] = []
    for entry in store.terms.history(engagement_id):
        whole, own = stored_terms(entry.data)
        changes = []
        if versions:
            last = versions[-1]
            changes = differences(last.terms, whole)
            if last.as_written.extends != own.extends:
                changes.insert(0, TermChange("extends", last.as_written.extends, own.extends))
        versions.append(
            TermsVersion(
                entry.number, entry.by, entry.at, whole, own, changes, documents_in(entry.data)
            )
        )
    if not versions:
        raise UnknownTermsError(f"engagement {engagement_id:.200} is not registered")
    return versions


def version_among(history: Sequence[TermsVersion], number: int | None = None) -> TermsVersion:
    """By default, the latest."""
    for version in reversed(history):
        if number in (None, version.number):
            return version
    raise UnknownTermsError(f"there is no version {number}; the latest is {history[-1].number}")
