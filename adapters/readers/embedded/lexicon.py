"""Words, and the concepts that runs of them stand for."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_LEXICON = Path(__file__).with_name("lexicon.toml")

_WORD = re.compile(r"[^\W\d_]+|\d+|%")


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Concept(NamedTuple):
    name: str
    telling: bool
    kind: str | None


class Mention(NamedTuple):
    """A concept, and the positions of its first and last words."""

    concept: Concept
    first: int
    last: int


def words_of(text: str) -> list[Word]:
    return [Word(_fold(found[0]), *found.span()) for found in _WORD.finditer(text)]


def mentions(words: Sequence[Word]) -> Iterator[Mention]:
    """The longest phrase at each place, left to right, without overlaps."""
    concepts, lengths = _concepts(), _lengths()
    texts = tuple(word.text for word in words)
    position = 0
    while position < len(texts):
        end = position + 1
        for length in lengths.get(texts[position], ()):
            if concept := concepts.get(phrase := texts[position : position + length]):
                end = position + len(phrase)
                yield Mention(concept, position, end - 1)
                break
        else:
            if inside := _inside().search(texts[position]):
                yield Mention(concepts[inside[0],], position, position)
        position = end


def listed_phrases() -> dict[Concept, list[str]]:
    tables = _tables()
    kinds = {name: kind for kind, names in tables["kinds"].items() for name in names}
    return {
        Concept(name, strength == "telling", kinds.get(name)): [
            " ".join(phrase.split()) for phrase in listed.split(",")
        ]
        for strength in ("telling", "hinting")
        for name, listed in tables[strength].items()
    }


def grounds_for(category: str) -> set[str]:
    """The concepts that tell a category from those easily confused with it."""
    return set(_tables()["grounds"][category])


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(_LEXICON.read_text(encoding="utf-8"))


@cache
def _inside() -> re.Pattern[str]:
    words = (word.strip() for word in _tables()["inside"]["words"].split(","))
    return re.compile(f"(?:{'|'.join(words)})(?!ng|derm)")  # Not "taxing" or "taxidermy".


def _misspellings(word: str) -> Iterator[str]:
    """Likely misspellings. A short word has none, as they would be other words."""
    for at in range(2, len(word) - 1):
        if len(word) >= 5:
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if len(word) >= 8:
            yield word[:at] + word[at + 1 :]


def _fold(word: str) -> str:
    if word.isdigit():
        return "0"
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if letter.isalpha())


@cache
def _concepts() -> dict[tuple[str, ...], Concept]:
    """By each phrase's words."""
    concepts: dict[tuple[str, ...], Concept] = {}
    for concept, phrases in listed_phrases().items():
        for phrase in phrases:
            *head, tail = (word.text for word in words_of(phrase))
            concepts[(*head, tail)] = concept
            for variant in (tail + "s", *_misspellings(tail)):
                concepts.setdefault((*head, variant), concept)
            if concept.name.endswith("-name") and len(joined := "".join((*head, tail))) > 7:
                concepts.setdefault((joined,), concept)
    return concepts


@cache
def _lengths() -> dict[str, list[int]]:
    """The lengths of the phrases that begin with a word, longest first."""
    lengths: dict[str, set[int]] = {}
    for phrase in _concepts():
        lengths.setdefault(phrase[0], set()).add(len(phrase))
    return {word: sorted(each, reverse=True) for word, each in lengths.items()}
