"""The amounts of a text-layout claim: all in one currency, and with a decimal point."""

import re
from decimal import Decimal

from adapters.formats.text.sections import NumberedRow
from adapters.parsing.amounts import FoundAmount, find_amounts, parse_amount
from adapters.parsing.currencies import SYMBOL, currencies_of
from policy.errors import ErrorCode
from policy.money import currency

_MARK = rf"(?:{SYMBOL}|[A-Z]{{3}})"
_NUMBER = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"

AMOUNT = rf"\(?[-−]?(?:{_MARK}\s?)?[-−]?{_NUMBER}(?:\s?{_MARK})?\)?"
"""The shape of an amount in this layout, which also tells a table's cells apart."""


class Amounts:
    """Reads amounts that must all be in one currency, and learns which."""

    def __init__(self, code: str | None = None) -> None:
        self.code = code

    def cell(self, text: str, row: NumberedRow) -> Decimal:
        parsed = re.fullmatch(AMOUNT, text) and parse_amount(re.sub(rf"{_MARK}|\s", "", text))
        if not parsed:
            raise row.error(f"{text!r:.40} is not an amount such as $1,234.50")
        # In "$5.00 CAD" the code says which dollar.
        for mark in reversed(re.findall(_MARK, text)):
            self._agree(mark, row)
        number = parsed.by_mark["."]
        has_three_decimals = number.as_tuple().exponent == -3
        if has_three_decimals and not (self.code and currency(self.code).holds(Decimal("0.001"))):
            raise row.error(f"{text!r:.40} is ambiguous; write thousands as 1,234.00")
        return number

    def in_sentence(self, text: str, row: NumberedRow) -> Decimal | None:
        """The one amount among other words and numbers, such as a clause's."""
        text = re.sub(r"[-/:#]", ";", text)  # Each end of a range counts, and no minus does.
        found = [each for each in find_amounts(text) if _stands_alone(each, text)]
        written = [x.currency_before + x.digits for x in found if x.currency_before]
        written = written or [x.digits + x.currency_after for x in found if x.currency_after]
        if not written and "clause" not in text.casefold():
            written = [each.digits for each in found if len(each.fraction) == 2]
        amounts = {self.cell(each, row) for each in written}
        if len(amounts) > 1:
            raise row.error(f"the row states {len(amounts)} different amounts; keep one")
        return amounts.pop() if amounts else None

    def _agree(self, mark: str, row: NumberedRow) -> None:
        if not (codes := currencies_of(mark)):
            raise row.error(f"{mark} is not a known currency; use a code such as USD")
        self.code = self.code or codes[0]
        if self.code not in codes:
            message = f"this amount is in {codes[0]}, but the others are in {self.code}"
            raise row.error(message, ErrorCode.CURRENCY_MISMATCH)


def _stands_alone(found: FoundAmount, text: str) -> bool:
    """A number that runs on ("$1 200", "$25,50", "$2k", "v2.50") is not taken, even in part."""
    before = text[max(found.start - 2, 0) : found.start]
    joins_before = not found.currency_before and re.search(r"[\w.,'’]$|[0-9]\s$", before)
    joins_after = found.following.isalnum() and not found.currency_after
    return bool(re.fullmatch(_NUMBER, found.digits)) and not (joins_before or joins_after)
