"""What a currency's sign, code or abbreviation can stand for."""

import re
from collections.abc import Iterable

from babel import Locale, numbers

Currencies = tuple[str, ...]
"""The codes that a sign can stand for, likeliest first. Empty where there is no sign."""

_SYMBOLS = {symbol: code for code, symbol in Locale("en").currency_symbols.items()} | {
    "$": "USD CAD AUD NZD SGD HKD MXN",
    "US$": "USD",
    "C$": "CAD",
    "AU$": "AUD",
    "S$": "SGD",
    "¥": "JPY CNY",
    "円": "JPY",
    "₺": "TRY",
    "฿": "THB",
    "zł": "PLN",
    "Fr.": "CHF",
}
_CODES = {code: code for code in numbers.list_currencies()}
_MEANINGS = {sign.upper(): tuple(codes.split()) for sign, codes in (_SYMBOLS | _CODES).items()}
_SIGNS = [each for each in _SYMBOLS if not re.fullmatch(r"[A-Za-zł.\s]+|¤", each)]

# A receipt is written for its own country, so its "$" may be a peso and its "kr" any krone.
_LOCAL_DOLLARS = f"{_SYMBOLS['$']} TWD ARS CLP COP BRL"
# These are a currency only beside a figure: "Fr" is also Friday.
_LOCAL_ABBREVIATIONS = {
    **dict.fromkeys(("kr", "Kr"), "SEK NOK DKK ISK"),
    **dict.fromkeys(("Fr", "SFr"), "CHF"),
    **dict.fromkeys(("Euro", "EURO"), "EUR"),
    **{code: code for code in ("TRY", "PEN", "MAD")},
    "zł": "PLN",
    "Kč": "CZK",
    "Ft": "HUF",
    "Rs": "INR PKR LKR",
    "Rp": "IDR",
    "RM": "MYR",
}
# Receipts are printed in capitals, where ALL, CUP and TOP are words.
_COMMON_CODES = (
    f"{_LOCAL_DOLLARS} EUR GBP JPY CNY KRW INR CHF SEK NOK DKK ISK PLN CZK HUF RON BGN UAH ILS AED "
    "SAR QAR KWD BHD OMR JOD TND EGP ZAR KES NGN THB VND PHP IDR MYR PKR LKR"
).split()


def _any_word(words: Iterable[str]) -> str:
    return rf"(?<![A-Za-z])(?:{'|'.join(words)})(?![A-Za-z])"


_SIGN = "|".join(
    rf"(?<![A-Za-z]){re.escape(sign)}" if len(sign) > 1 else re.escape(sign) for sign in _SIGNS
)
_SHORT = _any_word(_LOCAL_ABBREVIATIONS)
# "SDN BHD" ends a company's name, and "RON 95" is petrol: these count only beside an amount.
_NAMESAKE = _any_word(("BHD", "RON"))
_ON_A_RECEIPT = re.compile(
    rf"{_SIGN}|(?!{_NAMESAKE}){_any_word(_COMMON_CODES)}|(?<=[\d-] ){_SHORT}|(?<=\()RM(?=\))"
    rf"|{_NAMESAKE}(?=[ :)]*\d+[.,]\d)|(?:(?<=[.,]\d\d )|(?<=[.,]\d{{3}} )){_NAMESAKE}"
    rf"|{_SHORT}(?=\.? ?\d[\d,']*(?:\.\d+|\.?-)?$)"
)

SYMBOL = rf"[A-Z]{{0,2}}[{''.join(each for each in _SIGNS if len(each) == 1)}]"
"""A pattern for what looks like a sign, known or not: "€", "HK$", "ZZ$"."""
CURRENCY = rf"(?:{_SIGN}|{_any_word(sorted(_CODES))})"
"""A pattern for a sign or any ISO 4217 code."""
RECEIPT_CURRENCY = rf"(?:{_SIGN}|{_any_word(_COMMON_CODES)}|{_SHORT}\.?)"
"""A pattern for a sign, a common code or a local abbreviation."""


def currencies_of(sign: str) -> Currencies:
    """What a code, a symbol or both ("$ CAD") can mean; empty if that is no currency."""
    sign = sign.replace(" ", "").upper()
    if alone := _MEANINGS.get(sign) or _MEANINGS.get(sign.removesuffix(".")):
        return alone
    for code, symbol in ((sign[:3], sign[3:]), (sign[-3:], sign[:-3])):
        if code in _MEANINGS.get(symbol, ()):
            return (code,)
    return ()


def receipt_currencies(text: str) -> Currencies:
    """All that a receipt allows, sorted. "$" and "CAD" together allow only the Canadian dollar."""
    local = _LOCAL_ABBREVIATIONS | {"$": _LOCAL_DOLLARS}
    signs = [sign for line in text.splitlines() for sign in _ON_A_RECEIPT.findall(line)]
    allowed = [local.get(sign, "").split() or currencies_of(sign) for sign in signs]
    named = {codes[0] for codes in allowed if len(codes) == 1}
    unsettled = {code for codes in allowed if named.isdisjoint(codes) for code in codes}
    return tuple(sorted(named | unsettled))
