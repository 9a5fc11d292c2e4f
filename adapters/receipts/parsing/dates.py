"""The dates on a receipt. One that can be read in two ways keeps both readings."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from babel.dates import get_month_names

from adapters.receipts.parsing.labels import folded, has_words
from adapters.receipts.rows import CELL_GAP, PrintedRow
from policy.claims.receipt import Printed

_MONTHS = {
    folded(name).rstrip("."): number
    for language in ("de", "fr", "es", "it", "nl", "en")
    for width in ("wide", "abbreviated")
    for number, name in get_month_names(width, locale=language).items()
} | {"mrz": 3, "fev": 2, "sept": 9, "0ct": 10, "0ctober": 10, "0kt": 10}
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
        # "Table 12 March 14, 2026" is not of 2014.
        rf"{_START}{_DAY}[-/. ]{{0,2}}(?:de |of )?{_MONTH}[-/, ]{{0,2}}(?:del? )?"
        rf"(?!\d\d(?:st|nd|rd|th)?,? ?20\d\d(?!\d)){_YEAR}",
        rf"{_MONTH}[-/ ]{{0,2}}{_DAY}(?:[-/,. ]{{1,3}}|(?=20\d\d)){_YEAR}",
        rf"{_START}(?P<year>20\d\d)[-/. ]{_MONTH}[-/ ]?{_DAY}{_END}",
        rf"{_MONTH} {_DAY} \d\d:\d\d(?::\d\d)? (?:[a-z]{{3,4}} )?(?P<year>20\d\d){_END}",
    )
]
_NOT_OF_THE_SALE = re.compile(
    r"valid|expir|until|returns? (?:by|before)|exchange by|due date|due by|due on|\bdue:|pay by"
    r"|\b(?:due|by|before|ends)\W*$|previous|\blast\b|\bnext\b|terms"
    r"|expected|estimated|since|birth|gultig|fallig|zahlbar|echeance|valable|vencim|scadenza|verval|geldig"
)
_OF_PAYMENT = re.compile(r"\bpaid|payment|settled|bezahlt|\bpaye|paiement|pagad|pagat|betaald")
_OF_THE_SALE = re.compile(
    r"\bdate\b|datum|fecha|\bdata\b|issued|invoice|receipt|purchase|closed|rechnung|factur|fattura"
)
_OF_AN_END = re.compile(
    r"depart|check(?:ed)?.?out|\bout\b|exit|\bend\b|drop.?off|returned|abreise|ausfahrt|\bende\b"
    r"|sortie|\bfin\b|salida|partenza|uscita|vertrek|uitrij|uitcheck"
)
_OF_A_START = re.compile(
    r"arriv|check(?:ed)?.?in|\bin\W*$|ent(?:ry|ered|ree|rada|rata)|\bstart|\bfrom\b|pick.?up|anreise"
    r"|ankunft|einfahrt|beginn|debut|llegada|ingresso|aankomst|inrij|incheck"
)
_OF_ANOTHER_DAY = re.compile(
    r"travel|flight|journey|outward|outbound|deliver|deposit|advance"
    r"|reise(?:tag|datum)|hinfahrt|liefer|voyage|livraison|viaje|viaggio"
)
_RANGE = re.compile(r"[\d: ]*(?:-|to|until|bis|au|al?|hasta|tot|t/m) *")
_LIKE_A_DATE = re.compile(
    rf"\d ?{_MONTH}|(?<![a-z])(?:{'|'.join(_MONTHS)})\.? ?\d|\d\w?/\w\w?/\w\w|\bdat(?:e|um) ?: *\d"
)


class _Role(IntEnum):
    """What a date is of, the likeliest day of the sale first."""

    PAYMENT = auto()
    SALE = auto()
    UNNAMED = auto()
    END = auto()
    ANOTHER_DAY = auto()
    START = auto()
    DEADLINE = auto()


_ROLES = {
    _Role.DEADLINE: _NOT_OF_THE_SALE,
    _Role.ANOTHER_DAY: _OF_ANOTHER_DAY,
    _Role.END: _OF_AN_END,
    _Role.START: _OF_A_START,
    _Role.PAYMENT: _OF_PAYMENT,
    _Role.SALE: _OF_THE_SALE,
}


class _Dated(NamedTuple):
    row: PrintedRow
    role: _Role
    readings: list[dt.date]
    position: int


def without_dates(text: str) -> str:
    for form in _FORMS:
        text = form.sub("  ", text)
    return text


def read_dates(
    rows: Sequence[PrintedRow], *, month_first: bool
) -> tuple[Printed[dt.date] | None, tuple[dt.date, ...]]:
    """The likeliest day of the sale, and every other day that it may be."""
    dates = (
        (row, *each)
        for above, row in pairwise([PrintedRow(""), *rows])
        for each in _dates_in(row.text, above.text, month_first)
    )
    found = [_Dated(*each, position) for position, each in enumerate(dates)]
    if all(each.role is _Role.DEADLINE for each in found):
        return None, ()
    best = _likeliest(found)
    if best.role <= _Role.UNNAMED:
        found = [each for each in found if each.role is not _Role.DEADLINE]
    elif any(map(_has_unread_date, rows)):
        return None, ()  # That may be the day of the sale.
    alike = [each for each in found if each.readings == best.readings]
    if len(alike) == 1 and best.row.in_doubt:
        return None, ()
    others = {day for each in found for day in each.readings} - {best.readings[0]}
    printed = Printed[dt.date](value=best.readings[0], page=best.row.page, text=best.row.text[:200])
    return printed, tuple(sorted(others))


def _likeliest(found: Sequence[_Dated]) -> _Dated:
    """A stay is paid for at its end, whatever days its charges were posted on."""
    roles = {each.role for each in found}
    is_stay = {_Role.START, _Role.END} <= roles
    if is_stay and min(roles) is _Role.UNNAMED:
        return [each for each in found if each.role is _Role.END][-1]
    return min(found, key=lambda x: (x.role, -x.position if x.role >= _Role.END else x.position))


def _has_unread_date(row: PrintedRow) -> bool:
    return bool(_LIKE_A_DATE.search(without_dates(folded(row.text))))


def _dates_in(printed: str, above: str, month_first: bool) -> Iterator[tuple[_Role, list[dt.date]]]:
    text = folded(printed)
    matches = sorted((m for form in _FORMS for m in form.finditer(text)), key=re.Match.start)
    end = 0
    for match in matches:
        if match.start() < end:
            continue
        is_end_of_range = end > 0 and _RANGE.fullmatch(text, end, match.start())
        cells = [each for each in text[end : match.start()].split(CELL_GAP) if has_words(each)]
        label = cells[-1] if cells else _heading(folded(above), text, match.start())
        end = match.end()
        if not (readings := list(_readings(match, month_first))):
            continue
        if is_end_of_range:
            yield _Role.END, readings
        elif any(_RANGE.fullmatch(text, end, x.start()) for x in matches if x.start() > end):
            yield _Role.START, readings
        else:
            roles = (role for role, words in _ROLES.items() if words.search(label))
            yield next(roles, _Role.UNNAMED), readings


def _heading(above: str, text: str, start: int) -> str:
    """The cell over a date, where the row above is of labels alone."""
    cells = above.split(CELL_GAP)
    if len(cells) != len(text.split(CELL_GAP)) or any(map(str.isdigit, above)):
        return ""
    cell = cells[text[:start].count(CELL_GAP)]
    # A column of postings is headed "Date" too, and a sentence may end on the row above.
    return "" if cell == "date" or len(cell.split()) > 3 else cell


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
