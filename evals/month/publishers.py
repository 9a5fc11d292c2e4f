"""Invented per diem rates, exchange rates and card statements, in their publishers' layouts."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from decimal import Decimal
from random import Random

from evals.month.claims import DAY

SPRING = dt.date(2026, 3, 16)
GOOD_FRIDAY, EASTER_MONDAY = dt.date(2026, 4, 3), dt.date(2026, 4, 6)
_FIRST_RATES = {"USD": "1.1700", "JPY": "181.50", "GBP": "0.87000", "CAD": "1.6100"}


@dataclass(frozen=True, slots=True)
class MadeUpPlace:
    city: str
    state: str
    meals: int
    winter_lodging: int
    spring_lodging: int
    destination: str | None = None
    """As the GSA lists it. None for a place that has the standard rate."""

    @property
    def stated(self) -> dict[str, str]:
        return {"city": self.city, "state": self.state}

    def lodging(self, night: dt.date) -> int:
        return self.spring_lodging if night >= SPRING else self.winter_lodging


BOSTON = MadeUpPlace("Boston", "MA", 92, 204, 286, "Boston / Cambridge")
PHOENIX = MadeUpPlace("Scottsdale", "AZ", 86, 231, 163, "Phoenix / Scottsdale")
PORTLAND = MadeUpPlace("Portland", "OR", 80, 158, 158, "Portland")
PORTLAND_MAINE = MadeUpPlace("Portland", "ME", 74, 131, 131, "Portland")
UNLISTED = MadeUpPlace("Ottumwa", "IA", 68, 112, 112)
LISTED = (BOSTON, PHOENIX, PORTLAND, PORTLAND_MAINE)
PLACES = (*LISTED, UNLISTED)


@dataclass(frozen=True, slots=True)
class Transaction:
    id: str
    cardholder: str
    day: dt.date
    merchant: str
    amount: Decimal
    currency: str = "USD"


class MadeUpExchangeRates:
    """Units for a euro on each business day, as a random walk."""

    def __init__(self, random: Random) -> None:
        self.by_day: dict[dt.date, dict[str, Decimal]] = {}
        rates = {code: Decimal(rate) for code, rate in _FIRST_RATES.items()}
        for day in (dt.date(2026, 2, 2) + n * DAY for n in range(75)):
            if day.weekday() < 5 and day not in (GOOD_FRIDAY, EASTER_MONDAY):
                self.by_day[day] = rates = {
                    code: (rate * random.randint(9_950, 10_050) / 10_000).quantize(rate)
                    for code, rate in rates.items()
                }

    def in_dollars(self, amount: Decimal, currency: str, day: dt.date) -> Decimal:
        """Not rounded."""
        rates = self.by_day[max(each for each in self.by_day if each <= day)]
        return amount * rates["USD"] / (1 if currency == "EUR" else rates[currency])


def ecb_file(rates: MadeUpExchangeRates) -> bytes:
    newest_first = sorted(rates.by_day.items(), reverse=True)
    rows = ([day, *each.values(), "N/A", ""] for day, each in newest_first)
    return _csv([["Date", *_FIRST_RATES, "RUB", ""], *rows])


def gsa_file() -> bytes:
    headings = "ID,STATE,DESTINATION,COUNTY/LOCATION DEFINED,SEASON BEGIN,SEASON END"
    standard = "Standard CONUS rate applies to all counties not specifically listed."
    rows: list[Sequence[object]] = [
        ["FY2026 Per Diem Rates - Effective October 1, 2025", *[""] * 7],
        [*headings.split(","), "FY26 Lodging Rate", "FY26 M&IE"],
        ["", "", standard, "", "", "", f"$ {UNLISTED.winter_lodging}", f"$ {UNLISTED.meals}"],
    ]
    for number, place in enumerate(LISTED, start=1):
        seasons = [
            ("October 1", "October 31", place.spring_lodging),
            ("November 1", "March 15", place.winter_lodging),
            ("March 16", "September 30", place.spring_lodging),
        ]
        if place.winter_lodging == place.spring_lodging:
            seasons = [("", "", place.winter_lodging)]
        where = [number, place.state, place.destination, f"City limits of {place.city}"]
        rows += ([*where, *days, f"$ {rate}", f"$ {place.meals}"] for *days, rate in seasons)
    return _csv(rows)


def statement_file(transactions: Iterable[Transaction]) -> bytes:
    headings = ("Transaction ID", "Cardholder", "Date", "Merchant", "Amount", "Currency")
    return _csv([headings, *map(astuple, sorted(transactions, key=lambda each: each.day))])


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
