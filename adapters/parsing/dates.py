"""Dates as people write them: "02/03/2026", "2 March 2026", "2026-03-02 09:15".

`parse_date` reads a text that is one date. `find_dates` finds them among other words. Neither
chooses between day first and month first: each gives every reading.
"""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from babel.dates import get_day_names, get_month_names

DateOrder = Literal["dmy", "mdy", "ymd"]
DateReadings = dict[DateOrder, dt.date]
"""The day that a text names in each order that fits it."""

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")

_LONGEST = 60
_YEARS = range(1900, 2200)
_FIRST_SHORT_YEAR = 1970
_LANGUAGES = ("nl", "it", "es", "fr", "de", "en")


def _month_names(*languages: str) -> dict[str, int]:
    return {
        spelling.casefold().rstrip("."): number
        for language in languages
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
        for spelling in (name, re.sub(r"[^\w.]", "", unicodedata.normalize("NFD", name)))
    }


# OCR reads an O as a zero.
_OTHER_SPELLINGS = {"fev": 2, "mrz": 3, "mär": 3, "sept": 9, "0ct": 10, "0ctober": 10, "0kt": 10}
_MONTHS_IN_TEXT = _month_names(*_LANGUAGES) | _OTHER_SPELLINGS
# Portuguese is not looked for among other words: its October is "out".
_MONTHS = _month_names("pt") | _MONTHS_IN_TEXT
_WEEKDAYS = {
    name.casefold().rstrip(".")
    for language in ("pt", *_LANGUAGES)
    for width in ("abbreviated", "wide")
    for name in get_day_names(width, locale=language).values()
}
MONTH_NAME = rf"(?<![a-z])(?:{'|'.join(sorted(_MONTHS_IN_TEXT, key=len, reverse=True))})(?![a-z])"

_TIME = re.compile(
    r"(?:t|,? (?:at )?)[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?"
    r"(?: ?[ap]\.?m\.?)?(?: ?(?:z|[a-z]{2,3}t|utc))?(?: ?[-+][0-9]{2}(?::?[0-9]{2})?)?$"
)
_ORDINAL = re.compile(r"(?<=[0-9])(?:st|nd|rd|th|er)\b|\b(?:of|de)\b")
_TOKEN = re.compile(r"[0-9]+|[^-–/., '0-9]+")
_COMPACT = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})")

_MONTH = rf"(?P<month>{MONTH_NAME})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
# OCR may lose the space between a date and its time.
_END = r"(?:(?=\d\d:\d\d)|(?![\d:]|[.,/]\d))"
_YEAR = rf"'?(?P<year>20\d\d|\d\d){_END}"
_START = r"(?<!\d)(?<!\d[.,/])"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_START}(?P<year>20\d\d) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?){_END}",
        rf"{_START}(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}",
        # "Table 12 March 14, 2026" is not of 2014.
        rf"{_START}{_DAY}[-/. ]{{0,2}}(?:de |of )?{_MONTH}[-/, ]{{0,2}}(?:del? )?"
        rf"(?!\d\d(?:st|nd|rd|th)?,? ?20\d\d(?!\d)){_YEAR}",
        rf"{_MONTH}[-/ ]{{0,2}}{_DAY}(?:[-/,. ]{{1,3}}|(?=20\d\d)){_YEAR}",
        rf"{_START}(?P<year>20\d\d)[-/. ]{_MONTH}[-/ ]?{_DAY}{_END}",
        rf"{_MONTH} {_DAY} \d\d:\d\d(?::\d\d)? (?:[a-z]{{3,4}} )?(?P<year>20\d\d){_END}",
    )
]


class FoundDate(NamedTuple):
    start: int
    end: int
    readings: DateReadings
    """Empty for a day that is in no calendar."""
    separator: str
    """What stands between its figures, where their order is open."""


@lru_cache(maxsize=4096)
def parse_date(text: str) -> DateReadings:
    if len(text) > _LONGEST:
        return {}
    text = _TIME.sub("", text.casefold())
    compact = _COMPACT.fullmatch(text)
    parts = list(compact.groups()) if compact else _TOKEN.findall(_ORDINAL.sub(" ", text))
    if len(parts) == 4 and parts[0] in _WEEKDAYS:
        del parts[0]
    return _readings(parts, ORDERS) if len(parts) == 3 else {}


def find_dates(text: str) -> Iterator[FoundDate]:
    """From left to right. Of two that overlap, the first."""
    end = 0
    for found in sorted((x for form in _FORMS for x in form.finditer(text)), key=re.Match.start):
        if found.start() >= end:
            end, mark = found.end(), found.groupdict().get("mark") or ""
            parts = [found["day"], found["month"].casefold(), found["year"]]
            yield FoundDate(found.start(), end, _readings(parts, ORDERS if mark else ["dmy"]), mark)


def without_dates(text: str) -> str:
    for form in _FORMS:
        text = form.sub("  ", text)
    return text


def _readings(parts: list[str], orders: Sequence[DateOrder]) -> DateReadings:
    readings = {order: day for order in orders if (day := _in_order(parts, order))}
    if len(orders) == 1 or len(parts[0]) == 4 or any(part in _MONTHS for part in parts):
        # These spell out their own order. "15-Mar-26" is Excel's, and has the day first.
        return dict.fromkeys(ORDERS, next(iter(readings.values()))) if readings else {}
    return readings


def _in_order(parts: list[str], order: DateOrder) -> dt.date | None:
    day, month, year = (parts[order.index(letter)] for letter in "dmy")
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        number = int(year)
        if len(year) == 2:
            number = _FIRST_SHORT_YEAR + (number - _FIRST_SHORT_YEAR) % 100
        date = dt.date(number, _MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return date if date.year in _YEARS else None
