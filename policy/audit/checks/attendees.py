"""A costly meal that does not say who ate it, and entertainment that does not say why."""

from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.money import Currency
from policy.terms.parameters import AttendeeRule
from policy.text import counted


def attendees(subject: Subject, rule: AttendeeRule) -> Outcomes:
    for spend in subject.business_costs("meals", "client-entertainment", "staff-entertainment"):
        if spend.is_a("meals"):
            yield from _unlisted(spend, rule.per_person, subject.money)
        elif not spend.line.purpose.strip():
            yield Found(
                lines=[spend.number],
                amount=spend.amount,
                message=f"Line {spend.number} is {subject.money.show(spend.amount)} "
                f"of {spend.category} with no purpose stated.",
                details={"missing": "purpose"},
            )


def _unlisted(spend: Spend, limit: Decimal | None, money: Currency) -> Outcomes:
    if spend.line.attendees:
        return
    people = max(spend.units, spend.line.attendee_count or 0, 1)
    if limit is None:
        yield Gap("the terms set no per_person amount", spend.number)
    elif spend.amount > limit * people:
        yield Found(
            lines=[spend.number],
            amount=spend.amount,
            message=f"Line {spend.number} is a meal of {money.show(spend.amount)} for "
            f"{counted(people, 'person')} with no attendee list; "
            f"one is needed over {money.show(limit)} a person.",
            details={"missing": "attendees", "people": people, "per_person": money.round(limit)},
        )
