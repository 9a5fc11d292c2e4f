"""Which currencies a receipt's signs and codes allow."""

import re

_DOLLARS = "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP BRL"
_MEANINGS = {
    "US$": "USD",
    "CA$": "CAD",
    "C$": "CAD",
    "AU$": "AUD",
    "A$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "MX$": "MXN",
    "NT$": "TWD",
    "S$": "SGD",
    "R$": "BRL",
    "$": _DOLLARS,
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY CNY",
    "円": "JPY",
    "₩": "KRW",
    "₹": "INR",
    "₪": "ILS",
    "₺": "TRY",
    "฿": "THB",
    "₫": "VND",
    "₱": "PHP",
}
# These are a currency only beside a figure: "Fr" is also Friday.
_ABBREVIATIONS = {
    "kr": "SEK NOK DKK ISK",
    "Kr": "SEK NOK DKK ISK",
    "Fr": "CHF",
    "SFr": "CHF",
    "zł": "PLN",
    "Kč": "CZK",
    "Ft": "HUF",
    "Rs": "INR PKR LKR",
    "Rp": "IDR",
    "RM": "MYR",
    "Euro": "EUR",
    "EURO": "EUR",
    "TRY": "TRY",
    "PEN": "PEN",
    "MAD": "MAD",
}
_CODES = (
    f"{_DOLLARS} EUR GBP JPY CNY KRW INR CHF SEK NOK DKK ISK PLN CZK HUF RON BGN UAH ILS AED SAR "
    "QAR KWD BHD OMR JOD TND EGP ZAR KES NGN THB VND PHP IDR MYR PKR LKR"
).split()

_SIGN = "|".join(
    rf"(?<![A-Za-z]){re.escape(sign)}" if len(sign) > 1 else re.escape(sign) for sign in _MEANINGS
)
_CODE = rf"(?<![A-Za-z])(?:{'|'.join(_CODES)})(?![A-Za-z])"
_SHORT = rf"(?<![A-Za-z])(?:{'|'.join(_ABBREVIATIONS)})(?![A-Za-z])"

MARK = rf"(?:{_SIGN}|{_CODE}|{_SHORT}\.?)"
"""A pattern for any sign, code or abbreviation."""

_SHOWN = re.compile(
    rf"{_SIGN}|{_CODE}|(?<=[\d-] ){_SHORT}|{_SHORT}(?=\.? ?\d[\d,']*(?:\.\d+|\.?-)?$)"
)


def currencies_in(text: str) -> tuple[str, ...]:
    """A code narrows a sign: "$" and "CAD" together allow only the Canadian dollar."""
    meanings = _MEANINGS | _ABBREVIATIONS
    marks = [mark for line in text.splitlines() for mark in _SHOWN.findall(line)]
    allowed = [meanings.get(mark, mark).split() for mark in marks]
    named = {codes[0] for codes in allowed if len(codes) == 1}
    unsettled = {code for codes in allowed if named.isdisjoint(codes) for code in codes}
    return tuple(sorted(named | unsettled))
