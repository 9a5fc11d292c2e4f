"""The lines of an uneventful trip. They give the checks work, and should raise nothing."""

from collections import Counter
from decimal import Decimal
from typing import Any

from evals.month.cases.coding import british_vat_number
from evals.month.cases.travel import drive
from evals.month.claims import MonthClaim, bill, cents
from evals.month.firm import Firm
from evals.month.publishers import PLACES, MadeUpPlace

_DISHES = ("Chicken salad", "Club sandwich", "Soup of the day", "Noodle bowl", "Fish tacos")
_SOFT_DRINKS = ("Coffee", "Iced tea", "Lemonade", "Mineral water")


def fill(firm: Firm) -> None:
    """Add to every claim, keeping off the days and categories that a case has taken."""
    claims_of_trip = Counter((claim.claimant, claim.start) for claim in firm.claims)
    for claim in firm.claims:
        planted = len(claim.lines)
        _getting_there(firm, claim)
        if claim.currency != "USD":
            continue
        place = _place(firm, claim)
        _stay(firm, claim, place)
        _meals(firm, claim, place)
        _sundries(firm, claim)
        # Of two claims for one trip, the first would rightly report the second's transactions.
        if claims_of_trip[claim.claimant, claim.start] == 1 and _chance(firm, 0.3):
            _pay_by_card(firm, claim, planted)
        if claim.total_off_by is None and _chance(firm, 0.5):
            claim.total_off_by = Decimal(0)


def _chance(firm: Firm, probability: float) -> bool:
    return firm.random.random() < probability


def _place(firm: Firm, claim: MonthClaim) -> MadeUpPlace:
    stated = [line.details for line in claim.lines]
    named = (place for place in PLACES if any(place.stated.items() <= s.items() for s in stated))
    return next(named, None) or firm.random.choice(PLACES)


def _getting_there(firm: Firm, claim: MonthClaim) -> None:
    if claim.currency == "USD" and _chance(firm, 0.25):
        route = firm.random.randint(20, 180)
        drive(
            firm, claim, Decimal(route + firm.random.randint(-2, route // 25)), route, claim.start
        )
        return
    if _chance(firm, 0.5):
        hours = Decimal(firm.random.randint(10, 55)) / 10
        firm.spend(claim, "air-economy", firm.amount(120, 480), claim.start, flight_hours=hours)
    for day in firm.random.sample(claim.days, firm.random.randint(1, 2)):
        firm.spend(claim, "ground-transport", firm.amount(9, 70), day, mcc="4121", billable=True)


def _stay(firm: Firm, claim: MonthClaim, place: MadeUpPlace) -> None:
    if _chance(firm, 0.4) or any(firm.has_spent(claim, "hotel", day) for day in claim.days):
        return
    rate = min(place.lodging(night) for night in claim.days)
    room, laundry = firm.amount(rate - 40, rate - 10), firm.amount(6, 18)
    items = bill(("Room", room), ("Room", room), ("Laundry", laundry))
    stated: dict[str, Any] = {"units": 2, "items": items, "mcc": "7011", **place.stated}
    firm.spend(claim, "hotel", 2 * room + laundry, claim.start, **stated)


def _meals(firm: Firm, claim: MonthClaim, place: MadeUpPlace) -> None:
    """Two of them stay within three quarters of the lowest per diem."""
    for day in claim.days:
        if firm.has_spent(claim, "meals", day):
            continue
        for _ in range(firm.random.choice((0, 0, 1, 2))):
            dish, drink = firm.amount(8, 20), firm.amount(2, 5)
            items = bill(
                (firm.random.choice(_DISHES), dish), (firm.random.choice(_SOFT_DRINKS), drink)
            )
            stated: dict[str, Any] = {"items": items, "mcc": "5812", **place.stated}
            firm.spend(claim, "meals", dish + drink, day, **stated)


def _sundries(firm: Firm, claim: MonthClaim) -> None:
    if _chance(firm, 0.1):
        food = firm.amount(140, 320)
        wine = cents(food / 8)
        firm.spend(
            claim,
            "client-entertainment",
            food + wine,
            units=4,
            items=bill(("Set menu", food), ("Bottle of Merlot", wine)),
            attendees=firm.guests(4),
            purpose="Review of the findings",
        )
    if _chance(firm, 0.12):
        pounds = firm.amount(20, 150)
        fee = 1 + firm.amount(0, 1) / 100
        dollars = firm.rates.in_dollars(pounds, "GBP", claim.middle) * fee
        firm.spend(
            claim,
            "courier-print",
            dollars,
            description="Courier from the London office",
            original_amount=pounds,
            original_currency="GBP",
            tax=cents(dollars / 6),
            supplier_vat_number=british_vat_number(firm.random),
        )
    if _chance(firm, 0.03):
        firm.spend(claim, "air-economy", -firm.amount(20, 80), description="Refund of a seat fee")


def _pay_by_card(firm: Firm, claim: MonthClaim, first: int) -> None:
    for line in claim.lines[first:]:
        if line.merchant and _chance(firm, 0.7):
            line.details["paid_by"] = "company-card"
            transaction = firm.charge_card(line)
            if _chance(firm, 0.5):
                line.details["card_transaction_id"] = transaction.id
