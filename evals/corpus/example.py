"""A claim with its key. A key and a reader's answer have one shape, so they compare by field."""

import hashlib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Self

from policy.fields import Frozen
from policy.results.result import Result
from policy.terms.engagement import Engagement


class LineAnswer(Frozen):
    true_category: str | None
    covered_units: int
    verdict: str
    clause: str
    disposition: str
    amount_at_issue: Decimal
    citation: str | None

    @property
    def reading(self) -> tuple[str | None, int]:
        return self.true_category, self.covered_units


LINE_FIELDS = tuple(LineAnswer.model_fields)
CLAIM_FIELDS = ("recommendation", "query_lines", "amount_at_issue_total")


class ClaimAnswer(Frozen):
    recommendation: str
    query_lines: tuple[int, ...]
    amount_at_issue_total: Decimal
    lines: dict[int, LineAnswer]
    questioned: tuple[int, ...] = ()

    @classmethod
    def summing(cls, lines: Mapping[int, LineAnswer]) -> Self:
        queried = tuple(number for number, line in lines.items() if line.verdict != "ALLOWED")
        return cls(
            recommendation="QUERY" if queried else "CLEAR",
            query_lines=queried,
            amount_at_issue_total=sum((x.amount_at_issue for x in lines.values()), Decimal(0)),
            lines=dict(lines),
        )

    @classmethod
    def given_in(cls, result: Result) -> Self:
        return cls(
            recommendation=result.recommendation,
            query_lines=result.query_lines,
            amount_at_issue_total=result.amount_at_issue_total,
            lines={
                line.line: LineAnswer(**{name: getattr(line, name) for name in LINE_FIELDS})
                for line in result.lines
            },
            questioned=tuple(line.line for line in result.lines if line.questions),
        )


class LineFacts(Frozen):
    """What the claimant's columns say."""

    category: str | None
    units: int
    amount: Decimal


class GeneratedClaim(Frozen):
    claim_id: str
    text: str
    """The claim as it is submitted."""
    terms: Engagement | None = None
    """The registered terms, for a claim that is not checked against its own."""
    currency: str
    columns: dict[int, LineFacts]
    key: ClaimAnswer


def data_version(examples: Iterable[GeneratedClaim]) -> str:
    """Changes with any claim, label or term, but not with their order."""
    content = "\n".join(sorted(example.model_dump_json() for example in examples))
    return hashlib.sha256(content.encode()).hexdigest()[:16]
