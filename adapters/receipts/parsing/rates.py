"""The percentages on a receipt, and the amounts that they give."""

import re
from decimal import Decimal

_RATE = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?%")


def rates_in(text: str) -> list[Decimal]:
    return [Decimal(each.replace(",", ".")) for each in _RATE.findall(text)]


def is_share(part: Decimal, share: Decimal, *, of: Decimal) -> bool:
    """Rounded either way in its last digit."""
    return abs(of * share - part) < Decimal(1).scaleb(int(part.as_tuple().exponent))
