"""A line under one reading, and the rows of the terms that it is held to."""

import datetime as dt
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import wraps
from typing import Any, TypeVar, get_args

from policy.claims.claim import Line, Suppliable
from policy.claims.details import Trip
from policy.dates import days_from
from policy.distances import KM_IN_A_MILE
from policy.quoted import DetailName
from policy.rules.tables import OutsideTables
from policy.terms.choosing import RowChoice, RowChoices
from policy.terms.engagement import Engagement
from policy.terms.places import place_of
from policy.terms.rows import Measure, ScheduleRow, SharedLimits
from policy.terms.when import PLACE_FACTS, Fact, Facts, Value, grade_key
from policy.text import folded

T = TypeVar("T")

_set = object.__setattr__
_PLACE = frozenset(PLACE_FACTS)
_FOR_A_TABLE: tuple[Fact, ...] = tuple(fact for fact in get_args(Fact) if fact != "miles")
_LONGEST_STAY = 366
"""A longer one is held to the cap of its first night."""


@dataclass(frozen=True, slots=True)
class Expense:
    """Everything that a rule may look at."""

    line: Line
    category: str | None
    """The finest that is known."""
    units: int
    terms: Engagement
    not_supplied: Collection[Suppliable] = ()
    grade: str | None = None
    details: Mapping[DetailName, str] = field(default_factory=dict)
    """Read from the description. The line's own columns come first."""
    tables: OutsideTables | None = None
    trip: Trip | None = None
    supposed: RowChoice[ScheduleRow] | None = None
    """Rows to hold it to, in place of those that are known to hold."""
    days: Sequence[dt.date] = field(init=False)
    """Each night of a stay, counting from the line's date. Otherwise just that date."""
    choices: RowChoices[ScheduleRow] = field(init=False)
    chosen: RowChoice[ScheduleRow] = field(init=False)
    row: ScheduleRow | None = field(init=False)
    """For a stay, that of its first night."""
    worked_out: dict[object, Any] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        chooser, days = self.terms.chooser(self.category), self._days()
        choices = chooser.choose(self.facts(chooser.facts) if chooser.facts else {}, days)
        _set(self, "days", days)
        _set(self, "choices", choices)
        self._hold_to(self.supposed or choices.known)

    def _hold_to(self, chosen: RowChoice[ScheduleRow]) -> None:
        _set(self, "chosen", chosen)
        _set(self, "row", chosen.row)
        _set(self, "worked_out", {})

    def supposing(self, choice: RowChoice[ScheduleRow]) -> "Expense":
        """Its facts are the same, so its rows need not be chosen again."""
        other = object.__new__(Expense)
        for name in _FIELDS:
            _set(other, name, getattr(self, name))
        _set(other, "supposed", choice)
        other._hold_to(choice)
        return other

    def _days(self) -> list[dt.date]:
        if not 1 < self.units <= _LONGEST_STAY:
            return [self.line.date]
        named = self.terms.categories.get(self.terms.as_named(self.category) or "")
        is_stay = named and named.unit == "night"
        nights = days_from(self.line.date, 0, self.units - 1) if is_stay else []
        return nights if len(nights) == self.units else [self.line.date]

    @property
    def city(self) -> str | None:
        return self.line.city or self.details.get("city")

    def facts(self, wanted: Collection[Fact] = _FOR_A_TABLE) -> Facts:
        """The gazetteer is opened only for terms that name a place."""
        facts = {fact: _FINDERS[fact](self) for fact in wanted if fact in _FINDERS}
        if not _PLACE.isdisjoint(wanted):
            place = place_of(self.city, self.line.state, self.line.country)
            facts.update(zip(PLACE_FACTS, place, strict=True))
        return facts

    def _matter(self) -> str | None:
        matters = self.terms.all_matters
        matter = self.line.matter or (matters[0] if len(matters) == 1 else None)
        return matter and folded(matter)

    def _distance(self) -> Decimal | None:
        """A stay goes nowhere, so its `miles` can only be how far away it is."""
        line = self.line
        return line.miles if line.distance is None and self.category == "hotel" else line.distance

    def _trip_days(self) -> Decimal | None:
        if self.line.trip_days is None and self.trip:
            return Decimal((self.trip.end - self.trip.start).days + 1)
        return self.line.trip_days

    def _miles(self) -> Decimal | None:
        """A bare quantity is in kilometres where the category's rate is."""
        named = self.terms.categories.get(self.terms.as_named(self.category) or "")
        if self.line.miles is None and named and named.unit == "km":
            km = self.quantity("km")
            return km and _converted(km, "km", "mile")
        return self.quantity("mile")

    def quantity(self, measure: Measure) -> Decimal | None:
        """Units of 1 say nothing of a distance or of pages, since 1 is their default."""
        if measure != "page" and self.line.miles is not None:
            return _converted(self.line.miles, "mile", measure)
        if self.line.quantity is not None:
            return self.line.quantity
        for name, read_in in _QUANTITIES_READ.items():
            if name in self.details and (read_in == "page") == (measure == "page"):
                return _converted(Decimal(self.details[name]), read_in, measure)
        return None if self.units == 1 else Decimal(self.units)

    def limits(self, keys: frozenset[str]) -> SharedLimits:
        """The row if it states any of these keys, and otherwise the engagement."""
        return self.row if self.row and self.row.states(keys) else self.terms

    def lacks(self, field: Suppliable) -> bool:
        """Whether the source has no such field, as opposed to an empty one."""
        return field in self.not_supplied and not getattr(self.line, field)


def once(work: Callable[[Expense], T]) -> Callable[[Expense], T]:
    """Remember the answer for as long as the expense lasts."""

    @wraps(work)
    def remembered(expense: Expense) -> T:
        if work not in expense.worked_out:
            expense.worked_out[work] = work(expense)
        answer: T = expense.worked_out[work]
        return answer

    return remembered


_FIELDS = tuple(each.name for each in fields(Expense))
_FINDERS: dict[Fact, Callable[[Expense], Value | None]] = {
    "grade": lambda expense: expense.grade and grade_key(expense.grade),
    "matter": Expense._matter,
    "flight_hours": lambda expense: expense.line.flight_hours,
    "distance": Expense._distance,
    "trip_days": Expense._trip_days,
    "miles": Expense._miles,
}
_QUANTITIES_READ: dict[DetailName, Measure] = {"miles": "mile", "km": "km", "pages": "page"}


def _converted(quantity: Decimal, stated: Measure, wanted: Measure) -> Decimal:
    if stated == wanted:
        return quantity
    return quantity * KM_IN_A_MILE if wanted == "km" else quantity / KM_IN_A_MILE
