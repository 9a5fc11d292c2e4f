"""A refund is always allowed, but one from another matter or period credits the wrong client."""

from collections.abc import Iterator

from policy.case import Case
from policy.result import Finding
from policy.rules import Expense, outside_engagement


def misplaced_credit(case: Case) -> Iterator[Finding]:
    for line in case.claim.lines:
        if line.amount <= 0 and outside_engagement(Expense(line, None, line.units, case.terms)):
            yield Finding(
                check="misplaced-credit",
                lines=(line.line,),
                amount=case.currency.round(line.amount),
                message=f"Line {line.line} is a credit outside the engagement's matter or period.",
                details={"matter": line.matter or case.terms.matter, "date": str(line.date)},
            )
