"""What a bill shows: who ate, what was drunk, and what else is on a hotel's folio."""

from decimal import Decimal
from typing import Any

from evals.month.claims import CENT, bill, cents
from evals.month.firm import Firm
from evals.month.key import Key

_DRINKS = ("House red wine", "Draft beer", "Gin and tonic", "Prosecco", "2 x IPA", "Margarita")
_NOT_DRINKS = (
    *("Ginger ale", "Root beer", "Steak in red wine sauce", "Beer-battered cod", "Rump steak"),
    *("Shrimp cocktail", "Non-alcoholic beer", "Margherita pizza", "Portobello burger"),
)
_PERSONAL = ("Minibar", "MINI-BAR", "In-room movies", "Spa treatment", "Gym day pass", "Pay TV")
_NOT_PERSONAL = (
    *("Parking space", "Meeting space hire", "Sparkling water", "Carpet cleaning fee"),
    *("Minibus to the site", "Spanish omelette", "Business centre printing"),
)


def attendees(firm: Firm, key: Key) -> None:
    for kind, people, over, is_listed in (
        ("a cent over", 1, CENT, False),
        ("well over", 1, Decimal(20), False),
        ("a cent a head over", 3, CENT, False),
        ("exactly the amount", 1, Decimal(0), False),
        ("exactly the amount a head", 4, Decimal(0), False),
        ("over, with a list", 2, Decimal(15), True),
    ):
        claim = firm.claim()
        amount = people * (claim.terms.per_person + over)
        guests = firm.guests(people) if is_listed else []
        line = firm.spend(claim, "meals", amount, units=people, attendees=guests)
        key.either(kind, line, amount=line.amount if over and not is_listed else None)
    for kind, category, purpose in (
        ("clients, no purpose", "client-entertainment", ""),
        ("staff, a blank purpose", "staff-entertainment", "  "),
        ("clients, with a purpose", "client-entertainment", "Review of the audit plan"),
        ("staff, with a purpose", "staff-entertainment", "End of the fieldwork"),
    ):
        stated: dict[str, Any] = {"units": 3, "attendees": firm.guests(3), "purpose": purpose}
        line = firm.spend(firm.claim(), category, firm.amount(90, 300), **stated)
        key.either(kind, line, amount=None if purpose.strip() else line.amount)


def alcohol(firm: Firm, key: Key) -> None:
    drink, other_drink = firm.random.sample(_DRINKS, 2)
    look_alikes = firm.random.sample(_NOT_DRINKS, 3)
    for kind, category, names, over, is_planted in (
        ("a cent over", "meals", [drink], CENT, True),
        ("well over", "meals", [other_drink], Decimal(12), True),
        ("a cent over with clients", "client-entertainment", [other_drink], CENT, True),
        ("over only together", "meals", [drink, other_drink], Decimal(2), True),
        ("exactly the share", "meals", [drink], Decimal(0), False),
        ("a cent under", "client-entertainment", [other_drink], -CENT, False),
        *((f"look-alike: {name}", "meals", [name], Decimal(15), False) for name in look_alikes),
    ):
        claim, total = firm.claim(), 2 * firm.random.randint(30, 45)
        drunk = cents(Decimal(total * claim.terms.alcohol_percent) / 100 + over)
        items = bill(("Main courses", total - drunk), *((n, drunk / len(names)) for n in names))
        stated: dict[str, Any] = {"attendees": firm.guests(2), "purpose": "Planning the close"}
        line = firm.spend(claim, category, total, units=2, items=items, **stated)
        key.either(kind, line, amount=drunk if is_planted else None)


def personal_items(firm: Firm, key: Key) -> None:
    first, second, third = firm.random.sample(_PERSONAL, 3)
    look_alikes = firm.random.sample(_NOT_PERSONAL, 3)
    for kind, names, price, is_claimed, is_planted in (
        (first, [first], firm.amount(6, 40), True, True),
        (second, [second], firm.amount(6, 40), True, True),
        ("a cent's worth", [third], CENT, True, True),
        ("two items", [first, third], firm.amount(6, 20), True, True),
        ("left out of the claim", [second], firm.amount(6, 40), False, False),
        *((f"look-alike: {n}", [n], firm.amount(6, 40), True, False) for n in look_alikes),
    ):
        room, extras = firm.amount(95, 190), price * len(names)
        items = bill(("Room", room), *((name, price) for name in names))
        line = firm.spend(firm.claim(), "hotel", room + is_claimed * extras, items=items)
        key.either(kind, line, amount=extras if is_planted else None)
