"""Expenses that are too old, dated ahead, or dated after the claimant left."""

from evals.month.claims import DAY
from evals.month.firm import Firm
from evals.month.key import Key

_TAXI = "ground-transport"


def claim_age(firm: Firm, key: Key) -> None:
    for kind, of_limit, days, sign, is_planted in (
        ("a day too old", 1, 1, 1, True),
        ("weeks too old", 1, firm.random.randint(10, 45), 1, True),
        ("dated the day after", 0, -1, 1, True),
        ("dated weeks after", 0, -firm.random.randint(10, 30), 1, True),
        ("exactly the limit", 1, 0, 1, False),
        ("a day within the limit", 1, -1, 1, False),
        ("dated the day it was sent", 0, 0, 1, False),
        ("an old refund", 1, 5, -1, False),
    ):
        claim = firm.claim()
        day = claim.submitted - (of_limit * claim.terms.age_days + days) * DAY
        line = firm.spend(claim, _TAXI, sign * firm.amount(15, 90), day)
        key.either(kind, line, amount=line.amount if is_planted else None)


def after_employment(firm: Firm, key: Key) -> None:
    for kind, category, days, sign, is_planted in (
        ("the day after", _TAXI, 1, 1, True),
        ("a hotel the day after", "hotel", 1, 1, True),
        ("two days after", "courier-print", 2, 1, True),
        ("a week after", _TAXI, 7, 1, True),
        ("the last day", _TAXI, 0, 1, False),
        ("the day before", _TAXI, -1, 1, False),
        ("a fortnight before", "courier-print", -14, 1, False),
        ("a refund after", _TAXI, 2, -1, False),
    ):
        claim = firm.only_claim()
        claim.sent += 8
        claim.details["employment_end"] = claim.end
        line = firm.spend(claim, category, sign * firm.amount(60, 105), claim.end + days * DAY)
        key.either(kind, line, amount=line.amount if is_planted else None)
