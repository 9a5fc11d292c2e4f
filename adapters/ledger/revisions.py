"""What is kept of each revision beside its result, so that a history reads no whole result."""

from dataclasses import dataclass
from decimal import Decimal

from pydantic import TypeAdapter

from adapters.archive.records import LogEntry
from policy.claims.reading import PERSON
from policy.results.result import Cause, Result, SuppliedValue


@dataclass(frozen=True, slots=True)
class AnsweredLine:
    line: int
    true_category: str | None
    covered_units: int
    unit: str | None
    answered_by: str | None


@dataclass(frozen=True, slots=True)
class RevisionSummary:
    revision: int
    cause: Cause
    currency: str
    at_issue: Decimal
    answered: tuple[AnsweredLine, ...]
    supplied: tuple[tuple[int, SuppliedValue], ...] = ()
    """Each with the number of its line."""


_SUMMARY = TypeAdapter(RevisionSummary)


def summary(result: Result) -> bytes:
    answered = tuple(
        AnsweredLine(x.line, x.true_category, x.covered_units, x.unit, x.answered_by)
        for x in result.lines
        if x.read_by == PERSON
    )
    supplied = tuple((x.line, value) for x in result.lines for value in x.supplied)
    at_issue = result.amount_at_issue_total
    return _SUMMARY.dump_json(
        RevisionSummary(
            result.revision, result.cause, result.currency, at_issue, answered, supplied
        )
    )


def summary_in(entry: LogEntry) -> RevisionSummary:
    return _SUMMARY.validate_json(entry.data)
