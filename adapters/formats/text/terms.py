"""The engagement record, the client's schedule and the firm's policy, as inline terms."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from adapters.formats.text.amounts import AMOUNT, Amounts
from adapters.formats.text.sections import Heading, NumberedRow, Section
from policy.errors import ErrorCode
from policy.terms.categories import STANDARD
from policy.text import normalise

_PERIOD, _MATTER, _THRESHOLD = "engagement period", "matter for this claim", "receipt threshold"
_REQUIRED = (_PERIOD, _MATTER, _THRESHOLD)
_LABELS = (*_REQUIRED, "matter opened", "terms precedence")

_DATES = re.compile(r"(\S+)\s+(?:to|[-–—])\s+(\S+)", re.IGNORECASE)
_VERSION = re.compile(r"terms\s+version:?\s+([^,;)\]]+)", re.IGNORECASE)
_SCHEDULE_TITLES = "category reimbursable unit cap per unit advance approval"
_SCHEDULE_ROW = re.compile(
    rf"""(?P<category>.+?) \s (?P<reimbursable>(?i:yes|no))
         (?: \s (?P<unit>[^0-9]+?)
             \s (?P<cap>{AMOUNT} | (?P<uncapped>(?i:[-–—]|none|n/a|no\scap|at\scost)))
             \s (?P<approval>(?i:yes|no|[-–—]|n/a)) )?""",
    re.VERBOSE,
)
_LONGEST_SCHEDULE_ROW = 400
_NO_RECEIPT_RULE = re.compile(
    r"(?:clause [0-9.]+\W+)?(?:none|n/a|-|no receipt rule|no receipts? (?:is |are )?"
    r"(?:needed|required)|receipts (?:are )?not (?:needed|required))\.?",
    re.IGNORECASE,
)
_SAYS_NONE = re.compile(
    r"[^0-9]*\b(?:none|n/a|no\s+(?:\w+\s+){0,2}(?:caps?|limit|policy|extract))\b[^0-9]*",
    re.IGNORECASE,
)


def read_terms(
    sections: Mapping[Heading, Section], amounts: Amounts, places: dict[str, NumberedRow]
) -> dict[str, Any] | None:
    """The terms in their JSON form, less the currency. `places` gains the row of each key."""
    headings = (Heading.RECORD, Heading.SCHEDULE, Heading.FIRM_POLICY)
    present = [sections[heading] for heading in headings if heading in sections]
    if not present:
        return None
    for heading in (Heading.RECORD, Heading.SCHEDULE):
        if heading not in sections:
            raise present[0].heading.error(f"the terms lack the heading {heading}")
    places["engagement"] = sections[Heading.RECORD].heading

    table = sections[Heading.SCHEDULE]
    rows = [row for row in table.rows if " ".join(row.text.lower().split()) != _SCHEDULE_TITLES]
    schedule = [_schedule_row(row, amounts) for row in rows]
    places |= {f"engagement.schedule[{index}]": row for index, row in enumerate(rows)}

    categories = {*STANDARD, *(normalise(row["category"]) for row in schedule)}
    firm_policy: list[dict[str, Any]] = []
    for row in sections[Heading.FIRM_POLICY].rows if Heading.FIRM_POLICY in sections else ():
        if cap := _firm_cap(row, categories, amounts):
            places[f"engagement.firm_policy[{len(firm_policy)}]"] = row
            firm_policy.append(cap)

    versions = (_VERSION.search(each.heading.text) for each in (table, *sections.values()))
    return {
        **_record(sections[Heading.RECORD], amounts, places),
        "terms_version": next((found[1] for found in versions if found), None),
        "schedule": schedule,
        "firm_policy": firm_policy,
    }


def _record(section: Section, amounts: Amounts, places: dict[str, NumberedRow]) -> dict[str, Any]:
    rows, values = {}, {}
    for row in section.rows:
        label, value = row.labelled(_LABELS)
        if label not in _LABELS or label in rows:
            fault = "repeated" if label in rows else "unknown"
            raise row.error(f"{fault} label {label!r:.60}", ErrorCode.INVALID_TERMS)
        rows[label], values[label] = row, value
    for label in _REQUIRED:
        if label not in rows:
            message = f'the row "{label.capitalize()}" is required'
            raise section.heading.error(message, ErrorCode.INVALID_TERMS)
    dates = _DATES.fullmatch(values[_PERIOD])
    if dates is None:
        raise rows[_PERIOD].error("expected a period such as 2026-01-01 to 2026-08-31")
    keys = {"start": _PERIOD, "end": _PERIOD, "matter": _MATTER, "receipt_threshold": _THRESHOLD}
    places |= {f"engagement.{key}": rows[label] for key, label in keys.items()}
    return {
        "start": dates[1],
        "end": dates[2],
        "matter": values[_MATTER],
        "receipt_threshold": _threshold(values[_THRESHOLD], rows[_THRESHOLD], amounts),
    }


def _threshold(text: str, row: NumberedRow, amounts: Amounts) -> Decimal | None:
    threshold = amounts.in_sentence(text, row)
    if threshold is None and not _NO_RECEIPT_RULE.fullmatch(text):
        raise row.error('expected an amount such as $25.00, or "none"')
    return threshold


def _schedule_row(row: NumberedRow, amounts: Amounts) -> dict[str, Any]:
    text = " ".join(row.text.split())
    found = _SCHEDULE_ROW.fullmatch(text) if len(text) <= _LONGEST_SCHEDULE_ROW else None
    # Without this, a broken row that ends in "no" would pass as a long category name.
    if found is None or (found["cap"] is None and re.search(r"(?i)\s(yes|no)\s", text)):
        raise row.error("expected: category, yes or no, unit, cap such as $280.00, yes or no")
    cells = {key: found[key] for key in ("category", "reimbursable")} | {"source": row.source}
    if found["cap"] is None:
        return cells
    unit = normalise(found["unit"]).removeprefix("per-").replace("-per-", "-")
    return cells | {
        "unit": unit or None,
        "cap": None if found["uncapped"] else amounts.cell(found["cap"], row),
        "advance_approval": found["approval"].lower() == "yes",
    }


def _firm_cap(row: NumberedRow, categories: set[str], amounts: Amounts) -> dict[str, Any] | None:
    """None for a row which says that the firm has no cap."""
    spellings = {*categories, *(name.replace("-", " ") for name in categories)}
    label, wording = row.labelled(spellings)
    cap = amounts.in_sentence(wording, row)
    if cap is None and _SAYS_NONE.fullmatch(row.text):
        return None
    if cap is None or normalise(label) not in categories:
        raise row.error("expected a category of the schedule, then its cap, such as $280.00")
    return {"category": label, "cap": cap, "source": row.source}
