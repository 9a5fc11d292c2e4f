"""Which documents are of one engagement. Numbers join them; a client has many, so names do not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from policy.letters.document import ClientDocument
from policy.letters.draft import DocumentKind
from policy.letters.references import NumberRole, ReferenceNumber, reference_numbers

_STANDS_UNDER = re.compile(
    r"\b(?:under|pursuant to|master|framework|governed by|subject to|incorporat\w+)\b",
    re.IGNORECASE,
)
_LEAST_UNLABELLED_CHARS = 9
_STANDING: tuple[DocumentKind, ...] = ("guidelines", "policy")


@dataclass(frozen=True)
class ClassifiedDocument:
    document: ClientDocument
    kind: DocumentKind

    @cached_property
    def numbers(self) -> list[ReferenceNumber]:
        return reference_numbers(self.document)

    def labelled(self, role: NumberRole) -> list[ReferenceNumber]:
        return [each for each in self.numbers if each.role == role]

    @cached_property
    def reference(self) -> ReferenceNumber | None:
        """Its engagement's number. The bare reference of standing guidelines is their own."""
        contracts, bare = self.labelled("contract"), self.labelled("reference")
        direct = [each for each in contracts if not _stands_under(each)]
        if self.kind in _STANDING:
            ranked = contracts
        elif self.kind == "amendment":
            ranked = [*direct, *contracts, *(x for x in bare if not x.looks_like_an_amendments)]
        else:
            long = (x for x in self.labelled("uncertain") if len(x.text) >= _LEAST_UNLABELLED_CHARS)
            ranked = [*direct, *bare, *contracts, *long]
        return next(iter(ranked), None)

    def reference_beside(self, main: "ClassifiedDocument") -> ReferenceNumber | None:
        """A number with no clear label is its engagement's, if it is or resembles the main one."""
        ours = main.reference
        if not ours or (self.reference and self.reference.role == "contract"):
            return self.reference
        if same := next((each for each in self.numbers if _same(each, ours, self)), None):
            return same
        vague = [*self.labelled("reference"), *self.labelled("uncertain")]
        alike = [x for x in vague if x.has_shape_of(ours.text) and not x.looks_like_an_amendments]
        if self.kind in _STANDING:
            alike = [each for each in alike if each.series == ours.series]
        return self.reference or next(iter(alike), None)

    @cached_property
    def matters(self) -> list[ReferenceNumber]:
        """Each once. A project's number stands in only where no matter has one."""
        named = self.labelled("matter") or self.labelled("project")
        return list({each.text: each for each in reversed(named)}.values())[::-1]


def main_first(
    documents: Sequence[ClassifiedDocument], engagement_id: str | None
) -> list[ClassifiedDocument]:
    """And amendments last.

    The main one has the given id; or is the numbered contract that most belong with; or is first.
    """

    def standing(each: ClassifiedDocument) -> tuple[int, ...]:
        reference = each.reference
        return (
            bool(engagement_id and reference and reference.is_of(engagement_id)),
            bool(reference) and each.kind != "amendment",
            each.kind == "letter",
            bool(reference),
            sum(why_stray(other, each) is None for other in documents),
        )

    main = max(documents, key=standing, default=None)
    return sorted(documents, key=lambda each: (each is not main, each.kind == "amendment"))


def why_stray(other: ClassifiedDocument, main: ClassifiedDocument) -> str | None:
    """None if it belongs with the main document, or prints nothing to say that it does not."""
    if other is main:
        return None
    name, ours, theirs = main.document.name, main.reference, other.reference_beside(main)
    if ours and theirs:
        if _same(theirs, ours, other):
            return None
        is_cited = any(_same(theirs, x, other) for x in main.numbers if _is_also_ours(x))
        is_own_number = theirs.role != "contract" and _share_a_matter(other, main)
        if not (is_cited or (is_own_number and theirs.series != ours.series)):
            return f"It is of {theirs.text}, and {name} is of {ours.text}."
    if other.matters and main.matters and not _share_a_matter(other, main):
        return f"It is of matter {other.matters[0].text}, and {name} of {main.matters[0].text}."
    return None


def _same(theirs: ReferenceNumber, ours: ReferenceNumber, other: ClassifiedDocument) -> bool:
    """Only an amendment may add a suffix: ENG-7-2 may well be the engagement after ENG-7."""
    return theirs.is_of(ours.text) and (other.kind == "amendment" or ours.is_of(theirs.text))


def _is_also_ours(number: ReferenceNumber) -> bool:
    """A letter may have several numbers, and may name the master agreement above it."""
    return number.role != "contract" or number.passage.kind == "row" or _stands_under(number)


def _stands_under(number: ReferenceNumber) -> bool:
    words = _STANDS_UNDER.search(number.passage.text.partition(number.text)[0][-60:])
    return bool(words) and not number.passage.text.casefold().startswith(("master", "framework"))


def _share_a_matter(a: ClassifiedDocument, b: ClassifiedDocument) -> bool:
    return any(mine.is_of(theirs.text) for mine in a.matters for theirs in b.numbers)
