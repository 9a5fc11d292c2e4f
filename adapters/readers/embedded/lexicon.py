"""Words, and the concepts that runs of them stand for."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

LEXICON = Path(__file__).with_name("lexicon.toml")

_WORD = re.compile(r"[^\W\d_]+|\d+|%")


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Concept(NamedTuple):
    name: str
    telling: bool


class Mention(NamedTuple):
    """A concept, and the positions of its first and last words."""

    concept: Concept
    first: int
    last: int


def words_of(text: str) -> list[Word]:
    return [Word(_fold(found[0]), *found.span()) for found in _WORD.finditer(text)]


def mentions(words: Sequence[Word]) -> Iterator[Mention]:
    """The longest phrase at each place, left to right, without overlaps."""
    phrases = _phrases()
    texts = tuple(word.text for word in words)
    position = 0
    while position < len(texts):
        length = 1
        for phrase, concept in phrases.get(texts[position], ()):
            if texts[position : position + len(phrase)] == phrase:
                length = len(phrase)
                yield Mention(concept, position, position + length - 1)
                break
        position += length


def _fold(word: str) -> str:
    if word.isdigit():
        return "0"
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if letter.isalpha())


@cache
def _phrases() -> dict[str, list[tuple[tuple[str, ...], Concept]]]:
    """Phrases by their first word, longest first."""
    concepts: dict[tuple[str, ...], Concept] = {}
    for strength, table in tomllib.loads(LEXICON.read_text(encoding="utf-8")).items():
        for name, listed in table.items():
            concept = Concept(name, telling=strength == "telling")
            for phrase in listed.split(","):
                *head, tail = (word.text for word in words_of(phrase))
                concepts[(*head, tail)] = concept
                concepts.setdefault((*head, tail + "s"), concept)
    index: dict[str, list[tuple[tuple[str, ...], Concept]]] = {}
    for texts in sorted(concepts, key=len, reverse=True):
        index.setdefault(texts[0], []).append((texts, concepts[texts]))
    return index
