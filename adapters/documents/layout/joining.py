"""Join printed lines into text, mending the words that a line's end broke."""

import re
from collections.abc import Iterable, Sequence

from adapters.documents.blocks import Imprint, tidy
from adapters.documents.layout.lines import PageLine

_WORD = re.compile(r"[^\W\d_]+")
_PREFIXES = frozenset({"co", "non", "self", "mid", "of", "out", "first", "third", "half", "well"})


class LineJoiner:
    def __init__(self, lines: Iterable[PageLine]) -> None:
        """The document's own words tell "reim-bursed" from "first-class"."""
        inner = " ".join(
            word.text for line in lines for word in line.words[1:] if not word.is_broken
        )
        self._words = set(_WORD.findall(inner.lower()))

    def joined(self, lines: Sequence[PageLine]) -> tuple[str, tuple[Imprint, ...]]:
        text, places, is_broken = "", [], False
        for number, line in enumerate(lines):
            for word in line.words:
                letters = tidy(word.text)
                if is_broken:
                    text += self._hyphen(text[-40:].rpartition(" ")[2], letters)
                elif text and letters:
                    text += " "
                start = len(text)
                has_hyphen = word is line.words[-1] and bool(re.search(r"\w-$", letters))
                is_last = word is lines[-1].words[-1]
                is_broken = word.is_broken or (has_hyphen and not is_last)
                text += letters.removesuffix("-") if is_broken else letters
                places.append(Imprint(start, len(text), line.page, number, word.box))
        return text, tuple(places)

    def _hyphen(self, before: str, after: str) -> str:
        second = _WORD.match(after)
        if not before.isalpha() or not second or not after[0].islower():
            return "-"
        first = before.lower()
        if first + second[0] in self._words:
            return ""
        is_compound = first in _PREFIXES or first in self._words
        return "-" if is_compound else ""
