"""The few words that a reading rests on."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from adapters.readers.embedded.model import Cue

_LONGEST_QUOTE = 48
_ENOUGH = 0.8
"""The share of the best span's support that a shorter span must keep to be preferred."""
_MOST_CUES = 24
_FUNCTION_WORD = (
    "(?:a|about|after|an|and|are|as|at|be|because|been|before|between|but|by|during|for|from|had"
    "|has|have|her|his|i|in|into|is|it|its|my|near|of|on|or|our|per|re|so|than|that|the|their"
    "|then|this|to|via|w|was|we|were|which|while|who|with)"
)
_OPENING = re.compile(rf"(?:s\s+|{_FUNCTION_WORD}(?:[,;:/]?\s\W*|$))*", re.IGNORECASE)
"""Includes the "s" left over from a possessive."""
_CLOSING = re.compile(rf"[,;:.–-]?\s+\(?{_FUNCTION_WORD}$", re.IGNORECASE)


class Span(NamedTuple):
    start: int
    end: int

    def joined(self, other: "Span | None") -> "Span":
        return Span(min(self.start, other.start), max(self.end, other.end)) if other else self

    def trimmed(self, description: str) -> "Span | None":
        """Without function words at either end, or None if it holds nothing else."""
        opening = _OPENING.match(description, self.start, self.end)
        start, end = opening.end() if opening else self.start, self.end
        while closing := _CLOSING.search(description, start, end):
            end = closing.start()
        return Span(start, end) if start < end else None

    def quote(self, description: str) -> str:
        start, end = self.trimmed(description) or self
        return description[start:end]


def strongest_span(description: str, cues: Sequence[Cue], support: Sequence[float]) -> Span | None:
    """The shortest span that holds most of the support, or None if no cue gives any."""
    totals: dict[tuple[int, int], float] = {}
    for (_, _, start, end), amount in zip(cues, support, strict=True):
        totals[start, end] = totals.get((start, end), 0) + amount
    helpful = [
        (start, end, total)
        for (start, end), total in totals.items()
        if total > 0 and _says_something(description[start:end])
    ]
    helpful = sorted(helpful, key=itemgetter(2), reverse=True)[:_MOST_CUES]
    if not helpful:
        return None
    first, last, _ = helpful[0]
    joins = {(min(first, start), max(last, end)) for start, end, _ in helpful}
    edges = {(start, end) for start, end in joins if end - start <= _LONGEST_QUOTE}
    held = {
        Span(left, right): sum([x for start, end, x in helpful if left <= start and end <= right])
        for left, right in edges | {(first, last)}
    }
    enough = _ENOUGH * max(held.values())
    return min((s for s in held if held[s] >= enough), key=lambda s: (s.end - s.start, s.start))


@lru_cache(maxsize=4096)
def _says_something(words: str) -> bool:
    return Span(0, len(words)).trimmed(words) is not None
