"""Which of a reader's statements are believed."""

from dataclasses import replace

from policy.claims.claim import MOST_UNITS
from policy.claims.reading import PERSON, Doubt, LineText, Reading, find_quote
from policy.terms.categories import OTHER
from policy.terms.engagement import Engagement

_FELL_BACK = "was checked by its columns"


def believe(
    reading: Reading | None, text: LineText, terms: Engagement
) -> tuple[Reading, str | None]:
    """The reading to judge a line by and, if that is a fallback to the columns, why."""
    if reading is None:
        return Reading.from_columns(text), "the reader left it unanswered"
    if not _is_possible(reading, terms):
        return Reading.from_columns(text), "the reading named an unknown category or count"
    if reading.read_by == PERSON:
        return reading, None

    category = reading.true_category or text.category
    quote = find_quote(reading.evidence, text.description)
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
    quote = find_quote(doubt.evidence, text.description)
    if quote is None:
        return None
    return Doubt(doubt.true_category or text.category, doubt.covered_units, quote)
