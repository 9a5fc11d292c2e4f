"""The dates on a receipt. One that can be read in two ways keeps both readings."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from adapters.documents.decoding.rows import CELL_GAP, PrintedRow
from adapters.parsing.dates import MONTH_NAME, DateOrder, FoundDate, find_dates, without_dates
from adapters.receipts.parsing.labels import folded, has_words
from policy.claims.receipt import Printed

_NOT_OF_THE_SALE = re.compile(
    r"valid|expir|until|returns? (?:by|before)|exchange by|due date|due by|due on|\bdue:|pay by"
    r"|\b(?:due|by|before|ends)\W*$|previous|\blast\b|\bnext\b|terms"
    r"|effective|\bexp\b|\btill\b|\bas at\b|promo|redeem|\bsah\b|sebelum|hingga|tamat"
    r"|expected|estimated|since|birth|gultig|fallig|zahlbar|echeance|valable|vencim|scadenza|verval|geldig"
)
_OF_PAYMENT = re.compile(r"\bpaid|payment|settled|bezahlt|\bpaye|paiement|pagad|pagat|betaald")
_OF_THE_SALE = re.compile(
    r"\bdate\b|datum|fecha|\bdata\b|tarikh|issued|invoice|receipt|purchase|closed|rechnung|factur|fattura"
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
_OF_A_NUMBER = re.compile(r"(?:\b(?:lot|unit|tel|fax|ver|version)|^no)\W*(?:[a-z]-)?$|\bv$")
_DISH_AND_PRICE = re.compile(r"[a-z]+ +\d+[.,]\d\d")
_LIKE_A_DATE = re.compile(
    rf"\d ?{MONTH_NAME}|{MONTH_NAME}\.? ?\d|\d\w?/\w\w?/\w\w|\bdat(?:e|um) ?: *\d"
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
    matches = [each for each in find_dates(text) if not _is_lookalike(text, each)]
    end = 0
    for match in matches:
        is_end_of_range = end > 0 and _RANGE.fullmatch(text, end, match.start)
        cells = [each for each in text[end : match.start].split(CELL_GAP) if has_words(each)]
        label = cells[-1] if cells else _heading(folded(above), text, match.start)
        end = match.end
        if not (readings := _likeliest_first(match, month_first)):
            continue
        if is_end_of_range:
            yield _Role.END, readings
        elif any(_RANGE.fullmatch(text, end, x.start) for x in matches if x.start > end):
            yield _Role.START, readings
        else:
            roles = (role for role, words in _ROLES.items() if words.search(label))
            yield next(roles, _Role.UNNAMED), readings


def _is_lookalike(text: str, date: FoundDate) -> bool:
    """As in "Lot 2-1-10", or in "Lunch set 21.90", which is no day of September."""
    is_number = _OF_A_NUMBER.search(text[: date.start])
    return bool(is_number or _DISH_AND_PRICE.fullmatch(text, date.start, date.end))


def _heading(above: str, text: str, start: int) -> str:
    """The cell over a date, where the row above is of labels alone."""
    cells = above.split(CELL_GAP)
    if len(cells) != len(text.split(CELL_GAP)) or any(map(str.isdigit, above)):
        return ""
    cell = cells[text[:start].count(CELL_GAP)]
    # A column of postings is headed "Date" too, and a sentence may end on the row above.
    return "" if cell == "date" or len(cell.split()) > 3 else cell


def _likeliest_first(date: FoundDate, month_first: bool) -> list[dt.date]:
    is_american = month_first and date.separator != "."
    orders: list[DateOrder] = ["mdy", "dmy", "ymd"] if is_american else ["dmy", "mdy", "ymd"]
    return list(dict.fromkeys(date.readings[each] for each in orders if each in date.readings))
