"""A refund is always allowed, but one from another matter or period credits the wrong client."""

from policy.audit.findings import Found, Outcomes
from policy.audit.subject import Subject
from policy.rules.expense import Expense
from policy.rules.rulebook import outside_engagement
from policy.terms.parameters import Parameters


def misplaced_credit(subject: Subject, _: Parameters) -> Outcomes:
    for line in subject.case.lines:
        if line.amount <= 0 and outside_engagement(Expense(line, None, line.units, subject.terms)):
            yield Found(
                lines=[line.line],
                amount=line.amount,
                message=f"Line {line.line} is a credit outside the engagement's matter or period.",
                details={"matter": line.matter or subject.terms.matter, "date": line.date},
            )
