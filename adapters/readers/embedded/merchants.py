"""What a merchant's code or name says was bought."""

from typing import NamedTuple

from adapters.readers.embedded.lexicon import mentions, words_of
from policy.claims.reading import LineText

# Merchant category codes, as in ISO 18245.
_CODES = {
    "air-economy": "3000-3350 4511",
    "hotel": "3501-3999 7011",
    "meals": "5462 5811-5812 5814",
    "ground-transport": "3351-3500 4111-4112 4121 4131 4784 5541-5542 5552 7512 7523",
    "courier-print": "4215 7338 9402",
}
_SELLS = {
    "air-economy": "flight airline-name budget-airline",
    "hotel": "lodging stay hotel-name",
    "meals": "meal snack food-name",
    "ground-transport": "ground ground-name",
    "courier-print": "courier print courier-name",
}
_CATEGORIES = {concept: name for name, concepts in _SELLS.items() for concept in concepts.split()}
_ALSO_OTHER_TRADES = frozenset(
    """
    aa air alamo ana apartment austrian ba bed bolt bound car clayton courtyard delta driver
    enterprise fairfield frontier gas grab hampton hawaiian husky indigo leonardo metro miles motor
    norwegian omni opal porter presto qatar quest renaissance rex room shell sinclair sleep swiss
    staples taj tap thrifty united vehicle
    """.split()  # noqa: SIM905
)
"""Alone, "Delta" is the airline. "Delta Dental" is not."""
_SAYS_NOTHING = frozenset({"0", "the", "inc", "ltd", "llc", "plc", "co", "com", "line", "lines"})


class MerchantTrade(NamedTuple):
    category: str
    quote: str
    sure: bool


def trade_of(text: LineText) -> MerchantTrade | None:
    """The code comes first, since a bank gave it."""
    by_code = _by_code(text) if text.mcc else None
    return by_code or (_by_name(text.merchant) if text.merchant else None)


def _by_code(text: LineText) -> MerchantTrade | None:
    for category, ranges in _CODES.items():
        if text.mcc and any(each[:4] <= text.mcc <= each[-4:] for each in ranges.split()):
            return MerchantTrade(category, text.seller, sure=True)
    return None


def _by_name(merchant: str) -> MerchantTrade | None:
    words = words_of(merchant)
    found = [each for each in mentions(words) if each.concept.kind]
    trades = [_CATEGORIES.get(each.concept.name) for each in found]
    category = next(filter(None, reversed(trades)), None)
    if category is None:
        return None
    naming = {word for each in found for word in words[each.first : each.last + 1]}
    is_whole = all(word in naming | _SAYS_NOTHING for word in words)
    is_plain = is_whole or not naming <= _ALSO_OTHER_TRADES
    return MerchantTrade(category, merchant, sure=is_plain and len(set(trades)) == 1)
