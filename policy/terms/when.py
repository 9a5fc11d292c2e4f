"""The conditions under which a row holds, and the facts that they turn on."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from policy.fields import Frozen, Name, OptionalDate, as_list
from policy.money import NonNegative
from policy.terms.places import country_code, place_of
from policy.text import folded, listed, normalise

Fact = Literal[
    "city",
    "state",
    "country",
    "grade",
    "matter",
    "flight_hours",
    "distance",
    "miles",
    "trip_days",
    "date",
]
Value = str | Decimal | dt.date
Facts = Mapping[Fact, Value | None]
"""About one line. One that is None or absent is not known."""

PLACE_FACTS: tuple[Fact, ...] = ("city", "state", "country")
_MOST_PLACES = 500
_ENDLESS = Decimal("Infinity")


@dataclass(frozen=True, slots=True)
class Interval:
    """Dates or numbers, with both ends inside."""

    low: Any
    high: Any

    def __contains__(self, value: object) -> bool:
        return bool(self.low <= value <= self.high)

    def __iter__(self) -> Iterator[Value]:
        """Its lowest value stands for them all."""
        yield self.low


Condition = Mapping[Fact, frozenset[str] | Interval]
"""Holds if each of its facts has one of the values given."""


def grade_key(grade: str) -> str:
    return normalise(grade).removesuffix("s")


def _is_a_country(name: str) -> str:
    if country_code(name) is None:
        raise ValueError(f"{name!r:.40} is not a country; write its name, or a code such as GB")
    return name


_Names = Annotated[tuple[Name, ...], BeforeValidator(as_list), Field(max_length=_MOST_PLACES)]
_Countries = Annotated[
    tuple[Annotated[Name, AfterValidator(_is_a_country)], ...], BeforeValidator(as_list)
]


class When(Frozen):
    """Holds if all its keys do. A list holds if any of its items does."""

    model_config = ConfigDict(serialize_by_alias=True)

    start: OptionalDate = Field(default=None, alias="from")
    until: OptionalDate = None
    city: _Names = ()
    state: _Names = ()
    country: _Countries = ()
    grade: _Names = ()
    matter: _Names = ()
    flight_hours_over: NonNegative | None = None
    flight_hours_at_least: NonNegative | None = None
    distance_over: NonNegative | None = Field(default=None, description="In miles from base.")
    distance_at_least: NonNegative | None = None
    miles_at_least: NonNegative | None = Field(default=None, description="Driven, on the line.")
    trip_days_over: NonNegative | None = Field(default=None, description="Both ends count.")

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.start and self.until and self.until < self.start:
            raise ValueError(f"until {self.until} is before from {self.start}")
        if (len(self.city) or 1) * (len(self.state) or 1) * (len(self.country) or 1) > _MOST_PLACES:
            raise ValueError(f"its cities, states and countries make over {_MOST_PLACES} places")
        return self

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """One for each place that it names. It holds if any of them does."""
        anywhere = dict(self._apart_from_place())
        if not (self.city or self.state or self.country):
            return (anywhere,)
        named = product(self.city or [None], self.state or [None], self.country or [None])
        places = dict.fromkeys(place_of(*each) for each in named)
        return tuple(
            anywhere
            | {
                fact: frozenset([part])
                for fact, part in zip(PLACE_FACTS, place, strict=True)
                if part
            }
            for place in places
        )

    def one_by_one(self) -> Iterator[Self]:
        """The same, once for each place and grade that it names."""
        stated = self.model_dump(exclude_defaults=True)
        keys = [key for key in (*PLACE_FACTS, "grade") if key in stated]
        for names in product(*(stated[key] for key in keys)):
            yield self.model_validate(stated | dict(zip(keys, names, strict=True)))

    def ending(self, until: dt.date) -> Self:
        return self.model_validate(self.model_dump() | {"until": until})

    def _apart_from_place(self) -> Iterator[tuple[Fact, frozenset[str] | Interval]]:
        if self.start or self.until:
            yield "date", Interval(self.start or dt.date.min, self.until or dt.date.max)
        if self.grade:
            yield "grade", frozenset(map(grade_key, self.grade))
        if self.matter:
            yield "matter", frozenset(map(folded, self.matter))
        bounds: dict[Fact, tuple[Decimal | None, Decimal | None]] = {
            "flight_hours": (self.flight_hours_over, self.flight_hours_at_least),
            "distance": (self.distance_over, self.distance_at_least),
            "miles": (None, self.miles_at_least),
            "trip_days": (self.trip_days_over, None),
        }
        for fact, (over, at_least) in bounds.items():
            if least := max(0 if over is None else over.next_plus(), at_least or 0):
                yield fact, Interval(least, _ENDLESS)

    def __str__(self) -> str:
        return self._in_words

    @cached_property
    def _in_words(self) -> str:
        """Such as "in London or New York, from 2026-04-01". Empty if it always holds."""
        places = [listed(each, "or") for each in (self.city, self.state, self.country) if each]
        over, at_least = self.flight_hours_over, self.flight_hours_at_least
        days = self.trip_days_over
        phrases = (
            places and f"in {', '.join(places)}",
            self.grade and f"for the grade {listed(self.grade, 'or')}",
            self.matter and f"on matter {listed(self.matter, 'or')}",
            over is not None and f"on a flight of over {over:f} hours",
            at_least is not None and f"on a flight of {at_least:f} hours or more",
            self.distance_over is not None and f"over {self.distance_over:f} miles from base",
            self.distance_at_least and f"{self.distance_at_least:f} miles or more from base",
            self.miles_at_least and f"for {self.miles_at_least:f} miles or more",
            days is not None and f"on a trip of over {days:f} day{'' if days == 1 else 's'}",
            self.start and f"from {self.start}",
            self.until and f"until {self.until}",
        )
        return ", ".join(each for each in phrases if isinstance(each, str))


ALWAYS = When()
OptionalWhen = Annotated[When, BeforeValidator(lambda value: {} if value is None else value)]
