"""Amounts as spreadsheets show them: "1.234,50 €", "($12.00)", "40.00 CR"."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from babel import Locale, numbers

from adapters.formats.grids import Cell
from adapters.formats.grids.cells import ShownWithSign
from adapters.formats.tables.cells import read_text
from policy.errors import CheckError, ErrorCode

DecimalMark = Literal[".", ","]

_LONGEST = 60
_AS_EXCEL_SHOWS = Context(prec=15)
_MOST_WHOLE_DIGITS = 15
_PLAIN_FORMS = str.maketrans("−–\u2010\u2011’", "----'")
_AROUND_DIGITS = re.compile(r"([^0-9]*?)([.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?:[.,]-{0,2})?([^0-9]*)")
_THOUSANDS_MARKS: dict[DecimalMark, str] = {".": ",", ",": "."}
_NUMBERS = {
    mark: re.compile(
        rf"""(?P<whole> [0-9]*
                      | [1-9][0-9]{{0,2}} (?P<gap>[{other}' ]) [0-9]{{3}} (?:(?P=gap)[0-9]{{3}})*
                      | [1-9][0-9]? (?:[{other}][0-9]{{2}})+ [{other}][0-9]{{3}} )  # lakhs
             (?: [{mark}] (?P<fraction>[0-9]+) )?""",
        re.VERBOSE,
    )
    for mark, other in _THOUSANDS_MARKS.items()
}
_SCIENTIFIC = re.compile(r"-?[0-9]([.,])[0-9]+[eE][-+]?[0-9]{1,2}")
_DEBIT_OR_CREDIT = re.compile(r"(?<![a-z])(cr|dr)\.?(?![a-z])", re.IGNORECASE)
_SIGNS = {"": False, "+": False, "dr": False, "-": True, "()": True, "cr": True}
_SHARED_SYMBOLS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"),
    "¥": ("JPY", "CNY"),
}
_OTHER_SYMBOLS = {"US$": "USD", "C$": "CAD", "AU$": "AUD", "S$": "SGD", "ZŁ": "PLN", "FR.": "CHF"}

Currencies = tuple[str, ...]
"""The codes that a sign can stand for, likeliest first. Empty where there is no sign."""


class WrittenAmount(NamedTuple):
    number: Decimal
    currencies: Currencies = ()


class _Written(NamedTuple):
    by_mark: dict[DecimalMark, Decimal]
    currencies: Currencies


def decimal_mark_of(column: Iterable[tuple[str, Cell]]) -> DecimalMark:
    """Decide from every (place, cell) of a column, or raise an error that names the option."""
    proofs: dict[DecimalMark, str] = {}
    doubt = None
    for place, cell in column:
        if not isinstance(cell, str) or not (written := _parse(read_text(cell))):
            continue
        if len(written.by_mark) == 1:
            proofs.setdefault(next(iter(written.by_mark)), f"{cell!r} ({place})")
        elif written.by_mark["."] != written.by_mark[","]:
            doubt = doubt or f"{cell!r} ({place}) may have thousands or decimals"
    if len(proofs) == 1:
        return next(iter(proofs))
    if proofs:
        doubt = f"{proofs['.']} has a decimal point, but {proofs[',']} has a decimal comma"
    if doubt:
        message = f"{doubt}; say which with --decimal-mark . or --decimal-mark ,"
        raise CheckError(ErrorCode.MALFORMED, message)
    return "."


def read_amount(cell: Cell, mark: DecimalMark) -> WrittenAmount:
    if isinstance(cell, Decimal):
        sign = cell.sign if isinstance(cell, ShownWithSign) else ""
        return WrittenAmount(_without_float_noise(Decimal(cell)), currencies_of(sign))
    text = read_text(cell)
    if not (written := _parse(text)):
        raise ValueError(f"{text!r:.40} is not an amount such as 1234{mark}50")
    if mark not in written.by_mark:
        raise ValueError(f"{text!r} is not an amount with {mark!r} as its decimal mark")
    return WrittenAmount(_without_float_noise(written.by_mark[mark]), written.currencies)


def looks_like_an_amount(cell: Cell) -> bool:
    return isinstance(cell, Decimal) or (isinstance(cell, str) and bool(_parse(read_text(cell))))


def currencies_of(sign: str) -> Currencies:
    """What a code, a symbol or both ("$ CAD") can mean; empty if that is no currency."""
    sign = sign.replace(" ", "").upper()
    if alone := _signs().get(sign):
        return alone
    for code, symbol in ((sign[:3], sign[3:]), (sign[-3:], sign[:-3])):
        if code in _signs().get(symbol, ()):
            return (code,)
    return ()


@lru_cache(maxsize=4096)
def _parse(text: str) -> _Written | None:
    if len(text) > _LONGEST:
        return None
    if scientific := _SCIENTIFIC.fullmatch(text):
        return _in_full(text, "," if scientific[1] == "," else ".")
    # A leading apostrophe is how a spreadsheet is told to keep a number as text.
    found = _AROUND_DIGITS.fullmatch(text.translate(_PLAIN_FORMS).removeprefix("'"))
    if not found:
        return None
    before, digits, after = found.groups()
    around = f"{before} {after}"
    sign = "".join([*re.findall(r"[-+()]", around), *_DEBIT_OR_CREDIT.findall(around)]).lower()
    symbol = re.sub(r"[-+() ]", "", _DEBIT_OR_CREDIT.sub("", around))
    currencies = currencies_of(symbol)
    if sign not in _SIGNS or "(" in after or ")" in before or (symbol and not currencies):
        return None
    by_mark = {}
    for mark, pattern in _NUMBERS.items():
        if parts := pattern.fullmatch(digits):
            whole = re.sub(r"[^0-9]", "", parts["whole"])
            number = Decimal(f"{whole}.{parts['fraction'] or ''}")
            by_mark[mark] = number.copy_negate() if _SIGNS[sign] and number else number
    return _Written(by_mark, currencies) if by_mark else None


def _in_full(scientific: str, mark: DecimalMark) -> _Written | None:
    """3.700E+01 is 37.00, but 1.23E+05 has lost its last digits."""
    number = Decimal(scientific.replace(",", "."))
    has_every_digit = len(number.as_tuple().digits) > number.adjusted()
    return _Written({mark: number}, ()) if has_every_digit else None


def _without_float_noise(number: Decimal) -> Decimal:
    """A sheet that shows 0.3 may hold 0.30000000000000004."""
    if not number.is_finite() or abs(number.adjusted()) >= _MOST_WHOLE_DIGITS:
        raise ValueError(f"{number!s:.40} is out of range")
    shown = _AS_EXCEL_SHOWS.plus(number)
    return number if shown == number else Decimal(f"{shown.normalize():f}")


@cache
def _signs() -> dict[str, Currencies]:
    symbols = {symbol.upper(): code for code, symbol in Locale("en").currency_symbols.items()}
    codes = {code: code for code in numbers.list_currencies()}
    plain = symbols | _OTHER_SYMBOLS | codes
    return {sign: (code,) for sign, code in plain.items()} | _SHARED_SYMBOLS
