"""The miles, kilometres or pages that a description states."""

import re
from decimal import Decimal

from policy.quoted import DetailName, QuotedDetail

_NUMBER = r"(?<![\w.,/$£€#:-])(?P<number>\d{1,3}(?:,\d{3}){1,2}|\d{1,7}(?:\.\d{1,2})?)"
_DISTANCE = re.compile(
    rf"{_NUMBER}[\s-]?(?:(?:business|total|round[\s-]trip)\s)?"
    r"(?:(?P<km>kms?|kilomet(?:re|er)s?)|miles?|mi)\b"
    r"(?P<twice>,?\s\(?(?:each\sway|in\seach\sdirection))?",
    re.IGNORECASE,
)
_PAGES = re.compile(
    rf"{_NUMBER}[\s-]?(?:(?:colou?r|b\s?[&/]?\s?w|black\s(?:and|&)\swhite|mono|printed|fax|a[34])\s)?"
    r"(?:pages?|pp|pgs?|(?P<copies>(?:photo)?copies|prints)|sheets|impressions)\b",
    re.IGNORECASE,
)
_PRICE = r"(?:@|\bat\b)\s*[$£€]?\s*[\d.]+\w?(?:\s*(?:each|ea)\b)?|[x×*]\s*[$£€]?\d*\.\d+"
_MULTIPLIED = re.compile(
    r"(?<![a-z])[x×]\s?\d|\d\s?[x×](?![a-z])|\b(?:each|twice|times|daily|(?:per|a)\s(?:day|week|trip)"
    r"|trips|journeys|visits|days|sets|bundles|and\sback|both\sways|double[\s-]sided)\b"
    r"|\d\s?(?:[+&]|and\b|to\b)\s?\d|\d\s(?:b\s?[&/]?\s?w|colou?r)\s(?:[+&]|and\b)",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_OF_A_DOCUMENT = re.compile(r"\s+of\b", re.IGNORECASE)
_FAR_FROM = re.compile(
    r"\s+(?:away|radius|from\s(?:base|home|the\soffice)(?!\sto))\b", re.IGNORECASE
)
_PART_OF_A_NUMBER = re.compile(r"\b\d{1,3}[ '’]$")


def distance_in(description: str) -> QuotedDetail | None:
    match = _only(_DISTANCE, description)
    if match is None or _FAR_FROM.match(description, match.end()):
        return None
    return _detail("km" if match["km"] else "miles", match, times=2 if match["twice"] else 1)


def pages_in(description: str) -> QuotedDetail | None:
    """Copies are pages, unless they are copies of something: "3 copies of the report"."""
    match = _only(_PAGES, description)
    if match is None or "." in match["number"]:
        return None
    if match["copies"] and _OF_A_DOCUMENT.match(description, match.end()):
        return None
    if not match["copies"] and re.search(r"\d\s(?:\w+\s)?copies", description, re.IGNORECASE):
        return None
    return _detail("pages", match)


def _only(pattern: re.Pattern[str], description: str) -> re.Match[str] | None:
    """A quantity that may be one of several, or be multiplied, is left for a person to give."""
    found = list(pattern.finditer(description)) if _DIGIT.search(description) else []
    if len(found) != 1:
        return None
    match = found[0]
    before, after = description[: match.start()], description[match.end() :]
    if _PART_OF_A_NUMBER.search(before) and re.fullmatch(r"\d{3}", match["number"]):
        return None
    rest = re.sub(_PRICE, "", f"{before}0 _{after}", flags=re.IGNORECASE)
    return None if _MULTIPLIED.search(rest) else match


def _detail(name: DetailName, match: re.Match[str], *, times: int = 1) -> QuotedDetail:
    return QuotedDetail(name, str(Decimal(match["number"].replace(",", "")) * times), match[0])
