"""Alcohol that makes up more than a share of a meal or of entertainment."""

from policy.audit.drinks import is_alcohol
from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.itemised import claimed_for
from policy.audit.subject import Subject
from policy.terms.parameters import AlcoholShare
from policy.terms.share import percent


def alcohol(subject: Subject, rule: AlcoholShare) -> Outcomes:
    money = subject.money
    for spend in subject.business_costs("meals", "client-entertainment", "staff-entertainment"):
        if not spend.line.items:
            yield Gap("the bill is not itemised", spend.number)
        drinks = [item for item in spend.line.items if is_alcohol(item)]
        # Compared as stated, so that the rounding of a conversion cannot tip the share.
        if (stated := claimed_for(drinks, spend)) > spend.line.amount * rule.share:
            amount = money.round(spend.converted(stated))
            yield Found(
                lines=[spend.number],
                amount=amount,
                message=f"Alcohol is {money.show(amount)} of the {money.show(spend.amount)} "
                f"on line {spend.number}, which is over {percent(rule.share)}.",
                details={
                    "items": [item.description for item in drinks],
                    "share": rule.share,
                    "allowed_amount": money.round(spend.amount * rule.share),
                },
            )
