"""Read how many units an expense covers from its description."""

import re
from dataclasses import dataclass

from adapters.readers.embedded.counts.tokens import Tokens

__all__ = ["GRAMMAR_VERSION", "Count", "count_units"]

GRAMMAR_VERSION = "1"


@dataclass(frozen=True, slots=True)
class Count:
    """A count, and the span of the description that it rests on."""

    units: int
    start: int
    end: int
    sure: bool
    rule: str


def count_units(description: str, unit: str | None, stated: int) -> Count | None:
    """Return the count that the description gives, or None if it gives none."""
    if unit is None:
        return None
    tokens = Tokens.of(description)
    match = re.search(rf" (\d+) {re.escape(unit)}s?(?= )", tokens.text)
    if match is None:
        return None
    return Count(int(match[1]), *tokens.source(*match.span()), sure=True, rule="number-noun")
