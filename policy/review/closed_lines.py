"""The lines of a closed claim, with what its reviewers said of each."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from policy.money import currency
from policy.results.result import Finding, LineResult
from policy.review.handover import ClosedLine
from policy.review.items import ItemKind
from policy.review.marks import Mark, MarkedItem, Review


def closed_lines(review: Review, matters: Mapping[int, str | None]) -> Iterator[ClosedLine]:
    """Less those that are left out of billing. `matters` are the claim's own, by line."""
    result = review.result
    billable = [line for line in result.lines if not line.left_out]
    for line in billable:
        items = [x for x in review.items if _concerns(x, line, is_first=line is billable[0])]
        upheld = [x for x in items if x.mark is Mark.UPHELD]
        marking = (upheld or items)[0].marking if items else None
        others = (_named(x, result.currency) for x in upheld if x.item.kind is not ItemKind.QUERY)
        yield ClosedLine(
            claim_id=result.claim_id,
            line=line.line,
            revision=result.revision,
            client=result.client,
            claimant=result.claimant,
            matter=matters.get(line.line),
            date=line.date,
            category=line.finest_category or line.true_category or line.coded_category,
            description=line.description,
            currency=result.currency,
            amount=line.amount,
            amount_upheld=sum((x.item.at_issue for x in upheld), Decimal(0)),
            verdict=line.verdict,
            mark=marking.mark if marking else "",
            by=marking.by if marking else "",
            reason=(marking.reason or "") if marking else "",
            also_upheld="; ".join(others),
        )


def _concerns(marked: MarkedItem, line: LineResult, *, is_first: bool) -> bool:
    """A finding about the whole claim goes with its first line."""
    about = marked.item.about
    if isinstance(about, Finding):
        return line.line in about.lines if about.lines else is_first
    return about.line == line.line


def _named(marked: MarkedItem, code: str) -> str:
    """Not by a finding's message, which may name another claimant."""
    about = marked.item.about
    if not isinstance(about, Finding):
        return marked.item.kind
    return about.check + (f" ({currency(code).show(about.amount)})" if about.amount else "")
