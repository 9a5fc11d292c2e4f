"""Expenses that were too old when the claim was submitted, or are dated after it."""

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Subject
from policy.terms.parameters import AgeLimit
from policy.text import counted


def claim_age(subject: Subject, rule: AgeLimit) -> Outcomes:
    submitted = subject.claim.submitted
    if submitted is None:
        yield Gap("it has no date of submission")
        return
    for spend in subject.costs():
        age = (submitted - spend.date).days
        if 0 <= age <= rule.days:
            continue
        side, limit = ("after", "") if age < 0 else ("before", f"; the limit is {rule.days}")
        yield Found(
            lines=[spend.number],
            amount=spend.amount,
            message=f"Line {spend.number} is dated {spend.date}, {counted(abs(age), 'day')} "
            f"{side} the claim was submitted on {submitted}{limit}.",
            details={"date": spend.date, "submitted": submitted, "age": age, "days": rule.days},
        )
