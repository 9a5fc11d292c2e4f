"""Words, and the concepts that runs of them stand for."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

_LEXICON = Path(__file__).with_name("lexicon.toml")

_WORD = re.compile(r"([^\W\d_]+|\d+|%)")


class Concept(NamedTuple):
    name: str
    telling: bool
    kind: str | None


class Mention(NamedTuple):
    """A concept, and the positions of its first and last words."""

    concept: Concept
    first: int
    last: int


def words_of(text: str) -> tuple[str, ...]:
    return tuple(map(_fold, _WORD.findall(text)))


def placed_words(text: str) -> tuple[tuple[str, ...], list[int], list[int]]:
    """The words, where each starts, and where each ends."""
    gaps_and_words = _WORD.split(text)
    edges = list(accumulate(map(len, gaps_and_words)))
    return tuple(map(_fold, gaps_and_words[1::2])), edges[:-1:2], edges[1::2]


def mentions(words: tuple[str, ...]) -> list[Mention]:
    """The longest phrase at each place, left to right, without overlaps."""
    concepts, found, end = _concepts(), [], 0
    for position, (lengths, inside) in enumerate(map(_leads_to, words)):
        if position < end:
            continue
        for length in lengths:
            if concept := concepts.get(phrase := words[position : position + length]):
                end = position + len(phrase)
                found.append(Mention(concept, position, end - 1))
                break
        else:
            if inside:
                found.append(Mention(inside, position, position))
    return found


@lru_cache(maxsize=16_384)
def _leads_to(word: str) -> tuple[list[int], Concept | None]:
    """The lengths of the phrases that begin with a word, longest first, and a concept inside it."""
    inside = _inside().search(word)
    lengths = sorted(_lengths().get(word, ()), reverse=True)
    return lengths, _concepts()[inside[0],] if inside else None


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


@lru_cache(maxsize=16_384)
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
            *head, tail = words_of(phrase)
            concepts[(*head, tail)] = concept
            for variant in (tail + "s", *_misspellings(tail)):
                concepts.setdefault((*head, variant), concept)
            if concept.name.endswith("-name") and len(joined := "".join((*head, tail))) > 7:
                concepts.setdefault((joined,), concept)
    return concepts


@cache
def _lengths() -> dict[str, set[int]]:
    lengths: dict[str, set[int]] = {}
    for phrase in _concepts():
        lengths.setdefault(phrase[0], set()).add(len(phrase))
    return lengths
