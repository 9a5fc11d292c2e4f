"""The dates on a receipt. One that can be read in two ways keeps both readings."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from babel.dates import get_month_names

from adapters.receipts.parsing.labels import folded
from adapters.receipts.rows import Row
from policy.receipt import Printed

_MONTHS = {
    folded(name).rstrip("."): number
    for language in ("de", "fr", "es", "it", "nl", "en")
    for width in ("wide", "abbreviated")
    for number, name in get_month_names(width, locale=language).items()
} | {"mrz": 3, "fev": 2}
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})(?![a-z])\.?"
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
        rf"{_START}{_DAY}[-/. ]{{0,2}}(?:de |of )?{_MONTH}[-/, ]{{0,2}}(?:del? )?{_YEAR}",
        rf"{_MONTH}[-/ ]{{0,2}}{_DAY}(?:[-/,. ]{{1,3}}|(?=20\d\d)){_YEAR}",
    )
]
_NOT_OF_THE_SALE = re.compile(
    r"valid|expir|until|returns? (?:by|before)|exchange by|due date|due by|due on|\bdue:|pay by"
    r"|expected|estimated|since|birth|gultig|fallig|zahlbar|echeance|valable|vencim|scadenza|verval|geldig"
)
_OF_THE_SALE = re.compile(r"\bdate\b|datum|fecha|\bdata\b|issued|paid|invoice|receipt")
_OF_A_STAY = re.compile(
    r"arriv|depart|check.?(?:in|out)|travel|flight|anreise|abreise|llegada|salida|partenza"
    r"|aankomst|vertrek|entry|exit|pick.?up|drop.?off"
)


class _Dated(NamedTuple):
    row: Row
    label: str
    readings: list[dt.date]
    position: int


def without_dates(text: str) -> str:
    for form in _FORMS:
        text = form.sub("  ", text)
    return text


def read_dates(
    rows: Sequence[Row], *, month_first: bool
) -> tuple[Printed[dt.date] | None, tuple[dt.date, ...]]:
    """The likeliest day of the sale, and every other day that it may be."""
    dates = ((row, *each) for row in rows for each in _dates_in(row.text, month_first))
    found = [_Dated(*each, position) for position, each in enumerate(dates)]
    if not found:
        return None, ()
    best = min(found, key=_rank)
    alike = [each for each in found if each.readings == best.readings]
    if len(alike) == 1 and best.row.in_doubt:
        return None, ()
    others = {day for each in found for day in each.readings} - {best.readings[0]}
    printed = Printed[dt.date](value=best.readings[0], page=best.row.page, text=best.row.text[:200])
    return printed, tuple(sorted(others))


def _rank(dated: _Dated) -> tuple[int, int]:
    if _OF_A_STAY.search(dated.label):
        return 2, -dated.position  # A stay is paid for at its end.
    return 0 if _OF_THE_SALE.search(dated.label) else 1, dated.position


def _dates_in(printed: str, month_first: bool) -> Iterator[tuple[str, list[dt.date]]]:
    text = folded(printed)
    matches = sorted((m for form in _FORMS for m in form.finditer(text)), key=re.Match.start)
    end = 0
    for match in matches:
        if match.start() < end:
            continue
        label, end = text[end : match.start()], match.end()
        readings = list(_readings(match, month_first))
        if readings and not _NOT_OF_THE_SALE.search(label):
            yield label, readings


def _readings(match: re.Match[str], month_first: bool) -> Iterator[dt.date]:
    year, day = int(match["year"]), int(match["day"])
    month = _MONTHS.get(match["month"]) or int(match["month"])
    orders = [(year, month, day)]
    if mark := match.groupdict().get("mark"):
        orders.insert(0 if month_first and mark != "." else 1, (year, day, month))
        if len(match["year"]) == len(match["day"]) == 2:
            orders.append((day, month, year))
    for year, month, day in orders:
        with suppress(ValueError):
            yield dt.date(2000 + year % 100, month, day)
