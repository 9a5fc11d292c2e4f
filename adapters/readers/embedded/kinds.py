"""Where a description names a category beyond the standard nine."""

import tomllib
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from adapters.readers.embedded.evidence import Span
from adapters.readers.embedded.lexicon import words_of

_KINDS = Path(__file__).with_name("kinds.toml")


class Strength(StrEnum):
    """The tables of `kinds.toml`."""

    NAMES = "names"
    IMPLIES = "implies"
    SUGGESTS = "suggests"
    OCCASIONS = "occasions"
    UPGRADES = "upgrades"


class KindMention(NamedTuple):
    """A category, and the positions of the first and last words that name it."""

    kind: str
    strength: Strength
    first: int
    last: int


class KindFound(NamedTuple):
    """`sure` is false where it is worth a question and no more."""

    kind: str
    span: Span
    sure: bool


def kinds_in(words: tuple[str, ...]) -> list[KindMention]:
    """The longest phrase at each place, left to right, without overlaps."""
    phrases, found, end = _phrases(), [], 0
    for position, word in enumerate(words):
        if word not in phrases or position < end:
            continue
        for phrase, meaning in phrases[word]:
            if words[position : position + len(phrase)] == phrase:
                end = position + len(phrase)
                if meaning:
                    found.append(KindMention(*meaning, position, end - 1))
                break
    return found


def covers(code: str, kind: str) -> bool:
    """Whether a line may rightly have that code, though its description names that kind."""
    return kind == code or kind in _tables()["covers"].get(code, ())


@cache
def plain_kinds() -> dict[str, str]:
    """By the kind that is an upgrade of each."""
    return {each["better"]: each["plain"] for each in _tables()["upgrades"]}


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(_KINDS.read_text(encoding="utf-8"))


_Meaning = tuple[str, Strength] | None


@cache
def _phrases() -> dict[str, list[tuple[tuple[str, ...], _Meaning]]]:
    """By their first word, longest first."""
    tables = _tables()
    upgrades = {x["better"]: x["words"] for x in tables["upgrades"]}
    lists: dict[_Meaning, str] = {None: tables["other-senses"]}
    for strength in Strength:
        table = upgrades if strength is Strength.UPGRADES else tables[strength]
        lists.update(((kind, strength), listed) for kind, listed in table.items())
    meanings: dict[tuple[str, ...], _Meaning] = {}
    for meaning, listed in lists.items():
        for phrase in listed.split(","):
            *head, tail = words_of(phrase)
            meanings[(*head, tail)] = meaning
            meanings.setdefault((*head, tail + "s"), meaning)
    phrases: dict[str, list[tuple[tuple[str, ...], _Meaning]]] = {}
    for words in sorted(meanings, key=len, reverse=True):
        phrases.setdefault(words[0], []).append((words, meanings[words]))
    return phrases
