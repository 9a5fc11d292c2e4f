"""A published result's lines under other terms, from the readings that it recorded."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import Field

from policy.claims.claim import Claim
from policy.claims.reading import PERSON, LineText, Reading
from policy.fields import Frozen
from policy.money import Amount
from policy.results.result import LineResult, Result
from policy.results.verdicts import Verdict
from policy.review.answer import with_supplied
from policy.rules.case import open_case
from policy.rules.left_out import lines_left_out
from policy.rules.lines import LineChecker
from policy.rules.reference import RateBook, Reference
from policy.rules.rulebook import NOTHING_TO_CHECK, rule_on
from policy.terms.categories import lineage
from policy.terms.engagement import Engagement


class VerdictAndAmount(Frozen):
    verdict: Verdict
    amount_at_issue: Amount
    currency: str = Field(exclude=True)


class ChangedLine(Frozen):
    claim_id: str
    line: int
    before: VerdictAndAmount
    after: VerdictAndAmount


def changed_lines(
    claim: Claim, published: Result, proposed: Engagement, reference: Reference
) -> Iterator[ChangedLine]:
    """Raises `CheckError` if the claim could not be checked under the proposed terms."""
    rates = RateBook(reference.exchange_rates, published.exchange_rates)
    case = open_case(claim, proposed, rates=rates)
    if any(line.supplied for line in published.lines):
        case = with_supplied(case, {line.line: line.supplied for line in published.lines})
    checker, left_out = LineChecker(case, reference), lines_left_out(case.claim.lines)
    for index, (was, text) in enumerate(zip(published.lines, case.texts, strict=True)):
        expense = checker.expense(index, _reading_in(was, text, proposed))
        ruling = NOTHING_TO_CHECK if was.line in left_out else rule_on(expense)
        before = was.verdict, was.amount_at_issue, published.currency
        after = ruling.rule.verdict, case.currency.round(ruling.at_issue), case.currency.code
        if before[:2] != after[:2]:
            yield ChangedLine(
                claim_id=claim.claim_id,
                line=was.line,
                before=_outcome(*before),
                after=_outcome(*after),
            )


def _outcome(verdict: Verdict, at_issue: Decimal, currency: str) -> VerdictAndAmount:
    return VerdictAndAmount(verdict=verdict, amount_at_issue=at_issue, currency=currency)


def _reading_in(was: LineResult, text: LineText, terms: Engagement) -> Reading:
    """A line that was taken as coded follows its code, which other terms may map elsewhere."""
    found = was.finest_category or was.true_category  # The first release kept only the latter.
    if found and not terms.knows(found):
        return Reading.from_columns(text)
    is_as_coded = was.read_by != PERSON and (was.evidence is None or found == was.coded_category)
    category = text.category if is_as_coded else found
    details = tuple(
        each for each in was.details if each.name != "category" or category in lineage(each.value)
    )
    return Reading(category, was.covered_units, was.read_by, details=details)
