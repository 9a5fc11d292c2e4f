"""From what a workbook stores in a cell to what a person sees there."""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from adapters.formats.grids.cells import BadCell, Cell, ShownWithSign

_EXCEL_DIGITS = Context(prec=15, rounding=ROUND_HALF_UP, Emax=308, Emin=-308)
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
# Quoted and escaped literals, padding, colours, conditions and locales say nothing of the type.
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm', re.IGNORECASE)
_SIGN = re.compile(r'\[\$([^\]-]+)|"\s*([^"\s(-][^"]*)"|(?<![\[_*])([$£€¥₹])')
_BUILT_IN_DATES = frozenset(map(str, (*range(14, 18), 22, *range(27, 32), 36, *range(50, 59))))
_LONGEST_FORMAT = 255
# Excel takes 1900 for a leap year, so its days before March 1900 are not real ones.
_FIRST_TRUE_DAY = 61


class TextGatherer:
    """Joins a value or the runs of a string, leaving out formulas and pronunciation guides."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._wanted = self._in_guide = False

    def opened(self, tag: str) -> None:
        self._in_guide |= tag == "rPh"
        self._wanted = tag in ("v", "t") and not self._in_guide

    def closed(self, tag: str) -> None:
        self._in_guide &= tag != "rPh"
        self._wanted = False

    def add(self, text: str) -> None:
        if self._wanted:
            self._pieces.append(text)

    def take(self) -> str:
        text = "".join(self._pieces)
        self._pieces.clear()
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


@dataclass(frozen=True, slots=True, kw_only=True)
class Decoder:
    strings: list[str]
    formats: list[str]
    from_1904: bool

    def cell(self, stored: str, kind: str, style: int, *, is_formula: bool) -> Cell:
        if kind in ("str", "inlineStr"):
            return stored
        if not stored:
            return BadCell("a formula with no saved value") if is_formula else ""
        match kind:
            case "s":
                return self.strings[int(stored)]
            case "b":
                return stored.strip() in ("1", "true")
            case "e":
                return BadCell(f"the Excel error {stored:.20}")
            case "d":
                return stored if ":" in stored[:3] else dt.date.fromisoformat(stored[:10])
        return self._number(stored, self.formats[style] if style < len(self.formats) else "")

    def _number(self, stored: str, code: str) -> Cell:
        number = _EXCEL_DIGITS.create_decimal(stored.strip()).normalize(_EXCEL_DIGITS)
        if not number.is_finite():
            return BadCell("a value that is not a number")
        if _shows_a_date(code):
            return self._date(number)
        if number == number.to_integral_value():
            if code.startswith("000") and not code.strip("0"):
                return f"{int(number):0{len(code[:_LONGEST_FORMAT])}}"  # A code such as 00123.
            number = Decimal(int(number))
        if sign := _sign_shown(code):
            number = ShownWithSign(number)
            number.sign = sign
        return number

    def _date(self, serial: Decimal) -> Cell:
        epoch = dt.date(1904, 1, 1) if self.from_1904 else dt.date(1899, 12, 30)
        if _FIRST_TRUE_DAY <= serial <= (dt.date.max - epoch).days:
            return epoch + dt.timedelta(days=int(serial))
        return BadCell(f"the number {serial} formatted as a date")


@lru_cache(maxsize=256)
def _shows_a_date(code: str) -> bool:
    letters = set(_DECORATION.sub("", code[:_LONGEST_FORMAT]).lower())
    has_month = "m" in letters and not letters & {"h", "s", ":"}
    return code in _BUILT_IN_DATES or has_month or bool(letters & {"d", "y"})


@lru_cache(maxsize=256)
def _sign_shown(code: str) -> str:
    found = _SIGN.search(code[:_LONGEST_FORMAT].partition(";")[0])
    return "".join(filter(None, found.groups())) if found else ""
