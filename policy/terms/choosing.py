"""The one way that a row is chosen: the first whose `when` holds.

A fact that is not known is neither yes nor no, so there may be several rows that could be first.
Sets of conditions are kept as the bits of an integer, the first row's lowest, which makes choosing
among hundreds of rows as quick as among nine.
"""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Generic, Protocol, TypeVar, get_args

from policy.dates import days_from
from policy.terms.when import PLACE_FACTS, Condition, Fact, Facts, Interval, Value, When

_REMEMBERED = 4096
_FACTS: tuple[Fact, ...] = get_args(Fact)


class Conditional(Protocol):
    @property
    def when(self) -> When: ...


Row = TypeVar("Row", bound=Conditional)


@dataclass(frozen=True, slots=True)
class RowChoice(Generic[Row]):
    """The rows that would hold, were the unknown facts one way."""

    rows: tuple[Row | None, ...]
    """One for each period of the days asked about; None where no row holds."""
    turns_on: tuple[Fact, ...] = ()
    """The unknown facts that those rows name."""

    @property
    def row(self) -> Row | None:
        return self.rows[0]


@dataclass(frozen=True, slots=True)
class RowChoices(Generic[Row]):
    known: RowChoice[Row]
    """The first rows that are known to hold."""
    others: Sequence[RowChoice[Row]]
    """What could hold instead."""
    periods: Sequence[int]
    """For each day, the number of its period."""


Shortlist = Callable[[list[RowChoice[Row]]], list[RowChoice[Row]]]


class Chooser(Generic[Row]):
    def __init__(self, rows: Sequence[Row], shortlist: Shortlist[Row] = list) -> None:
        """`shortlist` may drop the choices that could tell its caller nothing more."""
        self._shortlist = shortlist
        self._rows = [row for row in rows for _ in row.when.conditions]
        self._conditions = [each for row in rows for each in row.when.conditions]
        self._all = (1 << len(self._rows)) - 1
        named = {fact for each in self._conditions for fact in each}
        self.facts: Sequence[Fact] = [fact for fact in _FACTS if fact in named]
        """Those that some row turns on."""
        self._naming = {fact: self._where(fact, lambda _: True) for fact in self.facts}
        self._first: RowChoice[Row] = RowChoice(tuple(self._rows[:1]) or (None,))

    @cached_property
    def _allowing(self) -> Callable[[Fact, Value], int]:
        return lru_cache(_REMEMBERED)(self._find_allowing)

    @cached_property
    def _choices(self) -> Callable[[tuple[int, ...], tuple[Fact, ...]], list[RowChoice[Row]]]:
        return lru_cache(_REMEMBERED)(self._find_choices)

    def choose(self, facts: Facts, days: Sequence[dt.date]) -> RowChoices[Row]:
        """A period is all those of the days on which the same rows are in force."""
        if not self.facts:
            return RowChoices(self._first, (), [0] * len(days))
        could_hold, unknown = self._all, []
        for fact in self._naming:
            if (value := facts.get(fact)) is not None:
                could_hold &= self._allowing(fact, value)
            elif fact != "date":
                unknown.append(fact)
        if "date" not in self._naming:
            known, *others = self._choices((could_hold,), tuple(unknown))
            return RowChoices(known, others, [0] * len(days))
        in_force = [could_hold & self._allowing("date", day) for day in days]
        periods = tuple(dict.fromkeys(in_force))
        known, *others = self._choices(periods, tuple(unknown))
        return RowChoices(known, others, [periods.index(bits) for bits in in_force])

    def unreachable(self) -> list[Row]:
        """The rows that, whenever they hold, come after another that does."""
        reached = {id(self._rows[n]) for n in range(len(self._rows)) if self._can_be_first(n)}
        return list({id(row): row for row in self._rows if id(row) not in reached}.values())

    def _where(self, fact: Fact, test: Callable[[frozenset[str] | Interval], bool]) -> int:
        found = enumerate(self._conditions)
        return sum(1 << n for n, each in found if fact in each and test(each[fact]))

    def _find_allowing(self, fact: Fact, value: Value) -> int:
        indifferent = self._all & ~self._naming.get(fact, 0)
        return indifferent | self._where(fact, lambda allowed: value in allowed)

    def _find_choices(
        self, periods: tuple[int, ...], unknown: tuple[Fact, ...]
    ) -> list[RowChoice[Row]]:
        found: dict[tuple[int, ...], RowChoice[Row]] = {}
        for firsts in self._firsts(periods, unknown):
            rows = tuple(self._rows[bit.bit_length() - 1] if bit else None for bit in firsts)
            turns_on = (f for f in unknown if any(bit & self._naming[f] for bit in firsts))
            found.setdefault(tuple(map(id, rows)), RowChoice(rows, tuple(turns_on)))
        known, *others = found.values()
        return [known, *self._shortlist(others)]

    def _firsts(self, periods: Sequence[int], unknown: Sequence[Fact]) -> Iterator[list[int]]:
        """Each period's first condition, for every value that the unknown facts could have."""
        undecided = 0
        for fact in unknown:
            undecided |= self._naming[fact]
        firsts = [_lowest(bits & ~undecided) for bits in periods]
        rivals = 0
        for bits, first in zip(periods, firsts, strict=True):
            rivals |= bits & (first - 1)
        if not rivals:
            yield firsts
            return
        fact = next(each for each in unknown if rivals & self._naming[each])
        named_by_none = [bits & ~self._naming[fact] for bits in periods]
        yield from self._firsts(named_by_none, [each for each in unknown if each != fact])
        for supposed in self._values_named(fact, rivals, unknown):
            allowing = self._allowing_all(supposed)
            still_unknown = [each for each in unknown if each not in supposed]
            yield from self._firsts([bits & allowing for bits in periods], still_unknown)

    def _values_named(
        self, fact: Fact, among: int, unknown: Sequence[Fact]
    ) -> Iterator[dict[Fact, Value]]:
        """A city comes with its state and its country."""
        together = PLACE_FACTS if fact in PLACE_FACTS else (fact,)
        named: dict[tuple[tuple[Fact, Value], ...], None] = {}
        among &= self._naming[fact]
        while bit := _lowest(among):
            among ^= bit
            condition = self._conditions[bit.bit_length() - 1]
            facts = [each for each in together if each in condition and each in unknown]
            for values in product(*(sorted(condition[each]) for each in facts)):
                named[tuple(zip(facts, values, strict=True))] = None
        return map(dict, named)

    def _allowing_all(self, facts: dict[Fact, Value]) -> int:
        bits = self._all
        for fact, value in facts.items():
            bits &= self._allowing(fact, value)
        return bits

    def _can_be_first(self, position: int) -> bool:
        """Try the lines that meet the condition and as few others as they can."""
        condition, earlier = self._conditions[position], (1 << position) - 1
        for fact, bits in self._naming.items():
            if fact not in condition and fact != "date":
                earlier &= ~bits
        tried = {fact: list(allowed) for fact, allowed in condition.items()}
        return any(
            not earlier & self._allowing_all(dict(zip(tried, values, strict=True)) | {"date": day})
            for day in self._days_to_try(position)
            for values in product(*tried.values())
        )

    def _days_to_try(self, position: int) -> Iterator[dt.date]:
        """Its first day, and each on which an earlier row has just ended."""
        own = _period(self._conditions[position])
        yield own.low
        for earlier in self._conditions[:position]:
            yield from (day for day in days_from(_period(earlier).high, 1, 1) if day in own)


def _period(condition: Condition) -> Interval:
    period = condition.get("date")
    return period if isinstance(period, Interval) else Interval(dt.date.min, dt.date.max)


def _lowest(bits: int) -> int:
    return bits & -bits
