"""A claim while it is being made up, and the one or two versions of it that are sent."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Literal

from evals.month.terms import MonthTerms

CENT = Decimal("0.01")
DAY = dt.timedelta(days=1)
TRIP_DAYS = 3

Version = Literal["first", "last"]


def cents(amount: Decimal | int) -> Decimal:
    return Decimal(amount).quantize(CENT, ROUND_HALF_UP)


def bill(*items: tuple[str, Decimal]) -> list[dict[str, Any]]:
    return [{"description": name, "amount": cents(amount)} for name, amount in items]


@dataclass(eq=False, slots=True)
class MonthLine:
    claim: "MonthClaim" = field(repr=False)
    day: dt.date
    category: str
    amount: Decimal
    merchant: str | None
    details: dict[str, Any]
    only_in: Version | None = None

    @property
    def number(self) -> int:
        """In the last version of its claim."""
        return self.claim.lines_in("last").index(self) + 1

    def stated(self) -> dict[str, Any]:
        usual = {"date": self.day, "category": self.category, "amount": self.amount}
        return usual | {"merchant": self.merchant, "receipt": True} | self.details


@dataclass(eq=False, slots=True)
class MonthClaim:
    """For one trip. Times of sending are day ordinals with a fraction, and give the order."""

    claimant: str
    terms: MonthTerms
    start: dt.date
    sent: float
    resent: float | None = None
    currency: str = "USD"
    claim_id: str = ""
    lines: list[MonthLine] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    total_off_by: Decimal | None = None
    """How far the stated total is from the sum of the lines. None states no total."""

    @property
    def days(self) -> list[dt.date]:
        return [self.start + n * DAY for n in range(TRIP_DAYS)]

    @property
    def middle(self) -> dt.date:
        return self.start + DAY

    @property
    def end(self) -> dt.date:
        return self.days[-1]

    @property
    def submitted(self) -> dt.date:
        return dt.date.fromordinal(int(self.sent))

    def lines_in(self, version: Version) -> list[MonthLine]:
        """By date, and then those that a resubmission adds."""
        lines = (line for line in self.lines if line.only_in in (None, version))
        return sorted(lines, key=lambda line: (line.only_in == "last", line.day))

    def submissions(self) -> Iterator[tuple[float, dict[str, Any]]]:
        if self.resent:
            yield self.sent, self._stated("first")
        yield self.resent or self.sent, self._stated("last")

    def _stated(self, version: Version) -> dict[str, Any]:
        lines = self.lines_in(version)
        stated = {
            "claim_id": self.claim_id,
            "claimant": self.claimant,
            "engagement_id": self.terms.engagement_id,
            "currency": self.currency,
            "submitted": self.submitted,
            "trip": {"start": self.start, "end": self.end},
            "lines": [line.stated() for line in lines],
        }
        if self.total_off_by is not None:
            stated["stated_total"] = sum(line.amount for line in lines) + self.total_off_by
        return stated | self.details
