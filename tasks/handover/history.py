"""What an engagement has handed over."""

import datetime as dt
from dataclasses import dataclass

from pydantic import BaseModel

from adapters.ledger import Store
from policy.errors import ExpenseCheckError
from policy.review.handover import (
    ClosedLine,
    Handover,
    HandoverTotal,
    replay_handovers,
    totals_by_currency,
)


class UnknownHandoverError(ExpenseCheckError):
    """There is no such hand-over, or no such engagement to hand over for."""


@dataclass(frozen=True, slots=True)
class HandedOver:
    handovers: list[Handover]
    """Oldest first."""
    lines: list[ClosedLine]
    """What billing holds once every correction is counted."""

    @property
    def claim_ids(self) -> set[str]:
        return {line.claim_id for line in self.lines}

    @property
    def totals(self) -> dict[str, HandoverTotal]:
        return totals_by_currency(self.lines)


class HandoverSummary(BaseModel):
    handover_id: str
    engagement_id: str
    at: dt.datetime
    by: str
    rows: int
    corrections: int
    totals: dict[str, HandoverTotal]
    claims_gone: int

    @classmethod
    def of(cls, handover: Handover) -> "HandoverSummary":
        stated = {name: getattr(handover, name) for name in cls.model_fields}
        return cls(**stated | {"rows": len(handover.rows)})


def handed_over(store: Store, engagement_id: str) -> HandedOver:
    handovers, handed = replay_handovers(store.handovers.parts(engagement_id))
    return HandedOver(handovers, [line for x in handed.values() for _, line in x.standing.values()])


def recorded_handover(store: Store, engagement_id: str, handover_id: str) -> Handover:
    """As it was first written, whatever has become of its lines. `last` is the latest."""
    for each in reversed(handed_over(store, engagement_id).handovers):
        if handover_id in (each.handover_id, "last"):
            return each
    raise UnknownHandoverError(f"no hand-over {handover_id} is kept for {engagement_id}")
