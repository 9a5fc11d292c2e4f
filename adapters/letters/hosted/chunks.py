"""Documents in runs of passages, each small enough for one call, with what they refer to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from adapters.letters.hosted.quoting import NumberedPassages
from adapters.parsing.dates import find_dates
from adapters.readers.hosted.runs import runs
from policy.letters.document import ClientDocument, Passage, sections_named

CHUNK_PASSAGES = 25
_CHUNK_CHARACTERS = 8000
_MOST_OF_A_SECTION = 12
_MOST_DATING = 4
_MOST_IN_CONTEXT = 50
_TAKES_EFFECT = re.compile(
    r"\beffect(?:ive)?\b|\bon or after\b|\bin force\b|\bappl(?:y|ies)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class PassageChunk:
    asked: NumberedPassages
    context: NumberedPassages
    """Sent to be read, and not to be reported. Its numbers follow those that are asked."""
    related: dict[int, set[int]]
    """For each one asked, the passages that its figures, places and dates may stand in."""

    def sources(self, number: int) -> NumberedPassages:
        sent = {**self.asked, **self.context}
        return {each: sent[each] for each in (number, *self.related[number])}


def chunks_of(documents: Sequence[ClientDocument]) -> Iterator[PassageChunk]:
    for document in documents:
        relations = _Relations(document, documents)
        asked = (each for each in document.passages if each.kind != "heading")
        for run in runs(asked, lambda each: each.text, CHUNK_PASSAGES, _CHUNK_CHARACTERS):
            related = [list(relations.of(passage)) for passage in run]
            sent = list(dict.fromkeys([*run, *(x for each in related for x in each)]))
            numbers = {x: n for n, x in enumerate(sent[: len(run) + _MOST_IN_CONTEXT], start=1)}
            yield PassageChunk(
                asked={n: x for x, n in numbers.items() if n <= len(run)},
                context={n: x for x, n in numbers.items() if n > len(run)},
                related={
                    number: {numbers[x] for x in each if x in numbers}
                    for number, each in enumerate(related, start=1)
                },
            )


class _Relations:
    def __init__(self, document: ClientDocument, documents: Sequence[ClientDocument]) -> None:
        self._documents = [document, *(each for each in documents if each is not document)]
        self._by_text = {each.text: each for each in document.passages}
        self._paragraphs: dict[int, list[Passage]] = defaultdict(list)
        for each in document.passages:
            self._paragraphs[each.paragraph].append(each)
        self._dating = [
            each
            for each in document.passages
            if _TAKES_EFFECT.search(each.text) and any(find_dates(each.text))
        ][:_MOST_DATING]

    def of(self, passage: Passage) -> Iterator[Passage]:
        yield from self._dating
        yield from (self._by_text[x] for x in [passage.lead_in] if x in self._by_text)
        paragraph = self._paragraphs[passage.paragraph]
        yield from (x for x in paragraph if abs(x.index - passage.index) <= _MOST_OF_A_SECTION)
        for number in sections_named(f"{passage.lead_in or ''}\n{passage.text}"):
            for document in self._documents:
                yield from document.section(number)[:_MOST_OF_A_SECTION]
