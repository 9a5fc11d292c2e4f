"""A line's verdict in a reviewer's words: the sums, the clause, and the words that were quoted."""

import json
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from adapters.exports import phrases
from policy.claims.reading import find_quote
from policy.money import Currency
from policy.results.result import Ground, LineResult, Question
from policy.results.verdicts import Clause
from policy.terms.engagement import Engagement
from policy.terms.rows import MEASURES
from policy.text import counted
from worker.web.board import labels

CLAUSES = {
    Clause.TERMS_PRECEDENCE: "The client's cap and the firm's differ, and neither is preferred.",
    Clause.ENGAGEMENT_SCOPE: "An expense must fall within the engagement's matter and dates.",
    Clause.CATEGORY_SCHEDULE: "Only a category that the schedule lists as reimbursable counts.",
    Clause.NO_MARKUP: "An expense is passed on at cost, with no surcharge.",
    Clause.PER_UNIT_CAP: "An expense may not exceed the cap for the units that it covers.",
    Clause.RECEIPT_THRESHOLD: "An amount above the threshold needs a receipt.",
    Clause.ADVANCE_APPROVAL: "This category needs the reference of an advance approval.",
}
FIELDS = {
    "approval": "Approval reference",
    "distance": "Miles from base",
    "grade": "Claimant's grade",
}


class Segment(NamedTuple):
    text: str
    is_quoted: bool


def segments(description: str, quotes: Iterable[str | None]) -> list[Segment]:
    """The description in pieces of plain text, so that a template escapes every one."""
    marked: set[int] = set()
    for quote in quotes:
        if spelling := find_quote(quote, description):
            start = description.index(spelling)
            marked.update(range(start, start + len(spelling)))
    runs = groupby(enumerate(description), lambda placed: placed[0] in marked)
    return [Segment("".join(letter for _, letter in run), quoted) for quoted, run in runs]


def under_either_cap(
    line: LineResult, cap: Decimal, money: Currency, terms: Engagement | None
) -> str:
    """For a conflict. Empty for a rate, or where the cap may differ from night to night."""
    rows = terms.rows_of.get(line.true_category or "", ()) if terms else ()
    if line.grounds and (line.unit in MEASURES or len(rows) != 1):
        return ""
    covered = counted(line.covered_units, line.unit or "unit")
    return f"{covered} × {money.show(cap)} = {money.show(cap * line.covered_units)}"


def asking(question: Question) -> str:
    """Its text, less the sentences that tell the outcomes, which the page lists."""
    if not question.outcomes:
        return question.text
    first = question.outcomes[0].answer
    return question.text.partition(f" {first[:1].upper()}{first[1:]}: ")[0]


def grounds(line: LineResult) -> tuple[Ground, ...]:
    """The first release named only the clauses."""
    clauses = (line.clause, *line.also_breaches)
    return line.grounds or tuple(Ground(clause=x, basis=None, text=None) for x in clauses)


def turns_on_cap(line: LineResult) -> bool:
    """Whether the line is over a cap, or is allowed under one. A refund is neither."""
    clauses = {line.clause, *line.also_breaches}
    is_capped = line.cap is not None and line.amount > 0
    return is_capped and not clauses.isdisjoint({Clause.PER_UNIT_CAP, Clause.NONE})


def in_our_words(ground: Ground, terms: Engagement | None) -> str:
    """For a rule whose clause the terms do not quote."""
    stated = _stated_in_terms(ground.clause, terms)
    return ground.text or " ".join(filter(None, (CLAUSES[ground.clause], stated)))


def _stated_in_terms(clause: Clause, terms: Engagement | None) -> str | None:
    """For figures that a result does not carry. Only the first release's lack the threshold."""
    if terms and clause is Clause.ENGAGEMENT_SCOPE:
        start, end = (phrases.date(day) if day else "" for day in (terms.start, terms.end))
        period = f"{start} to {end}" if start and end else start and f"from {start}"
        period = period or (end and f"until {end}")
        return f"They are {', '.join(filter(None, (*terms.all_matters, period)))}."
    if terms and clause is Clause.RECEIPT_THRESHOLD and terms.receipt_threshold is not None:
        return f"The threshold is {labels.money(terms.receipt_threshold, terms.currency)}."
    return None


def cited_fields(row: str) -> dict[str, object] | None:
    """The fields of a row that was sent as a JSON object, with its numbers as they were written."""
    try:
        fields = json.loads(row, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
