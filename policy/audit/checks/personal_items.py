"""The minibar, films and the like on a hotel's bill."""

from functools import lru_cache

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.itemised import claimed_for
from policy.audit.phrases import Phrases
from policy.audit.subject import Subject
from policy.terms.parameters import PersonalItems

# A room's row often carries the name of the hotel or the town.
_PLACES = """
    hotel-and-spa resort-and-spa spa-hotel spa-resort golf-hotel golf-resort bath-spa leamington-spa
"""


def personal_items(subject: Subject, rule: PersonalItems) -> Outcomes:
    money, listed = subject.money, _phrases(rule.items)
    for spend in subject.business_costs("hotel"):
        if not spend.line.items:
            yield Gap("the hotel's bill is not itemised", spend.number)
        items = [
            item
            for item in spend.line.items
            if listed.first_in(item.description) or listed.first_in(item.category or "")
        ]
        if (stated := claimed_for(items, spend)) > 0:
            personal = money.round(spend.converted(stated))
            business = spend.amount - personal
            yield Found(
                lines=[spend.number],
                amount=personal,
                message=f"Line {spend.number} includes {money.show(personal)} of items that are "
                f"listed as personal; the other {money.show(business)} is for business.",
                details={"items": [item.description for item in items], "business": business},
            )


@lru_cache(maxsize=64)
def _phrases(items: tuple[str, ...]) -> Phrases:
    return Phrases(items, unless=_PLACES.split())
