"""A random sample of checked lines that an auditor can draw again with any SHA-256 tool."""

import hashlib
import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import comb
from operator import attrgetter

from policy.money import currency
from policy.results.result import LineResult, Result
from policy.results.verdicts import Clause, Verdict

CONFIDENCE = Fraction(95, 100)


class Outcome(StrEnum):
    PASSED = "passed"
    EXCEPTION = "exception"
    NOT_TESTED = "not tested"


@dataclass(frozen=True, slots=True)
class Drawn:
    key: str
    rank: str
    result: Result
    line: LineResult


@dataclass(slots=True)
class Tally:
    """Lines of one currency. An exception is a line that is not allowed; a finding is not one."""

    lines: int = 0
    value: Decimal = Decimal(0)
    refunds: Decimal = Decimal(0)
    exceptions: int = 0
    at_issue: Decimal = Decimal(0)

    def add(self, line: LineResult) -> None:
        self.lines += 1
        self.value += line.amount
        self.refunds += min(line.amount, Decimal(0))
        self.exceptions += line.verdict is not Verdict.ALLOWED
        self.at_issue += line.amount_at_issue


@dataclass(slots=True)
class Population:
    claims: int = 0
    by_currency: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    _hash_total: int = 0

    def add(self, result: Result) -> None:
        self.claims += 1
        for line in result.lines:
            self.by_currency[result.currency].add(line)
            amounts = f"{line.amount:f}", f"{line.amount_at_issue:f}"
            facts = result.claim_id, line.line, result.currency, *amounts, line.verdict
            self._hash_total += int(_sha256(*facts), 16)

    @property
    def lines(self) -> int:
        return sum(tally.lines for tally in self.by_currency.values())

    @property
    def exceptions(self) -> int:
        return sum(tally.exceptions for tally in self.by_currency.values())

    @property
    def digest(self) -> str:
        """A sum, so that it does not depend on the order of the lines."""
        return f"{self._hash_total % 2**256:064x}"


@dataclass(frozen=True, slots=True)
class Projection:
    currency: str
    population: Tally
    sample: Tally

    @property
    def error(self) -> Decimal | None:
        """The mean for a line, times the lines. A ratio of values would be upset by refunds."""
        if not self.sample.lines:
            return None
        scaled = self.sample.at_issue * self.population.lines / self.sample.lines
        return currency(self.currency).round(scaled)


@dataclass(frozen=True)
class Sample:
    seed: int
    size: int
    """As asked for. A smaller population is drawn whole."""
    drawn: Sequence[Drawn]
    population: Population

    @property
    def exceptions(self) -> int:
        return sum(each.line.verdict is not Verdict.ALLOWED for each in self.drawn)

    @cached_property
    def most_exceptions(self) -> int:
        return upper_limit(self.exceptions, len(self.drawn), self.population.lines)

    @property
    def projections(self) -> list[Projection]:
        whole: Mapping[str, Tally] = self.population.by_currency
        sampled = {code: Tally() for code in whole}
        for each in self.drawn:
            sampled[each.result.currency].add(each.line)
        return [Projection(code, whole[code], sampled[code]) for code in sorted(whole)]


def draw(results: Iterable[Result], *, size: int, seed: int) -> Sample:
    """Take the lines that rank first. Give each claim once; only those drawn are kept."""
    population = Population()

    def ranked() -> Iterator[Drawn]:
        for result in results:
            population.add(result)
            for line in result.lines:
                key = f"{seed}:{result.claim_id}:{line.line}"
                yield Drawn(key, _sha256(key), result, line)

    return Sample(seed, size, heapq.nsmallest(size, ranked(), attrgetter("rank")), population)


def outcome_of(line: LineResult, clause: Clause) -> Outcome:
    if clause is line.clause or clause in line.also_breaches:
        return Outcome.EXCEPTION
    # No rule is tried on a refund, and a line in conflict reports on no other.
    if clause in line.unchecked or line.amount <= 0 or line.verdict is Verdict.TERMS_CONFLICT:
        return Outcome.NOT_TESTED
    return Outcome.PASSED


def upper_limit(found: int, drawn: int, lines: int) -> int:
    """The most exceptions among `lines` that finding so few does not rule out at `CONFIDENCE`.

    It is the one-sided hypergeometric limit, in whole numbers so that no rounding can move it.
    """
    too_few = (1 - CONFIDENCE) * comb(lines, drawn)
    possible = range(found, lines - (drawn - found) + 1)
    plausible = bisect_left(
        possible, True, key=lambda held: _samples_with_at_most(found, drawn, held, lines) <= too_few
    )
    return possible[plausible - 1]


def _samples_with_at_most(found: int, drawn: int, exceptions: int, lines: int) -> int:
    allowed = lines - exceptions
    total, ways = 0, comb(exceptions, found) * comb(allowed, drawn - found)
    for count in range(found, -1, -1):
        total += ways
        # Each term follows from the last, which is far quicker than two more binomials.
        ways *= count * (allowed - drawn + count)
        ways //= (exceptions - count + 1) * (drawn - count + 1)
    return total


def _sha256(*parts: object) -> str:
    return hashlib.sha256(":".join(map(str, parts)).encode()).hexdigest()
