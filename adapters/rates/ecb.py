"""The European Central Bank's euro reference rates, from its history file or its one-day file."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from functools import cache, partial

import holidays
from babel import numbers

from adapters.formats.grids import Cell, Row
from adapters.formats.limits import Limits
from adapters.formats.source import InputFile
from adapters.formats.tables.cells import read_text
from adapters.formats.tables.values import read_amount
from adapters.parsing.amounts import DecimalMark
from adapters.rates.table import Columns, RateTable, tables_in
from policy.results.result import ExchangeRate
from policy.rules.reference import NoRateError

_PerEuro = dict[str, Decimal | None]
"""None where the ECB wrote N/A."""

_EURO = "EUR"
_SATURDAY = 5
# A claim is converted at the rounded rate, so the rate in its result reproduces its amounts.
_TEN_DIGITS = Context(prec=10)
_NO_RATE = frozenset({"", "-", "N/A", "NA", "#N/A"})
_AS_PUBLISHED = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})?")
# Each row has some thirty numbers, and the full history has 7,000 rows.
_ROWS_THAT_SHOW_THE_MARK = 50
_HEADINGS = "Date and currency codes, as in the ECB's eurofxref-hist.csv"


class EcbRates:
    def __init__(self, files: Iterable[InputFile], limits: Limits) -> None:
        self._days: dict[dt.date, _PerEuro] = {}
        first_seen: dict[dt.date, str] = {}
        for table in tables_in(files, _columns_in, _HEADINGS, limits):
            for row, day, rates in _rows(table):
                known = self._days.setdefault(day, {})
                place = first_seen.setdefault(day, table.place(row))
                for code, rate in rates.items():
                    if known.setdefault(code, rate) != rate:
                        stated = f"{code} on {day} is {rate or 'N/A'}"
                        raise table.error(row, f"{stated}, but {known[code] or 'N/A'} in {place}")
        self._first = min(self._days, default=dt.date.max)
        self._last = max(self._days, default=dt.date.min)

    def rate(self, from_currency: str, to_currency: str, day: dt.date) -> ExchangeRate:
        published = self._business_day(day)
        rate = _TEN_DIGITS.divide(
            self._per_euro(to_currency, published), self._per_euro(from_currency, published)
        )
        return ExchangeRate(
            from_currency=from_currency,
            to_currency=to_currency,
            date=day,
            rate=Decimal(f"{rate.normalize():f}"),
            rate_date=published,
        )

    def latest_worth(self) -> dict[str, Decimal]:
        """In euros, on the last day of the files."""
        per_euro = self._days.get(self._last, {}) | {_EURO: Decimal(1)}
        return {code: 1 / rate for code, rate in per_euro.items() if rate}

    def _business_day(self, day: dt.date) -> dt.date:
        """Step back over days with no publication, but never over one that the files lack."""
        if not self._days:
            raise NoRateError("the ECB files hold no rates")
        if day < self._first:
            raise NoRateError(f"the ECB rates begin on {self._first}, after {day}")
        while day not in self._days and _is_closed(day):
            day -= dt.timedelta(days=1)
        if day > self._last:
            raise NoRateError(f"the ECB rates end on {self._last}, before {day}")
        if day not in self._days:
            raise NoRateError(f"the ECB files have no row for {day}, a business day")
        return day

    def _per_euro(self, code: str, day: dt.date) -> Decimal:
        if code == _EURO:
            return Decimal(1)
        if code not in self._days[day]:
            raise NoRateError(f"the ECB rates for {day} do not list {code}")
        if (rate := self._days[day][code]) is None:
            raise NoRateError(f"the ECB published no rate for {code} on {day}")
        return rate


def _is_closed(day: dt.date) -> bool:
    return day.weekday() >= _SATURDAY or day in _target_holidays(day.year)


@cache
def _target_holidays(year: int) -> frozenset[dt.date]:
    return frozenset(holidays.financial_holidays("XECB", years=year))


def _columns_in(headings: Sequence[str]) -> Columns | None:
    codes = {each.upper(): index for index, each in enumerate(headings)}
    rates = {code: index for code, index in codes.items() if numbers.is_currency(code)}
    return {"date": headings.index("date"), **rates} if rates and "date" in headings else None


def _rows(table: RateTable) -> Iterator[tuple[Row, dt.date, _PerEuro]]:
    codes = [column for column in table.columns if column != "date"]
    last_column = max(table.columns.values())
    read_date = table.date_reader("date")
    read_rate = partial(_rate, table.decimal_mark(*codes, most_rows=_ROWS_THAT_SHOW_THE_MARK))
    for row in table.rows:
        day = table.read(row, "date", read_date)
        if len(row.cells) <= last_column:
            raise table.error(row, "the row has fewer cells than the header; is the file whole?")
        rates = {code: table.read(row, code, read_rate) for code in codes}
        if rates.get(_EURO, 1) != 1:
            raise table.error(row, "EUR is not 1, so these are not rates for one euro")
        yield row, day, rates


def _rate(mark: DecimalMark, cell: Cell) -> Decimal | None:
    text = cell.strip() if isinstance(cell, str) else read_text(cell)
    if text.upper() in _NO_RATE:
        return None
    is_plain = mark == "." and _AS_PUBLISHED.fullmatch(text)
    rate = Decimal(text) if is_plain else read_amount(cell, mark).number
    if rate <= 0:
        raise ValueError(f"{text!r} is not a rate above zero")
    return rate
