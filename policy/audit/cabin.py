"""A premium cabin on a short flight, with no approval."""

from decimal import Decimal

from pydantic import Field

from policy.audit.check import Found, Gap, Outcomes
from policy.audit.subject import Subject
from policy.money import NonNegative
from policy.terms import Parameters


class CabinRule(Parameters):
    min_hours: NonNegative = Field(
        default=Decimal(6), description="A flight this long needs no approval for its cabin."
    )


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
