"""The few words that a reading rests on."""

from collections.abc import Sequence
from typing import NamedTuple

from adapters.readers.embedded.features import Cue

_LONGEST_QUOTE = 48
_ENOUGH = 0.8
"""The share of the best span's support that a shorter span must keep to be preferred."""
_MOST_CUES = 24


class Span(NamedTuple):
    start: int
    end: int

    def joined(self, other: "Span | None") -> "Span":
        return Span(min(self.start, other.start), max(self.end, other.end)) if other else self

    def quote(self, description: str) -> str:
        return description[self.start : self.end]


def strongest_span(cues: Sequence[Cue], support: Sequence[float]) -> Span | None:
    """The shortest span that holds most of the support, or None if no cue gives any."""
    totals: dict[Span, float] = {}
    for cue, amount in zip(cues, support, strict=True):
        span = Span(cue.start, cue.end)
        totals[span] = totals.get(span, 0) + amount
    helpful = [span for span in totals if totals[span] > 0]
    helpful = sorted(helpful, key=totals.__getitem__, reverse=True)[:_MOST_CUES]
    if not helpful:
        return None
    joins = (helpful[0].joined(span) for span in helpful)
    edges = {span for span in joins if span.end - span.start <= _LONGEST_QUOTE} | {helpful[0]}
    held = {
        outer: sum(totals[s] for s in helpful if outer.start <= s.start and s.end <= outer.end)
        for outer in edges
    }
    enough = _ENOUGH * max(held.values())
    return min((s for s in held if held[s] >= enough), key=lambda s: (s.end - s.start, s.start))


def opening_span(cues: Sequence[Cue]) -> Span:
    """As many of the first words as fit in a quote."""
    start = cues[0].start
    ends = (cue.end for cue in cues if cue.end - start <= _LONGEST_QUOTE)
    return Span(start, max(ends, default=cues[0].end))
