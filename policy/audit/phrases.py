"""Finding listed names in free text, as whole words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from policy.text import normalise

# Single letters stay apart, or every Italian "S.p.A." would be a spa.
_OPTIONAL_BREAK = re.compile(r"(?<=\w\w)-(?=\w\w)")


class Match(NamedTuple):
    phrase: str
    """As it was listed."""
    words_after: list[str]


class Phrases:
    """Finds "minibar" in "MINI-BAR 2", but not "spa" in "Spar".

    The longest phrase wins, so one under `unless` hides those inside it: "ginger ale" hides "ale".
    """

    def __init__(
        self, listed: Iterable[str], *, unless: Iterable[str] = (), plurals: bool = True
    ) -> None:
        self._plurals = plurals
        self._by_key: dict[str, str | None] = {self._key(_words(each)): None for each in unless}
        self._by_key |= {self._key(_words(each)): each for each in listed}
        self._longest = max(map(len, self._by_key), default=0)

    def first_in(self, text: str) -> str | None:
        return next((match.phrase for match in self.matches(text)), None)

    def matches(self, text: str) -> Iterator[Match]:
        words = _words(text)
        while words:
            length, phrase = self._opening(words)
            words = words[length:]
            if phrase:
                yield Match(phrase, words)

    def _opening(self, words: list[str]) -> tuple[int, str | None]:
        """How many words the longest phrase at the start takes, and the phrase if it is wanted."""
        longest: tuple[int, str | None] = (1, None)
        for length in range(1, len(words) + 1):
            key = self._key(words[:length])
            if len(key) > self._longest:
                break
            if key in self._by_key:
                longest = (length, self._by_key[key])
        return longest

    def _key(self, words: list[str]) -> str:
        key = _OPTIONAL_BREAK.sub("", "-".join(words))
        return key.removesuffix("s") if self._plurals else key


def _words(text: str) -> list[str]:
    return normalise(re.sub(r"[&+]", " and ", text)).split("-")
