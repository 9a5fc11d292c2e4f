"""A text-layout claim, put into its JSON form and validated like any other."""

from collections.abc import Iterable
from itertools import dropwhile, islice, takewhile
from typing import Any

from adapters.formats.limits import Limits
from adapters.formats.text.amounts import Amounts
from adapters.formats.text.lines import read_lines
from adapters.formats.text.sections import Heading, NumberedRow, heading_of, rows_of, split_sections
from adapters.formats.text.terms import read_terms
from policy.claims.claim import Claim
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.money import currency

_ROWS_PER_LINE = 3
_ROWS_BESIDE_THE_LINES = 2000
_HEADER_KEYS = {
    "claim": "claim_id",
    "client": "client",
    "engagement": "engagement_id",
    "claimant": "claimant",
    "submitted": "submitted",
    "currency": "currency",
    "firm": None,
    "claim period": None,
}


def parse_text_claim(text: str, limits: Limits) -> Claim:
    _refuse_too_many_rows(text, limits)
    sections = split_sections(text)
    header = sections[Heading.HEADER]
    if Heading.LINES not in sections:
        raise CheckError(ErrorCode.MALFORMED, f"the heading {Heading.LINES} is missing")
    table = sections[Heading.LINES]
    places = {"": header.heading, "lines": table.heading}
    data = _header(header.rows, places)

    stated = _stated_currency(data, places)
    charged, capped = Amounts(stated), Amounts(stated)
    data["lines"], data["stated_total"] = read_lines(table, charged, limits, places)
    if data["stated_total"] is None and list(sections)[-1] is Heading.LINES:
        last = (table.rows or [table.heading])[-1]
        raise last.error(f"the claim stops here, with no TOTAL row or {Heading.END}")
    if terms := read_terms(sections, capped, places):
        if not (code := capped.code or charged.code):
            raise header.heading.error('no amount shows its currency; add a row "Currency  USD"')
        data["engagement"] = terms | {"currency": code}
    data["currency"] = charged.code
    if notes := sections.get(Heading.NOTES):
        data["notes"] = "\n".join(row.text.strip() for row in notes.rows)

    try:
        return validated(Claim, data, ErrorCode.INVALID_CLAIM)
    except CheckError as error:
        raise _on_its_row(error, places) from None


def peek_header(text: str) -> dict[str, Any]:
    """What the header says, if it can be read, whatever is wrong with the rest."""
    rows = dropwhile(lambda row: heading_of(row.text) is not Heading.HEADER, rows_of(text))
    under_heading = takewhile(lambda row: not heading_of(row.text), islice(rows, 1, None))
    try:
        return _header(islice(under_heading, len(_HEADER_KEYS)), {})
    except CheckError:
        return {}


def _refuse_too_many_rows(text: str, limits: Limits) -> None:
    """Millions of short rows fit the byte limit, and would take seconds to sort into sections."""
    rows = max(text.count("\n"), text.count("\r"))
    if rows > limits.max_lines * _ROWS_PER_LINE + _ROWS_BESIDE_THE_LINES:
        limits.enforce("max_lines", rows)


def _header(rows: Iterable[NumberedRow], places: dict[str, NumberedRow]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for row in rows:
        label, value = row.labelled(_HEADER_KEYS)
        # An unknown label becomes an unknown key, of which the result warns.
        if key := _HEADER_KEYS.get(label, f"{label:.60} ({row.place})"):
            if key in data:
                raise row.error(f"repeated label {label!r}")
            data[key], places[key] = value, row
    return data


def _stated_currency(data: dict[str, Any], places: dict[str, NumberedRow]) -> str | None:
    if not data.get("currency"):
        return None
    try:
        return currency(data["currency"].upper()).code
    except ValueError as error:
        raise places["currency"].error(str(error), ErrorCode.INVALID_CLAIM) from None


def _on_its_row(error: CheckError, places: dict[str, NumberedRow]) -> CheckError:
    """Restate an error about a JSON key as one about the row that the key came from."""
    path = error.path
    while path not in places:
        path = path.rpartition(".")[0]
    key = error.path.rpartition(".")[2]
    return CheckError(error.code, f"{key}: {error.message}", path=places[path].place)
