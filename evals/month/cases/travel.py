"""Mileage and cabins."""

import datetime as dt
from decimal import Decimal

from evals.month.claims import CENT, DAY, MonthClaim, MonthLine, cents
from evals.month.firm import Firm
from evals.month.key import Key
from evals.month.terms import RATE_RISE, mileage_rate

_TENTH = Decimal("0.1")


def drive(
    firm: Firm,
    claim: MonthClaim,
    miles: Decimal,
    route: int,
    day: dt.date,
    amount: Decimal | None = None,
) -> MonthLine:
    """By default, for what the miles earn on that day."""
    return firm.spend(
        claim,
        "ground-transport",
        amount or miles * mileage_rate(day),
        day,
        description="Own car to the client's site",
        merchant=None,
        miles=miles,
        route_miles=route,
    )


def mileage(firm: Firm, key: Key) -> None:
    for kind, extra in (
        ("a tenth of a mile over the tolerance", _TENTH),
        ("far over the route", Decimal(40)),
        ("exactly the tolerance", Decimal(0)),
        ("a tenth of a mile within the tolerance", -_TENTH),
    ):
        claim, route = firm.claim(), 20 * firm.random.randint(2, 12)
        miles = Decimal(route * (100 + claim.terms.route_percent)) / 100 + extra
        line = drive(firm, claim, miles, route, claim.middle)
        key.either(kind, line, amount=cents(line.amount * extra / miles) if extra > 0 else None)
    for kind, day, rate_day, extra in (
        ("a cent over the rate", RATE_RISE + DAY, RATE_RISE, CENT),
        ("a cent over the old rate", RATE_RISE - DAY, RATE_RISE - DAY, CENT),
        ("the new rate a day early", RATE_RISE - DAY, RATE_RISE, Decimal(0)),
        ("the new rate on its first day", RATE_RISE, RATE_RISE, Decimal(0)),
        ("the old rate on its last day", RATE_RISE - DAY, RATE_RISE - DAY, Decimal(0)),
        ("the old rate after the rise", RATE_RISE, RATE_RISE - DAY, Decimal(0)),
    ):
        route = 2 * firm.random.randint(15, 120)
        amount = route * mileage_rate(rate_day) + extra
        line = drive(firm, firm.claim(RATE_RISE), Decimal(route), route, day, amount)
        excess = line.amount - cents(route * mileage_rate(day))
        key.either(kind, line, amount=excess if excess > 0 else None)


def cabin(firm: Firm, key: Key) -> None:
    for kind, category, short_by, approval, currency, is_planted in (
        ("just too short", "air-premium", _TENTH, None, "USD", True),
        ("hours too short", "air-premium", Decimal(3), None, "USD", True),
        ("approval of 'n/a'", "air-premium", Decimal(2), "n/a", "USD", True),
        ("approval pending", "air-premium", Decimal(1), "pending", "USD", True),
        ("claimed in euros", "air-premium", Decimal(1), None, "EUR", True),
        ("exactly long enough", "air-premium", Decimal(0), None, "USD", False),
        ("just long enough", "air-premium", -_TENTH, None, "USD", False),
        ("short but approved", "air-premium", Decimal(2), "APR-2291", "USD", False),
        ("short in economy", "air-economy", Decimal(2), None, "USD", False),
        ("long and claimed in pounds", "air-premium", Decimal(-3), None, "GBP", False),
    ):
        claim = firm.claim()
        claim.currency = currency
        hours, fare = claim.terms.cabin_hours - short_by, firm.amount(480, 880)
        line = firm.spend(claim, category, fare, claim.start, flight_hours=hours, approval=approval)
        dollars = cents(firm.rates.in_dollars(fare, currency, line.day))
        key.either(kind, line, amount=dollars if is_planted else None)
