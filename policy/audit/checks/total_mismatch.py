"""The stated total is not the sum of the lines."""

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Subject
from policy.terms.parameters import Parameters


def total_mismatch(subject: Subject, _: Parameters) -> Outcomes:
    claim, money = subject.claim, subject.case.claim_currency
    if claim.stated_total is None:
        return
    if any(subject.currency_of(spend) != money for spend in subject.spends):
        yield Gap("its lines are in other currencies, and the total does not state its rates")
        return
    stated = money.round(claim.stated_total)
    summed = money.round(sum(line.amount for line in claim.lines))
    if stated != summed:
        yield Found(
            # A total has no date of its own to be converted at.
            amount=abs(stated - summed) if money == subject.money else None,
            message=f"The stated total is {money.show(stated)}; "
            f"the lines add up to {money.show(summed)}.",
            details={"stated_total": stated, "sum_of_lines": summed},
        )
