"""What a rule is given and what it gives back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True, slots=True)
class RespeltLine:
    """A respelt description. Offsets in its two texts agree."""

    text: str
    """Only numbers that may be counts are left."""
    dated: str
    """Dates are left as well."""
    stated: int
    original: str
    numbered: bool
    """Whether `text` had a digit or a word such as "both". Most rules need look no further."""


@dataclass(frozen=True, slots=True)
class CountAt:
    """A count at a place in a line's text."""

    units: int
    start: int
    end: int
    rule: str
    sure: bool = True
    also: frozenset[int] = frozenset()
    """Other counts that the same words could mean. The column may choose among them."""

    @classmethod
    def at(cls, match: re.Match[str], rule: str, units: int | None = None) -> Self:
        """Read a match. Unless given, the count is its last group that took part."""
        if units is None:
            value = match[match.lastindex or 0]
            units = int(value) if value.isdecimal() else _QUANTIFIERS[value.split()[0]]
        return cls(units, *match.span(), rule)

    def allows(self, units: int) -> bool:
        return units == self.units or units in self.also

    def overlaps(self, other: "CountAt") -> bool:
        return self.start < other.end and other.start < self.end

    def or_else(self, *units: int) -> Self:
        return replace(self, also=self.also.union(units))

    def doubted(self, when: object = True) -> Self:
        return replace(self, sure=False) if when else self

    def joined(self, other: "CountAt", units: int, rule: str) -> "CountAt":
        start, end = min(self.start, other.start), max(self.end, other.end)
        return CountAt(units, start, end, rule, self.sure and other.sure)

    def times(self, other: "CountAt | None", rule: str) -> "CountAt":
        if other is None:
            return self
        products = (a * b for a in (self.units, *self.also) for b in (other.units, *other.also))
        return self.joined(other, self.units * other.units, rule).or_else(*products)


_QUANTIFIERS = {"single": 1, "lone": 1, "sole": 1, "both": 2, "pair": 2, "couple": 2, "twice": 2}

NUMBERED = re.compile(rf"\d| (?:{'|'.join(_QUANTIFIERS)}) ")

Rule = Callable[[RespeltLine], CountAt | None]


def first(line: RespeltLine, *rules: Rule) -> CountAt | None:
    """Return the reading of the first rule that has one."""
    for rule in rules:
        if reading := rule(line):
            return reading
    return None


def find(
    pattern: re.Pattern[str], line: RespeltLine, rule: str, units: int | None = None
) -> CountAt | None:
    match = pattern.search(line.text)
    return CountAt.at(match, rule, units) if match else None
