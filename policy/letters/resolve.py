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
        if self.kind in _STANDING:
            return next(iter(contracts), None)
        own = [x for x in contracts if not _stands_under(x)]
        ranked = (
            [*own, *contracts, *bare] if self.kind == "amendment" else [*own, *bare, *contracts]
        )
        return next(iter(ranked), None)

    @cached_property
    def matters(self) -> list[ReferenceNumber]:
        """Each once. A project's number stands in only where no matter has one."""
        named = self.labelled("matter") or self.labelled("project")
        return list({each.text: each for each in reversed(named)}.values())[::-1]


def main_document(
    documents: Sequence[ClassifiedDocument], engagement_id: str | None
) -> ClassifiedDocument:
    """That with the given id; else the numbered contract that most belong with; else the first."""

    def standing(each: ClassifiedDocument) -> tuple[int, ...]:
        reference = each.reference
        return (
            bool(engagement_id and reference and reference.is_of(engagement_id)),
            bool(reference) and each.kind != "amendment",
            each.kind == "letter",
            bool(reference),
            sum(why_stray(other, each) is None for other in documents),
        )

    return max(documents, key=standing)


def why_stray(other: ClassifiedDocument, main: ClassifiedDocument) -> str | None:
    """None if it belongs with the main document, or prints nothing to say that it does not."""
    if other is main:
        return None
    name, ours, theirs = main.document.name, main.reference, other.reference
    if ours and not theirs and other.kind not in _STANDING:
        unlabelled = other.labelled("unlabelled")
        theirs = next((each for each in unlabelled if each.has_shape_of(ours.text)), None)
    if ours and theirs:
        candidates = [theirs] if theirs.role == "contract" else other.numbers
        if any(_same(each, ours, other) for each in candidates):
            return None
        is_cited = any(_same(theirs, x, other) for x in main.numbers if _is_also_ours(x))
        is_own_number = theirs.role != "contract" and _share_a_matter(other, main)
        if not (is_cited or (is_own_number and not theirs.has_shape_of(ours.text))):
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
