"""From the number that a workbook stores in a cell to what a person sees there."""

import datetime as dt
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from adapters.formats.grids.cells import BadCell, Cell, ShownWithSign

_EXCEL_DIGITS = Context(prec=15, rounding=ROUND_HALF_UP, Emax=308, Emin=-308)
# Quoted and escaped literals, padding, colours, conditions and locales say nothing of the type.
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm', re.IGNORECASE)
_SIGN = re.compile(r'\[\$([^\]-]+)|"\s*([^"\s(-][^"]*)"|(?<![\[_*])([$£€¥₹])')
_BUILT_IN_DATES = frozenset(map(str, (*range(14, 18), 22, *range(27, 32), 36, *range(50, 59))))
_LONGEST_FORMAT = 255
# Excel takes 1900 for a leap year, so its days before March 1900 are not real ones.
_FIRST_TRUE_DAY = 61


def as_shown(stored: float, code: str, epoch: dt.date) -> Cell:
    """`code` is the cell's number format, or its id where it is a built-in one."""
    number = _EXCEL_DIGITS.create_decimal(str(stored)).normalize(_EXCEL_DIGITS)
    if not number.is_finite():
        return BadCell("a value that is not a number")
    if _shows_a_date(code):
        if _FIRST_TRUE_DAY <= number <= (dt.date.max - epoch).days:
            return epoch + dt.timedelta(days=int(number))
        return BadCell(f"the number {number} formatted as a date")
    if number == number.to_integral_value():
        if code.startswith("000") and not code.strip("0"):
            return f"{int(number):0{len(code[:_LONGEST_FORMAT])}}"  # A code such as 00123.
        number = Decimal(int(number))
    return with_sign(number, sign_shown(code))


def with_sign(cell: Cell, sign: str) -> Cell:
    if sign and isinstance(cell, Decimal):
        cell = ShownWithSign(cell)
        cell.sign = sign
    return cell


@lru_cache(maxsize=256)
def _shows_a_date(code: str) -> bool:
    """openpyxl's own test takes a time of day or a duration, such as h:mm, for a date."""
    letters = set(_DECORATION.sub("", code[:_LONGEST_FORMAT]).lower())
    has_month = "m" in letters and not letters & {"h", "s", ":"}
    return code in _BUILT_IN_DATES or has_month or bool(letters & {"d", "y"})


@lru_cache(maxsize=256)
def sign_shown(code: str) -> str:
    found = _SIGN.search(code[:_LONGEST_FORMAT].partition(";")[0])
    return "".join(filter(None, found.groups())) if found else ""
