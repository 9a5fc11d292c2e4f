"""Whether a description names the things that a change of category needs."""

import re
from enum import Enum, auto

from adapters.readers.embedded.features import WordRole, roles_of
from adapters.readers.embedded.lexicon import Concept, grounds_for, mentions, words_of
from policy.terms.categories import OTHER

_KINDS = {
    "air-economy": "air",
    "air-premium": "air",
    "hotel": "bed",
    "meals": "food",
    "client-entertainment": "food",
    "staff-entertainment": "food",
    "ground-transport": "ground",
    "courier-print": "paper",
    "admin-recovery": "overhead",
    OTHER: "other",
}
_TERSE_WORDS = 5
_BARE_WORDS = 2
_CARRIERS = frozenset({"airline-name", "budget-airline", "ground-name"})
_ROUTE = re.compile(r"\b(?:[A-Z]{3} ?[-–/>] ?[A-Z]{3}|[A-Z][a-z]+[-–][A-Z][a-z]+|to|from)\b")


class Support(Enum):
    FIRM = auto()
    """What was bought is of the suggested kind. The coded kind is at most its setting."""
    TOLD_APART = auto()
    """It names what separates two cabins, or two kinds of meal."""
    MIXED = auto()
    """It names both kinds of thing, or neither."""
    HINT = auto()
    """It is merely "dinner" or a vendor's name."""
    NONE = auto()
    """It fits the coded category as well as the suggested one: "flight" in either cabin."""
    UNCODED = auto()
    """There is no choice of the claimant's to overturn."""


def are_confusable(one: str, another: str) -> bool:
    return one != another and one in _KINDS and _KINDS[one] == _KINDS.get(another)


def names_a_purchase(description: str) -> bool:
    return any(mention.concept.kind for mention in mentions(words_of(description)))


def support_for(description: str, suggested: str, coded: str | None) -> Support:
    if coded is None:
        return Support.UNCODED
    if suggested not in _KINDS:
        return Support.MIXED  # The lexicon has no words for a firm's own categories.

    words = words_of(description)
    roles = list(roles_of(description, words))
    named: dict[WordRole, set[Concept]] = {role: set() for role in WordRole}
    for mention in mentions(words):
        named[roles[mention.first]].add(mention.concept)
    affirmed = named[WordRole.SUBJECT] | named[WordRole.SETTING]
    terse = (length := sum(word.text.isalpha() for word in words)) <= _TERSE_WORDS

    if are_confusable(suggested, coded):
        return _between_alike(suggested, coded, affirmed, named[WordRole.DENIED], terse=terse)
    if terse and _merely_hints(description, affirmed, length):
        return Support.HINT
    bought = _kinds(named[WordRole.SUBJECT]) or _kinds(affirmed)
    unopposed = coded in _KINDS and _KINDS[coded] not in bought
    return Support.FIRM if unopposed and _KINDS[suggested] in bought else Support.MIXED


def _between_alike(
    suggested: str, coded: str, affirmed: set[Concept], denied: set[Concept], *, terse: bool
) -> Support:
    if terse and not _kinds(affirmed | denied) and not _is_cabin_upgrade(affirmed):
        return Support.HINT
    new, old = grounds_for(suggested), grounds_for(coded)
    if _names(affirmed) & (new - old) or _names(denied) & (old - new):
        return Support.TOLD_APART
    # Economy is only the model's guess for a flight whose cabin is not given.
    guessed = suggested == "air-economy" and not _names(affirmed) & old
    return Support.NONE if terse or guessed else Support.MIXED


def _merely_hints(description: str, concepts: set[Concept], length: int) -> bool:
    names = _names(concepts)
    if any(c.telling and c.kind for c in concepts) or _is_cabin_upgrade(concepts):
        return False
    if {"hotel-name", "nights"} <= names:
        return False
    if names & _CARRIERS and _ROUTE.search(description):
        return False
    eaten = bool(names & {"meal", "snack"})
    qualified = length > _BARE_WORDS or any(concept.telling for concept in concepts)
    return not (eaten and qualified)


def _is_cabin_upgrade(concepts: set[Concept]) -> bool:
    names = _names(concepts)
    return "upgrade" in names and bool(names & {"airport", "airline-name", "fare"})


def _names(concepts: set[Concept]) -> set[str]:
    return {concept.name for concept in concepts}


def _kinds(concepts: set[Concept]) -> set[str]:
    return {concept.kind for concept in concepts if concept.kind}
