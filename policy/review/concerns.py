"""Why a claim needs a person, and how many lines and how much money each reason covers."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from policy.results.result import Finding, LineResult, Result
from policy.results.verdicts import Verdict
from policy.review.items import ReviewItem, items_of

Concern = Verdict | Literal["question", "finding"]

CONCERNS: tuple[Concern, ...] = (
    *(verdict for verdict in Verdict if verdict is not Verdict.ALLOWED),
    "question",
    "finding",
)


@dataclass(frozen=True, slots=True)
class Total:
    claims: int
    lines: int
    at_issue: Decimal


def concerns_of(result: Result) -> dict[Concern | None, Total]:
    """Empty unless the claim needs review."""
    return concerns_among(items_of(result))


def concerns_among(items: Sequence[ReviewItem]) -> dict[Concern | None, Total]:
    """Of one claim's items. The key None stands for the claim as a whole.

    Only a verdict puts money at issue, so that no amount is counted under two concerns.
    """
    if not items:
        return {}
    lines = [item.about for item in items if isinstance(item.about, LineResult)]
    queried = [line for line in lines if line.verdict is not Verdict.ALLOWED]
    totals: dict[Concern | None, Total] = {None: _total(queried)}
    for verdict in {line.verdict for line in queried}:
        totals[verdict] = _total([line for line in queried if line.verdict is verdict])
    if asked := sum(bool(line.questions) for line in lines):
        totals["question"] = Total(1, asked, Decimal(0))
    if findings := [item.about for item in items if isinstance(item.about, Finding)]:
        named = {line for finding in findings for line in finding.lines}
        totals["finding"] = Total(1, len(named), Decimal(0))
    return totals


def _total(lines: Sequence[LineResult]) -> Total:
    return Total(1, len(lines), sum((line.amount_at_issue for line in lines), Decimal(0)))
