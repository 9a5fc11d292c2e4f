"""A premium cabin on a short flight, with no approval."""

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Subject
from policy.terms.parameters import CabinRule


def cabin(subject: Subject, rule: CabinRule) -> Outcomes:
    for spend in subject.business_costs("air-premium"):
        line, hours = spend.line, spend.line.flight_hours
        if line.approval or (hours is not None and hours >= rule.min_hours):
            continue
        if hours is None:
            yield Gap("the length of the flight is not stated", spend.number)
        elif "approval" in subject.claim.not_supplied:
            yield Gap("the input has no field for an approval", spend.number)
        else:
            yield Found(
                lines=[spend.number],
                amount=spend.amount,
                message=f"Line {spend.number} is a premium cabin on a {hours:f}-hour flight with "
                f"no approval reference; one is needed under {rule.min_hours:f} hours.",
                details={"flight_hours": hours, "min_hours": rule.min_hours},
            )
