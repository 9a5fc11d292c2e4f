"""The US General Services Administration's per diem rates, by fiscal year, place and season."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from adapters.formats.grids import Cell, Row
from adapters.formats.limits import Limits
from adapters.formats.source import InputFile
from adapters.formats.tables.cells import read_text
from adapters.formats.tables.values import looks_like_a_date, read_amount, read_date
from adapters.parsing.amounts import DecimalMark
from adapters.rates.places import Destination, Places, continental_state, state_code
from adapters.rates.table import Columns, RateTable, columns_named, tables_in
from policy.errors import CheckError, ErrorCode
from policy.rules.reference import NoRateError, PerDiem

_Day = tuple[int, int]
"""Months since October, and the day of the month. These sort in a fiscal year's order."""

_OCTOBER = 10
_FIRST_DAY, _LAST_DAY = (0, 1), (11, 30)
_FEBRUARY_28, _FEBRUARY_29 = (4, 28), (4, 29)
_A_LEAP_YEAR = 2000
_FISCAL_YEAR = re.compile(r"\b(?:FY|fiscal year)[ -]?(?:20)?([0-9]{2})(?![0-9])", re.IGNORECASE)
_YEAR_PREFIX = re.compile(r"^fy-?[0-9]+-")
_NEEDED = {
    "state": "state",
    "destination": "destination",
    "season begin": "season-begin season-start",
    "season end": "season-end",
    "lodging": "lodging-rate lodging",
    "M&IE": "m-ie m-ie-rate mie",
}
_OPTIONAL = {"county": "county-location-defined county", "effective date": "effective-date"}
_HEADINGS = "State, Destination, Season Begin, Season End, Lodging Rate and M&IE"


class _Season(NamedTuple):
    first: _Day
    last: _Day
    rate: PerDiem
    place: str


@dataclass
class _Year:
    places: Places = field(default_factory=Places)
    seasons: dict[Destination | None, list[_Season]] = field(default_factory=dict)
    """Those under None are the standard rate."""

    def add(self, destination: Destination | None, new: _Season) -> None:
        seasons = self.seasons.setdefault(destination, [])
        for old in seasons:
            if old.first <= new.last and new.first <= old.last and old.rate != new.rate:
                message = (
                    f"lodging and M&IE are {new.rate.lodging} and {new.rate.meals}, but "
                    f"{old.rate.lodging} and {old.rate.meals} for the same days in {old.place}"
                )
                raise CheckError(ErrorCode.MALFORMED, message, path=new.place)
        seasons.append(new)


class GsaRates:
    def __init__(self, files: Iterable[InputFile], limits: Limits) -> None:
        self._years: dict[int, _Year] = defaultdict(_Year)
        for table in tables_in(files, _columns_in, _HEADINGS, limits):
            read_dollars = partial(_dollars, table.decimal_mark("lodging", "M&IE"))
            for row in table.rows:
                year = self._years[_year_of(table, row)]
                if destination := _destination(table, row):
                    year.places.add(destination, table.read(row, "county", read_text))
                rate = PerDiem(
                    f"{destination.name}, {destination.state}" if destination else None,
                    lodging=table.read(row, "lodging", read_dollars),
                    meals=table.read(row, "M&IE", read_dollars),
                )
                for first, last in _spans(table, row):
                    year.add(destination, _Season(first, last, rate, table.place(row)))

    def rate(self, city: str, state: str, day: dt.date) -> PerDiem:
        code, number = continental_state(state), _fiscal_year(day)
        if (year := self._years.get(number)) is None:
            raise NoRateError(f"no GSA rates are loaded for fiscal year {number}")
        destination = year.places.find(city, code)
        for season in year.seasons.get(destination, ()):
            if season.first <= _in_fiscal_order(day) <= season.last:
                return season.rate
        wanted = f"rate for {destination.name}" if destination else "standard rate"
        raise NoRateError(f"the GSA files have no {wanted} on {day}")


def _fiscal_year(day: dt.date) -> int:
    return day.year + (day.month >= _OCTOBER)


def _in_fiscal_order(day: dt.date) -> _Day:
    return (day.month - _OCTOBER) % 12, day.day


def _columns_in(headings: Sequence[str]) -> Columns | None:
    columns = columns_named([_YEAR_PREFIX.sub("", each) for each in headings], _NEEDED | _OPTIONAL)
    return columns if columns.keys() >= _NEEDED.keys() else None


def _year_of(table: RateTable, row: Row) -> int:
    if "effective date" in table.columns:
        return table.read(row, "effective date", _year_beginning)
    years = set(_FISCAL_YEAR.findall(table.heading))
    if len(years) != 1:
        message = "neither an Effective Date column nor the header gives one fiscal year, as FY26"
        raise CheckError(ErrorCode.MALFORMED, message, path=table.name)
    return 2000 + int(years.pop())


def _year_beginning(cell: Cell) -> int:
    """Only one order of day and month makes a date 1 October, so none is ambiguous."""
    for order in ("mdy", "dmy", "ymd"):
        with suppress(ValueError):
            if _in_fiscal_order(day := read_date(cell, order)) == _FIRST_DAY:
                return _fiscal_year(day)
    raise ValueError(f"{read_text(cell)!r:.40} is not 1 October, when a fiscal year begins")


def _destination(table: RateTable, row: Row) -> Destination | None:
    state, name = (table.read(row, column, read_text) for column in ("state", "destination"))
    if not state and name.casefold().startswith("standard"):
        return None
    if not (code := state_code(state)):
        raise table.error(row, f"state: {state!r:.40} is not a US state")
    if not name:
        raise table.error(row, "the row has no destination")
    return Destination(code, name)


def _spans(table: RateTable, row: Row) -> Iterator[tuple[_Day, _Day]]:
    first, last = (table.read(row, column, _day) for column in ("season begin", "season end"))
    if (first is None) != (last is None):
        raise table.error(row, "a season needs both its first day and its last")
    first, last = first or _FIRST_DAY, last or _LAST_DAY
    if last == _FEBRUARY_28:
        last = _FEBRUARY_29
    yield from [(first, last)] if first <= last else [(first, _LAST_DAY), (_FIRST_DAY, last)]


def _day(cell: Cell) -> _Day | None:
    """The GSA writes "October 1", and a spreadsheet makes that a date in some year."""
    if not (text := read_text(cell)):
        return None
    dated = cell if looks_like_a_date(cell) else f"{text} {_A_LEAP_YEAR}"
    try:
        return _in_fiscal_order(read_date(dated, "mdy"))
    except ValueError:
        raise ValueError(f"{text!r:.40} is not a day such as October 1") from None


def _dollars(mark: DecimalMark, cell: Cell) -> Decimal:
    amount, currencies = read_amount(cell, mark)
    if amount <= 0 or (currencies and "USD" not in currencies):
        raise ValueError(f"{read_text(cell)!r} is not a rate in US dollars")
    return amount
