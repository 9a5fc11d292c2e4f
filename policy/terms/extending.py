"""`extends`: an engagement's own rows and keys, laid over a client's standing guidelines."""

from collections.abc import Callable, Iterator, Mapping
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.terms.basis import Basis
from policy.terms.choosing import Chooser
from policy.terms.engagement import Engagement
from policy.terms.rows import APPROVAL_KEYS, RECEIPT_KEYS, ScheduleRow, Term

FindGuidelines = Callable[[str], Engagement | None]

_MATTER_KEYS = frozenset({"matter", "matters"})
_ALTERNATIVES = (RECEIPT_KEYS, APPROVAL_KEYS, _MATTER_KEYS)
"""Ways to say one thing: to state one is to inherit none."""
_NEVER_INHERITED = frozenset({"engagement_id", "extends", "basis", "basis_of"})
KEYS_OF: dict[Term, frozenset[str]] = {
    "period": frozenset({"start", "end"}),
    "matter": _MATTER_KEYS,
    "unlisted": frozenset({"unlisted"}),
    "receipt": RECEIPT_KEYS,
    "approval": APPROVAL_KEYS,
    "markup": frozenset({"markup_up_to"}),
    "caps_exclude_tax": frozenset({"caps_exclude_tax"}),
}


def in_full(terms: Engagement, find: FindGuidelines, *, at: str = "extends") -> Engagement:
    """The terms with all that they inherit. Guidelines may extend others in their turn."""
    chain = [terms]
    while name := chain[-1].extends:
        names = [each.engagement_id or "the engagement" for each in chain]
        told = f"{names[0]} extends {', which extends '.join([*names[1:], name])}"
        if any(each.engagement_id == name for each in chain):
            raise CheckError(ErrorCode.INVALID_TERMS, f"{told}: that is a circle", path=at)
        if (guidelines := find(name)) is None:
            message = f"{told}, which is neither registered nor given with it"
            raise CheckError(ErrorCode.INVALID_TERMS, message, path=at)
        chain.append(guidelines)
    whole = chain.pop()
    for own in reversed(chain):
        try:
            whole, *_ = _laid_over_once(own, whole)
        except CheckError as error:
            cause = ": ".join(filter(None, (error.path, error.message)))
            message = f"{own.engagement_id or 'the engagement'}, laid over {own.extends}: {cause}"
            raise CheckError(ErrorCode.INVALID_TERMS, message, path=at) from None
    return whole


def affected_by(
    given: Mapping[str, Engagement], registered: Mapping[str, Engagement]
) -> dict[str, Engagement]:
    """The given terms, then those that inherit from them at any remove. All are as written."""
    affected = dict(given)
    while heirs := {
        name: terms
        for name, terms in registered.items()
        if terms.extends in affected and name not in affected
    }:
        affected |= heirs
    return affected


@cached(LRUCache(128), key=lambda *terms: tuple(map(id, terms)), lock=Lock())
def _laid_over_once(own: Engagement, guidelines: Engagement) -> tuple[Engagement, ...]:
    """The two are kept after the whole, so that no other terms can be given their ids."""
    return _laid_over(own, guidelines), own, guidelines


def _laid_over(own: Engagement, guidelines: Engagement) -> Engagement:
    if own.currency not in ("", guidelines.currency):
        message = (
            f"{own.currency} differs from {guidelines.currency}, that of the inherited amounts"
        )
        raise CheckError(ErrorCode.INVALID_TERMS, message, path="currency")
    replaced = _NEVER_INHERITED.union(*filter(own.states, _ALTERNATIVES))
    stated: dict[str, Any] = {
        **{key: getattr(guidelines, key) for key in guidelines.model_fields_set - replaced},
        **{key: getattr(own, key) for key in own.model_fields_set - {"extends", "basis"}},
    }
    merged = {
        "schedule": tuple(_schedule(own, guidelines)),
        "firm_policy": tuple((guidelines.firm_caps | own.firm_caps).values()),
        "category_map": guidelines.category_map | own.category_map,
        "audit": guidelines.audit | own.audit,
        "reminders": tuple(dict.fromkeys((*own.reminders, *guidelines.reminders))),
        "basis_of": dict(_bases(own, guidelines)),
    }
    stated |= {key: value for key, value in merged.items() if value}
    return validated(Engagement, stated, ErrorCode.INVALID_TERMS)


def _schedule(own: Engagement, guidelines: Engagement) -> Iterator[ScheduleRow]:
    """A client's own category keeps its definition, though the row that gave it is shadowed."""
    shadowed = {
        id(row)
        for category, rows in own.rows_of.items()
        for row in Chooser([*rows, *guidelines.rows_of.get(category, ())]).unreachable()
    }
    lost = {x.category: x.definition for x in guidelines.schedule if id(x) in shadowed}
    for row in own.schedule:
        definition = None if row.definition else lost.get(row.category)
        yield row.model_copy(update={"definition": definition}) if definition else row
    yield from (row for row in guidelines.schedule if id(row) not in shadowed)


def _bases(own: Engagement, guidelines: Engagement) -> Iterator[tuple[Term, Basis]]:
    """Each term cites the document that states it, so neither's `basis` can stand for them all."""
    for term, keys in KEYS_OF.items():
        stated_by = own if own.states(keys) or term in own.basis_of else guidelines
        if basis := stated_by.basis_for(term):
            yield term, basis
