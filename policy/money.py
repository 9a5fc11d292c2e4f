"""Exact money. Amounts are Decimals from the first byte read to the last one written."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Annotated, TypeGuard

from babel import numbers
from pydantic import AfterValidator, PlainSerializer, PlainValidator, WithJsonSchema

_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
# Keeps cap × units, and the sum of a claim, inside Decimal's 28 exact digits.
_MOST_STATED_DIGITS = 15
_MOST_DIGITS = 28


def exact_number(value: object) -> Decimal:
    """Read a number strictly: "12,50" is an error, never 1250."""
    if isinstance(value, Decimal):
        number = value
    elif isinstance(value, float):
        raise ValueError("a float is not exact; give the number as a string")
    elif _is_plain(value):
        number = Decimal(value)
    else:
        raise ValueError(f'{value!r:.40} is not a plain number such as "1234.50"')
    if not number.is_finite() or abs(number.adjusted()) >= _MOST_DIGITS:
        raise ValueError("the number is out of range")
    return number or number.copy_abs()


def _is_plain(value: object) -> TypeGuard[str | int]:
    if isinstance(value, str):
        return _PLAIN_NUMBER.fullmatch(value.strip()) is not None
    return isinstance(value, int) and not isinstance(value, bool)


def _can_be_summed(number: Decimal) -> Decimal:
    if number.adjusted() >= _MOST_STATED_DIGITS:
        raise ValueError(f"the number is out of range: at most {_MOST_STATED_DIGITS} digits")
    return number


def _not_negative(number: Decimal) -> Decimal:
    if number < 0:
        raise ValueError(f"{number!s:.40} is negative")
    return number


Amount = Annotated[
    Decimal,
    PlainValidator(exact_number),
    PlainSerializer(lambda number: f"{number:f}", return_type=str, when_used="json"),
    WithJsonSchema({"type": ["string", "number"]}, mode="validation"),
]
StatedAmount = Annotated[Amount, AfterValidator(_can_be_summed)]
"""An amount in the input. Those in a result are sums, and may be longer."""
NonNegative = Annotated[StatedAmount, AfterValidator(_not_negative)]


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    minor_unit: Decimal

    def holds(self, amount: Decimal) -> bool:
        """Whether the amount is a whole number of minor units."""
        return self.round(amount) == amount

    def round(self, amount: Decimal | int) -> Decimal:
        """The amount with exactly the currency's decimals."""
        return Decimal(amount).quantize(self.minor_unit, ROUND_HALF_UP)

    def show(self, amount: Decimal) -> str:
        sign = "-" if amount < 0 else ""
        return f"{sign}{_symbol(self.code)}{abs(self.round(amount)):,f}"

    def fraction_message(self, amount: Decimal) -> str:
        return f"{amount!s:.40} has a fraction of the minor unit of {self.code} ({self.minor_unit})"


@cache
def currency(code: str) -> Currency:
    if not numbers.is_currency(code):
        raise ValueError(f"{code!r:.20} is not an ISO 4217 currency code such as USD")
    return Currency(code, Decimal(1).scaleb(-numbers.get_currency_precision(code)))


@cache
def _symbol(code: str) -> str:
    symbol = numbers.get_currency_symbol(code, locale="en")
    return f"{symbol} " if symbol.isalpha() else symbol


CurrencyCode = Annotated[str, AfterValidator(lambda code: currency(code.strip().upper()).code)]
