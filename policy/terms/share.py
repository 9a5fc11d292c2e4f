"""A parameter that is a part of a whole, written as a fraction."""

from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from policy.money import NonNegative

_ADVICE = "is not a fraction from 0 to 1; for 10%, write 0.1"


def _not_a_percentage(value: object) -> object:
    if isinstance(value, str) and "%" in value:
        raise ValueError(f"{value!r:.40} {_ADVICE}")
    return value


def _at_most_one(share: Decimal) -> Decimal:
    if share > 1:
        raise ValueError(f"{share!s:.40} {_ADVICE}")
    return share


Share = Annotated[NonNegative, BeforeValidator(_not_a_percentage), AfterValidator(_at_most_one)]


def percent(share: Decimal) -> str:
    return f"{(share * 100).normalize():f}%"
