"""What must be read with a passage: the section that it cites, and what amends it."""

from collections.abc import Iterator, Sequence

from adapters.letters.search.index import IndexedPassage
from adapters.letters.topics import THINGS
from policy.letters.classify import classify
from policy.letters.document import ClientDocument, Passage, sections_named

_MOST_OF_A_SECTION = 3


class PassageLinks:
    def __init__(self, documents: Sequence[ClientDocument], ranked: Sequence[IndexedPassage]):
        """Where a link could lead to several passages, it leads to the best in `ranked`."""
        self._documents = {each.name: each for each in documents}
        self._amendments = {each.name for each in documents if classify(each) == "amendment"}
        self._ranked = ranked
        self._ranks = {_place(each.passage): rank for rank, each in enumerate(ranked)}

    def in_reading_order(self, question: str) -> Iterator[Passage]:
        """The sections that the question names, then the ranked passages, each with its links."""
        seen = set()
        for passage in self._linked(question):
            if _place(passage) not in seen:
                seen.add(_place(passage))
                yield passage

    def _linked(self, question: str) -> Iterator[Passage]:
        entries = {_place(each.passage): each for each in self._ranked}
        named = (self._section(number)[:_MOST_OF_A_SECTION] for number in sections_named(question))
        for passage in (*(x for each in named for x in each), *(x.passage for x in self._ranked)):
            yield passage
            entry = entries.get(_place(passage)) or IndexedPassage(passage, None, frozenset(), "")
            yield from [each.passage for each in self._ranked if self._is_pair(entry, each)][:1]
            for number in sections_named(passage.text):
                yield from self._section(number, cited_in=passage.document)[:1]

    def _section(self, number: str, cited_in: str | None = None) -> list[Passage]:
        """A document cites its own sections, but an amendment cites those that it amends."""
        originals = [name for name in self._documents if name not in self._amendments]
        own = [cited_in] if cited_in in originals else []
        for names in (own, originals, self._amendments):
            sections = (
                self._documents[name].section(number) for name in sorted(filter(None, names))
            )
            if found := [x for each in sections for x in each if x.kind != "heading"]:
                return sorted(found, key=lambda x: self._ranks.get(_place(x), len(self._ranks)))
        return []

    def _is_pair(self, one: IndexedPassage, other: IndexedPassage) -> bool:
        """Whether either is in an amendment, and changes the other."""
        old, new = sorted((one, other), key=lambda x: x.passage.document in self._amendments)
        if old.passage.document in self._amendments or new.passage.document not in self._amendments:
            return False
        ours, theirs = old.topics & THINGS, new.topics & THINGS
        if ours and theirs:
            return bool(ours & theirs and old.kind and old.kind == new.kind)
        cited = sections_named(f"{new.context} {new.passage.text}")
        document = self._documents[old.passage.document]
        return any(old.passage in document.section(number) for number in cited)


def _place(passage: Passage) -> tuple[str, int]:
    return passage.document, passage.index
