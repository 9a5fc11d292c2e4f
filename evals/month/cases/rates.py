"""Amounts against published rates: the per diem and the exchange rate."""

import datetime as dt
from decimal import ROUND_DOWN, Decimal
from typing import Any

from evals.month.claims import CENT, DAY, cents
from evals.month.firm import TRIP_STARTS, Firm
from evals.month.key import Key
from evals.month.publishers import (
    BOSTON,
    EASTER_MONDAY,
    PHOENIX,
    PLACES,
    PORTLAND,
    PORTLAND_MAINE,
    SPRING,
    UNLISTED,
)

_FIRST_AND_LAST_DAY = Decimal("0.75")
_SIDES = (("a cent over", CENT), ("exactly the rate", Decimal(0)))
_THURSDAY, _SATURDAY = dt.date(2026, 3, 12), dt.date(2026, 3, 14)


def per_diem(firm: Firm, key: Key) -> None:
    for side, excess in _SIDES:
        _lodging(firm, key, side, excess)
        _meals(firm, key, side, excess)


def _lodging(firm: Firm, key: Key, side: str, excess: Decimal) -> None:
    for kind, place, start, nights, tax in (
        ("a season across New Year", BOSTON, _THURSDAY, 2, 0),
        ("the first day of a season", PHOENIX, SPRING, 1, 0),
        ("a stay in two seasons", firm.random.choice((BOSTON, PHOENIX)), SPRING - DAY, 2, 0),
        ("one name in two states", firm.random.choice((PORTLAND, PORTLAND_MAINE)), None, 2, 0),
        ("an unlisted place", UNLISTED, None, 1, 0),
        ("with tax on top", PORTLAND, None, 1, 21),
    ):
        claim = firm.only_claim(start)
        allowed = sum(place.lodging(night) for night in claim.days[:nights])
        stated: dict[str, Any] = {"units": nights, **place.stated}
        if tax:
            stated |= {"tax": tax, "supplier_vat_number": "GB980780684"}
        line = firm.spend(claim, "hotel", allowed + tax + excess, claim.start, **stated)
        key.either(f"lodging {side}, {kind}", line, amount=excess)


def _meals(firm: Firm, key: Key, side: str, excess: Decimal) -> None:
    for kind, day, share, count in (
        ("the first day", 0, _FIRST_AND_LAST_DAY, 1),
        ("a full day", 1, Decimal(1), 1),
        ("the last day", 2, _FIRST_AND_LAST_DAY, 1),
        ("two meals of one day", 1, Decimal(1), 2),
    ):
        claim, place = firm.claim(), firm.random.choice(PLACES)
        lunches = [firm.amount(12, 25) for _ in range(count - 1)]
        stated: dict[str, Any] = {"attendees": [claim.claimant], **place.stated}
        lines = [
            firm.spend(claim, "meals", amount, claim.days[day], **stated)
            for amount in (*lunches, place.meals * share + excess - sum(lunches))
        ]
        key.either(f"meals {side}, {kind}", *lines, amount=excess)


def exchange_rate(firm: Firm, key: Key) -> None:
    for kind, start, day, sign in (
        ("too much", None, None, 1),
        ("too little", None, None, -1),
        ("on a Saturday", _THURSDAY, _SATURDAY, firm.random.choice((1, -1))),
        ("on Easter Monday", TRIP_STARTS[-1], EASTER_MONDAY, firm.random.choice((1, -1))),
    ):
        for side, beyond in (("a cent beyond", CENT), ("the last cent within", Decimal(0))):
            claim, euros = firm.claim(start), Decimal(100 * firm.random.randint(1, 4))
            claim.sent = max(claim.sent, (day or claim.end).toordinal() + firm.random.random())
            fair = firm.rates.in_dollars(euros, "EUR", day or claim.middle)
            leeway = (fair * claim.terms.exchange_percent / 100).quantize(CENT, ROUND_DOWN)
            amount = fair + sign * (leeway + beyond)
            original: dict[str, Any] = {"original_amount": euros, "original_currency": "EUR"}
            line = firm.spend(claim, "courier-print", amount, day, **original)
            key.either(f"{side}, {kind}", line, amount=leeway + beyond if beyond else None)
    for currency, paid in (("GBP", 140), ("JPY", 32_000), ("CAD", 260)):
        for side, markup in (("a point beyond", 1), ("a point within", -1)):
            claim = firm.claim()
            fair = cents(firm.rates.in_dollars(Decimal(paid), currency, claim.middle))
            amount = fair * (100 + claim.terms.exchange_percent + markup) / 100
            original = {"original_amount": paid, "original_currency": currency}
            line = firm.spend(claim, "courier-print", amount, **original)
            key.either(
                f"{side}, {currency}", line, amount=line.amount - fair if markup > 0 else None
            )
