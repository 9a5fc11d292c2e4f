"""Which of a reader's statements are believed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from policy.claims.claim import MOST_UNITS
from policy.claims.reading import PERSON, Doubt, LineText, Reading, find_quote
from policy.quoted import QuotedDetail
from policy.terms.categories import OTHER, lineage
from policy.terms.engagement import Engagement

_FELL_BACK = "was checked by its columns"
_QUANTITY = re.compile(r"[0-9]{1,7}(\.[0-9]{1,4})?")


def believe(
    reading: Reading | None, text: LineText, terms: Engagement
) -> tuple[Reading, str | None]:
    """The reading to judge a line by and, if that is a fallback to the columns, why."""
    if reading is None:
        return Reading.from_columns(text), "the reader left it unanswered"
    if not _is_possible(reading, terms):
        return Reading.from_columns(text), "the reading named an unknown category or count"
    if reading.details:
        reading = replace(reading, details=tuple(_quoted_details(reading, text)))
    if reading.read_by == PERSON:
        return reading, None

    category = reading.true_category or text.category
    quote = text.find(reading.evidence)
    if category == OTHER and text.category is None:
        # "None of these" settles nothing about an unknown code, so there is nothing to quote.
        category, quote = None, quote if reading.covered_units != text.units else None
    doubt = _quoted(reading.doubt, text, terms)
    if (category, quote, doubt) != (reading.true_category, reading.evidence, reading.doubt):
        reading = replace(reading, true_category=category, evidence=quote, doubt=doubt)
    if quote is None and reading.departs_from(text):
        return Reading.from_columns(text), "the reading had no quote from the description"
    return reading, None


def fallback_warning(line: int, why: str) -> str:
    return f"Line {line} {_FELL_BACK}: {why}."


def is_fallback_warning(warning: str) -> bool:
    return warning.startswith("Line ") and _FELL_BACK in warning


def _is_possible(reading: Reading | Doubt, terms: Engagement) -> bool:
    known = reading.true_category is None or terms.knows(reading.true_category)
    return known and 0 <= reading.covered_units <= MOST_UNITS


def _quoted(doubt: Doubt | None, text: LineText, terms: Engagement) -> Doubt | None:
    if doubt is None or not _is_possible(doubt, terms):
        return None
    quote = text.find(doubt.evidence)
    if quote is None:
        return None
    return Doubt(doubt.true_category or text.category, doubt.covered_units, quote)


def _quoted_details(reading: Reading, text: LineText) -> Iterator[QuotedDetail]:
    for detail in {each.name: each for each in reading.details}.values():
        if (quote := find_quote(detail.quote, text.description)) is None:
            continue
        if detail.name == "category":
            is_possible = (reading.true_category or text.category) in lineage(detail.value)[1:]
        elif detail.name == "city":
            is_possible = find_quote(detail.value, quote) is not None
        else:
            is_possible = _QUANTITY.fullmatch(detail.value) is not None
        if is_possible:
            yield replace(detail, quote=quote)


def finest_category(reading: Reading, text: LineText, coded: str | None) -> str | None:
    """The code's finest category, unless the description gives another."""
    refined = next((each.value for each in reading.details if each.name == "category"), None)
    is_as_coded = reading.true_category == text.category
    return refined or (coded if is_as_coded else reading.true_category)
