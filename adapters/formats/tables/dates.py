"""Dates as spreadsheets show them: "02/03/2026", "2 March 2026", "2026-03-02 09:15", 46083."""

import datetime as dt
import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal

from babel import Locale

from adapters.formats.grids import Cell
from adapters.formats.tables.cells import read_text
from policy.errors import CheckError, ErrorCode

DateOrder = Literal["dmy", "mdy", "ymd"]
_Readings = dict[DateOrder, dt.date]

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_LANGUAGES = ("nl", "pt", "it", "es", "fr", "de", "en")
_LONGEST = 60
_MONTHS_A_YEAR = 12
_EXCEL_EPOCH = dt.date(1899, 12, 30)
_SERIALS = range(32_874, 73_051)  # 1990 to 2099. Any other number is not taken for a date.
_YEARS = range(1900, 2200)
_FIRST_SHORT_YEAR = 1970
_UNLIKELY_SPAN = dt.timedelta(days=5 * 365)
_LIKELY_SPAN = dt.timedelta(days=365)
_TIME = re.compile(
    r"(?:t|,? (?:at )?)[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?"
    r"(?: ?[ap]\.?m\.?)?(?: ?(?:z|[a-z]{2,3}t|utc))?(?: ?[-+][0-9]{2}(?::?[0-9]{2})?)?$"
)
_ORDINAL = re.compile(r"(?<=[0-9])(?:st|nd|rd|th|er)\b|\b(?:of|de)\b")
_TOKEN = re.compile(r"[0-9]+|[^-–/., '0-9]+")
_SERIAL = re.compile(r"([0-9]{5})(?:[.,][0-9]+)?")
_COMPACT = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})")


def date_order_of(column: Iterable[tuple[str, Cell]]) -> DateOrder:
    """Decide from every (place, cell) of a column, or raise an error that names the option."""
    dates: dict[str, _Readings] = {}
    converted = set()
    seen = set()
    for place, cell in column:
        if isinstance(cell, dt.date):
            converted.add(cell)
        elif isinstance(cell, str) and cell not in seen:
            seen.add(cell)
            if readings := _readings(read_text(cell)):
                dates[f"{cell!r} ({place})"] = readings
    orders = [order for order in _ORDERS if all(order in each for each in dates.values())]
    if not orders:
        raise _undecided(_contradiction(dates), _ORDERS)
    if _is_half_converted(converted, dates.values()):
        doubt = (
            f"{next(iter(dates))} is text, but every day up to the 12th is a date cell, so Excel"
            " may have swapped their day and month; correct them, or keep them as they are"
        )
        raise CheckError(ErrorCode.MALFORMED, f"{doubt} with --date-order {orders[0]}")
    orders = _without_scattered_years(orders, list(dates.values()))
    for shown, readings in dates.items():
        if len(days := sorted({readings[order] for order in orders})) > 1:
            raise _undecided(f"{shown} may be {' or '.join(map(str, days))}", orders)
    return orders[0]


def read_date(cell: Cell, order: DateOrder) -> dt.date:
    if isinstance(cell, dt.date):
        return dt.date(cell.year, cell.month, cell.day)
    text = read_text(cell)
    if not (readings := _readings(text)):
        raise ValueError(f"{text!r:.40} is not a day in the calendar, such as 2026-03-31")
    if order not in readings:
        raise ValueError(f"{text!r} is not a date in the order {order}")
    return readings[order]


def looks_like_a_date(cell: Cell) -> bool:
    if isinstance(cell, str | Decimal):
        return bool(_readings(read_text(cell)))
    return isinstance(cell, dt.date)


def _is_half_converted(converted: set[dt.date], texts: Collection[_Readings]) -> bool:
    """Opened under the other date order, a file keeps as text just the days after the 12th."""
    return (
        any(day.day != day.month for day in converted)
        and all(day.day <= _MONTHS_A_YEAR for day in converted)
        and bool(texts)
        and all(("dmy" in each) != ("mdy" in each) for each in texts)
    )


def _without_scattered_years(orders: list[DateOrder], dates: list[_Readings]) -> list[DateOrder]:
    """13/03/26 and 28/03/26 are days of one March, not one day of 2013 and one of 2028."""
    spans = {}
    for order in orders:
        days = [each[order] for each in dates]
        spans[order] = max(days) - min(days) if days else dt.timedelta()
    if min(spans.values()) > _LIKELY_SPAN:
        return orders
    return [order for order in orders if spans[order] < _UNLIKELY_SPAN]


def _contradiction(dates: dict[str, _Readings]) -> str:
    misfits = (next(shown for shown in dates if order not in dates[shown]) for order in _ORDERS)
    return f"no one order of day, month and year fits {' and '.join(dict.fromkeys(misfits))}"


def _undecided(doubt: str, orders: Iterable[DateOrder]) -> CheckError:
    options = " or ".join(f"--date-order {order}" for order in orders)
    return CheckError(ErrorCode.MALFORMED, f"{doubt}; say which with {options}")


@lru_cache(maxsize=4096)
def _readings(text: str) -> _Readings:
    """The day that the text names in each order that fits it."""
    if len(text) > _LONGEST:
        return {}
    text = _TIME.sub("", text.casefold())
    if (serial := _SERIAL.fullmatch(text)) and int(serial[1]) in _SERIALS:
        return dict.fromkeys(_ORDERS, _EXCEL_EPOCH + dt.timedelta(days=int(serial[1])))
    compact = _COMPACT.fullmatch(text)
    parts = list(compact.groups()) if compact else _TOKEN.findall(_ORDINAL.sub(" ", text))
    if len(parts) == 4 and parts[0] in _weekdays():
        del parts[0]
    if len(parts) != 3:
        return {}
    readings = {order: day for order in _ORDERS if (day := _in_order(parts, order))}
    if len(parts[0]) == 4 or any(part in _months() for part in parts):
        # These spell out their own order. "15-Mar-26" is Excel's, and has the day first.
        return dict.fromkeys(_ORDERS, next(iter(readings.values()))) if readings else {}
    return readings


def _in_order(parts: list[str], order: DateOrder) -> dt.date | None:
    day, month, year = (parts[order.index(letter)] for letter in "dmy")
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        number = int(year)
        if len(year) == 2:
            number = _FIRST_SHORT_YEAR + (number - _FIRST_SHORT_YEAR) % 100
        date = dt.date(number, _months().get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return date if date.year in _YEARS else None


@cache
def _months() -> dict[str, int]:
    return {"sept": 9, "mrz": 3, "mär": 3} | {
        name.casefold().rstrip("."): number
        for language in _LANGUAGES
        for width in ("abbreviated", "wide")
        for number, name in Locale(language).months["format"][width].items()
    }


@cache
def _weekdays() -> set[str]:
    return {
        name.casefold().rstrip(".")
        for language in _LANGUAGES
        for width in ("abbreviated", "wide")
        for name in Locale(language).days["format"][width].values()
    }
