"""Money as people write it: "$1,637.00", "EUR 90", "(£12.50)"."""

import re
from decimal import Decimal
from functools import cache

from babel import Locale, numbers

from adapters.formats.text.sections import NumberedRow
from policy.errors import ErrorCode
from policy.money import currency

_MARK = r"(?:[A-Z]{0,2}[$£€¥₹₩₪₫₱]|[A-Z]{3})"
_NUMBER = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"

AMOUNT = rf"\(?[-−]?(?:{_MARK}\s?)?[-−]?{_NUMBER}(?:\s?{_MARK})?\)?"
"""The rough shape of an amount, for telling a table's cells apart."""

_CELL = re.compile(
    rf"""(?: (?P<bracket>\() | (?P<minus>[-−]) )?
         (?: (?P<before>{_MARK}) \s? )?
         (?(bracket) | (?(minus) | (?P<inner_minus>[-−])? ))
         (?P<number>{_NUMBER})
         (?: \s? (?P<after>{_MARK}) )?
         (?(bracket) \) )""",
    re.VERBOSE,
)
# In a sentence, a number that runs on ("$1 200", "$25,50", "$2k") is not taken in part.
_MARK_FIRST = re.compile(rf"(?<!\w)({_MARK})\s?{_NUMBER}(?!\w|[.,'’][0-9]|\s[0-9]{{3}}\b)")
_MARK_LAST = re.compile(rf"(?<![\w.,'’])(?<![0-9]\s){_NUMBER}\s?({_MARK})(?!\w)")
_UNMARKED = re.compile(r"(?<![\w.,'’])(?<![0-9]\s)[0-9][0-9,]*\.[0-9]{2}(?!\w|[.,][0-9])")
_CAN_MEAN = {"$": "USD CAD AUD NZD SGD HKD MXN", "¥": "JPY CNY"}


class Amounts:
    """Reads amounts that must all be in one currency, and learns which."""

    def __init__(self, code: str | None = None) -> None:
        self.code = code

    def cell(self, text: str, row: NumberedRow) -> Decimal:
        found = _CELL.fullmatch(text)
        if found is None:
            raise row.error(f"{text!r:.40} is not an amount such as $1,234.50")
        # In "$5.00 CAD" the code says which dollar.
        for mark in filter(None, (found["after"], found["before"])):
            self._agree(mark, row)
        decimals = len(found["number"].partition(".")[2])
        if decimals == 3 and not (self.code and currency(self.code).holds(Decimal("0.001"))):
            raise row.error(f"{text!r:.40} is ambiguous; write thousands as 1,234.00")
        number = Decimal(found["number"].replace(",", ""))
        is_negative = found["bracket"] or found["minus"] or found["inner_minus"]
        return number.copy_negate() if is_negative else number

    def in_sentence(self, text: str, row: NumberedRow) -> Decimal | None:
        """The one amount among other words and numbers, such as a clause's."""
        written = _marked(_MARK_FIRST, text) or _marked(_MARK_LAST, text)
        if not written and "clause" not in text.casefold():
            written = _UNMARKED.findall(text)
        amounts = {self.cell(each, row) for each in written}
        if len(amounts) > 1:
            raise row.error(f"the row states {len(amounts)} different amounts; keep one")
        return amounts.pop() if amounts else None

    def _agree(self, mark: str, row: NumberedRow) -> None:
        if self.code and self.code in _CAN_MEAN.get(mark, ""):
            return
        code = _code_of(mark)
        if code is None:
            raise row.error(f"{mark} is not a known currency; use a code such as USD")
        if self.code not in (None, code):
            message = f"this amount is in {code}, but the others are in {self.code}"
            raise row.error(message, ErrorCode.CURRENCY_MISMATCH)
        self.code = code


def _marked(pattern: re.Pattern[str], text: str) -> list[str]:
    return [found[0] for found in pattern.finditer(text) if _code_of(found[1])]


@cache
def _code_of(mark: str) -> str | None:
    if numbers.is_currency(mark):
        return mark
    by_symbol = {symbol: code for code, symbol in Locale("en").currency_symbols.items()}
    code: str | None = (by_symbol | {"US$": "USD", "C$": "CAD", "AU$": "AUD"}).get(mark)
    return code
