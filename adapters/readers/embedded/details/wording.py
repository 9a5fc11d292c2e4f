"""Where a description names a category beyond the standard nine."""

import tomllib
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from adapters.readers.embedded.evidence import Span
from adapters.readers.embedded.features import WordRole, roles_of
from adapters.readers.embedded.lexicon import Mention, Word, mentions, words_of

_KINDS = Path(__file__).with_name("kinds.toml")
_ARTICLES = frozenset({"the", "a", "an", "my", "our"})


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


class LineWording:
    """One description. Most name no further category, so each view of it is made on first use."""

    def __init__(self, description: str) -> None:
        self.description = description

    @cached_property
    def words(self) -> list[Word]:
        return words_of(self.description)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    @cached_property
    def roles(self) -> list[WordRole]:
        return list(roles_of(self.description, self.words))

    @cached_property
    def concepts(self) -> list[Mention]:
        """What the lexicon of the standard categories finds, unless it is denied."""
        return [each for each in mentions(self.words) if not self._is_denied(each.first)]

    @cached_property
    def kinds(self) -> list[KindMention]:
        return [each for each in self._kinds() if not self._is_denied(each.first)]

    def is_subject(self, mention: KindMention | Mention) -> bool:
        return self.roles[mention.first] is WordRole.SUBJECT

    def word_before(self, position: int) -> str:
        earlier = (self.texts[at] for at in reversed(range(position)))
        return next((text for text in earlier if text not in _ARTICLES), "")

    def span(self, mention: KindMention | Mention) -> Span:
        return Span(self.words[mention.first].start, self.words[mention.last].end)

    def _is_denied(self, position: int) -> bool:
        return self.roles[position] is WordRole.DENIED

    def _kinds(self) -> Iterator[KindMention]:
        phrases, end = _phrases(), 0
        for position, text in enumerate(self.texts):
            for phrase, meaning in phrases.get(text, ()) if position >= end else ():
                if self.texts[position : position + len(phrase)] == phrase:
                    end = position + len(phrase)
                    if meaning:
                        yield KindMention(*meaning, position, end - 1)
                    break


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
            *head, tail = (word.text for word in words_of(phrase))
            meanings[(*head, tail)] = meaning
            meanings.setdefault((*head, tail + "s"), meaning)
    phrases: dict[str, list[tuple[tuple[str, ...], _Meaning]]] = {}
    for words in sorted(meanings, key=len, reverse=True):
        phrases.setdefault(words[0], []).append((words, meanings[words]))
    return phrases
