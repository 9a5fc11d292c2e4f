"""What a check gives back, and how a plain function becomes one."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pydantic import JsonValue

from policy.audit.history import HistoryLine
from policy.audit.subject import Subject
from policy.results.result import Finding, RelatedLine
from policy.terms.basis import Basis
from policy.terms.parameters import PARAMETERS, Parameters
from policy.text import counted, line_numbers

Detail = str | int | Decimal | dt.date | Sequence["Detail"] | Mapping[str, "Detail"] | None

MOST_WARNINGS = 10
"""Of one check, or about receipts. The rest are summed up in one more."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Found:
    """Something to look at. The message states facts, and never suggests an intent."""

    message: str
    lines: Sequence[int] = ()
    amount: Decimal | None = None
    details: Mapping[str, Detail] = field(default_factory=dict)
    related: Sequence[HistoryLine] = ()
    basis: Basis | None = None
    """If it rests on another clause than that of the check's parameters."""


@dataclass(frozen=True, slots=True)
class Gap:
    """Data that the check lacked, for one line or for the claim. It becomes a warning."""

    why: str
    line: int | None = None


Outcomes = Iterator[Found | Gap]


@dataclass(frozen=True, slots=True)
class Check:
    """The function's name is the check's id. `policy.terms.parameters` has what it is given."""

    function: Callable[[Subject, Any], Outcomes]

    @property
    def id(self) -> str:
        return self.function.__name__.replace("_", "-")

    @property
    def parameters(self) -> type[Parameters]:
        return PARAMETERS.get(self.id, Parameters)

    def run(self, subject: Subject, parameters: Parameters) -> tuple[list[Finding], list[str]]:
        outcomes = list(self.function(subject, parameters))
        found = (each for each in outcomes if isinstance(each, Found))
        findings = [self._finding(each, subject, parameters) for each in found]
        return findings, list(self._warnings(each for each in outcomes if isinstance(each, Gap)))

    def _finding(self, found: Found, subject: Subject, parameters: Parameters) -> Finding:
        return Finding(
            check=self.id,
            lines=tuple(found.lines),
            amount=None if found.amount is None else subject.money.round(found.amount),
            message=found.message,
            details={name: _as_json(value) for name, value in found.details.items()},
            related=tuple(RelatedLine(claim_id=x.claim_id, line=x.line) for x in found.related),
            basis=found.basis or parameters.basis,
        )

    def _warnings(self, gaps: Iterable[Gap]) -> Iterator[str]:
        lines_by_cause: dict[str, set[int | None]] = {}
        for gap in gaps:
            lines_by_cause.setdefault(gap.why, set()).add(gap.line)
        causes = list(lines_by_cause.items())
        if others := [lines for _, lines in causes[MOST_WARNINGS:]]:
            why = f"data is missing for {counted(len(others), 'more reason')}"
            causes[MOST_WARNINGS:] = [(why, set().union(*others))]
        for why, lines in causes:
            numbers = sorted(line for line in lines if line is not None)
            scope = "this claim" if None in lines else line_numbers(numbers)
            yield f"The {self.id} check could not cover {scope}: {why}."


def _as_json(detail: Detail) -> JsonValue:
    match detail:
        case str() | int() | None:
            return detail
        case Decimal():
            return f"{detail:f}"
        case dt.date():
            return detail.isoformat()
        case Mapping():
            return {name: _as_json(each) for name, each in detail.items()}
        case _:
            return [_as_json(each) for each in detail]
