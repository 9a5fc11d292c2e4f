"""What must be read with a passage: the section that it cites, and what amends it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from adapters.letters.search.index import IndexedPassage
from adapters.letters.topics import THINGS
from policy.letters.classify import classify
from policy.letters.document import ClientDocument, Passage, sections_named

_MOST_OF_A_SECTION = 3

_Place = tuple[str, int]


class PassageLinks:
    def __init__(
        self,
        documents: Sequence[ClientDocument],
        entries: Sequence[IndexedPassage],
        ranked: Sequence[IndexedPassage],
    ) -> None:
        """Where a link could lead to several of the entries, it leads to the best in `ranked`."""
        self._documents = {each.name: each for each in documents}
        self._amendments = [each.name for each in documents if classify(each) == "amendment"]
        self._ranked = ranked
        self._entries = {_place(each.passage): each for each in (*ranked, *entries)}
        self._places = cache(self._places_of_section)

    def in_reading_order(self, question: str) -> Iterator[Passage]:
        """The sections that the question names, then the ranked passages, each with its links."""
        named = [x for n in sections_named(question) for x in self._section(n)[:_MOST_OF_A_SECTION]]
        seen = set()
        for entry in (x for each in (*named, *self._ranked) for x in self._with_links(each)):
            if _place(entry.passage) not in seen:
                seen.add(_place(entry.passage))
                yield entry.passage

    def _with_links(self, entry: IndexedPassage) -> Iterator[IndexedPassage]:
        yield entry
        yield from islice((x for x in self._entries.values() if self._is_pair(entry, x)), 1)
        for number in sections_named(entry.passage.text):
            yield from self._section(number, cited_in=entry.passage.document)[:1]

    def _section(self, number: str, cited_in: str = "") -> list[IndexedPassage]:
        """A document cites its own sections, but an amendment cites those that it amends."""
        originals = [name for name in self._documents if name not in self._amendments]
        for names in ([cited_in] if cited_in in originals else [], originals, self._amendments):
            places = {place for name in names for place in self._places(name, number)}
            if found := [entry for place, entry in self._entries.items() if place in places]:
                return found
        return []

    def _places_of_section(self, name: str, number: str) -> set[_Place]:
        return set(map(_place, self._documents[name].section(number)))

    def _is_pair(self, one: IndexedPassage, other: IndexedPassage) -> bool:
        """Whether either is in an amendment, and changes the other."""
        old, new = sorted((one, other), key=lambda x: x.passage.document in self._amendments)
        if old.passage.document in self._amendments or new.passage.document not in self._amendments:
            return False
        ours, theirs = old.topics & THINGS, new.topics & THINGS
        if ours and theirs:
            return bool(ours & theirs and old.kind and old.kind == new.kind)
        cited = sections_named(f"{new.context} {new.passage.text}")
        return any(_place(old.passage) in self._places(old.passage.document, n) for n in cited)


def _place(passage: Passage) -> _Place:
    return passage.document, passage.index
