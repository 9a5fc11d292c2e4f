"""Firms whose claims fall in the same days, however many they send."""

import datetime as dt
import json
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from adapters.formats import Limits
from adapters.formats.source import InputFile
from adapters.rates.statements import Statements
from evals.bench.history import TERMS, TODAY, engagements, spending
from policy.rules.reference import Reference
from policy.terms.engagement import Engagement

_DAYS_OF_SENDING = 7
_DAYS_ON_THE_CARD, _TRIP_DAYS, _NEVER_CLAIMED = 28, 3, 0.01
_HOLDER = "Travel Desk"


class Workload(NamedTuple):
    claims: Sequence[bytes]
    terms: Sequence[Engagement]
    reference: Reference = Reference()


def same_days(count: int) -> Workload:
    """A week of the firm of the `history` benchmark, oldest first."""
    return Workload(list(spending("C", count, -(-count // _DAYS_OF_SENDING)))[::-1], engagements())


def shared_card(count: int) -> Workload:
    """Four weeks of short trips, in no order, on one card. A few charges are never claimed."""
    chance, claims, rows = Random(0), [], ["Cardholder,Date,Merchant,Amount,Currency"]
    for number in range(count):
        start = TODAY - dt.timedelta(_TRIP_DAYS + chance.randrange(_DAYS_ON_THE_CARD))
        lines: list[dict[str, str]] = []
        for offset in range(_TRIP_DAYS):
            day, amount = start + dt.timedelta(offset), f"{chance.uniform(4, 70):.2f}"
            posted = day + dt.timedelta(chance.randrange(3))
            rows.append(f"{_HOLDER},{posted},Diner,{amount},USD")
            if not lines or chance.random() > _NEVER_CLAIMED:
                line = {"date": str(day), "category": "meals", "amount": amount}
                lines.append(line | {"paid_by": "company-card"})
        claim = {"claim_id": f"C-{number}", "claimant": _HOLDER, "engagement_id": "E"}
        claims.append(json.dumps(claim | {"lines": lines}).encode())
    terms = Engagement.model_validate(TERMS | {"engagement_id": "E", "audit": {"card-match": {}}})
    statements = Statements([InputFile("card.csv", "\n".join(rows).encode())], Limits())
    return Workload(claims, [terms], Reference(statements=statements))
