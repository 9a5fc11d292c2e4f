"""Whether a description names the things that a change of category needs."""

from enum import Enum, auto

from adapters.readers.embedded.lexicon import Concept, grounds_for, mentions, words_of
from policy.categories import OTHER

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


class Footing(Enum):
    FIRM = auto()
    """It names the suggested kind of thing and not the coded one, or what tells the two apart."""
    MIXED = auto()
    """It names both kinds of thing, or neither."""
    HINT = auto()
    """It is merely "dinner" or a vendor's name."""
    NONE = auto()
    """It fits the coded category as well as the suggested one: "flight" in either cabin."""


def are_confusable(one: str, another: str) -> bool:
    return one != another and one in _KINDS and _KINDS[one] == _KINDS.get(another)


def footing(description: str, suggested: str, coded: str | None) -> Footing:
    if coded is None:
        return Footing.FIRM  # There is no choice of the claimant's to overturn.
    if suggested not in _KINDS:
        return Footing.MIXED  # The lexicon has no words for a firm's own categories.

    words = words_of(description)
    concepts = {mention.concept for mention in mentions(words)}
    length = sum(word.text.isalpha() for word in words)
    kinds = {concept.kind for concept in concepts if concept.kind}
    if are_confusable(suggested, coded):
        if not kinds and length <= _TERSE_WORDS:
            return Footing.HINT
        if grounds_for(suggested) & {concept.name for concept in concepts}:
            return Footing.FIRM
        # Economy is only the model's guess for a flight whose cabin is not given.
        guessed = length <= _TERSE_WORDS or suggested == "air-economy"
        return Footing.NONE if guessed else Footing.MIXED
    if _merely_hints(concepts, length):
        return Footing.HINT
    unopposed = coded in _KINDS and _KINDS[coded] not in kinds
    return Footing.FIRM if unopposed and _KINDS[suggested] in kinds else Footing.MIXED


def _merely_hints(concepts: set[Concept], length: int) -> bool:
    if length > _TERSE_WORDS or any(c.telling and c.kind for c in concepts):
        return False
    names = {concept.name for concept in concepts}
    if {"hotel-name", "nights"} <= names:
        return False
    eaten = bool(names & {"meal", "snack"})
    qualified = length > _BARE_WORDS or any(concept.telling for concept in concepts)
    return not (eaten and qualified)
