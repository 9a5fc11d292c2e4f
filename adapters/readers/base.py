"""What every reader offers, and what a hosted one needs from its surroundings."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from policy.claims.reading import ClaimReading, LineText
from policy.terms.categories import Category


class Reader(Protocol):
    """One instance serves all of a worker's threads."""

    @property
    def name(self) -> str: ...

    @property
    def model(self) -> str | None: ...

    @property
    def prompt_version(self) -> str | None: ...

    def read(self, lines: Sequence[LineText], categories: Sequence[Category]) -> ClaimReading:
        """Read one claim's lines. Raises `CheckError`, or `NotYetError` if it should wait."""


@dataclass(frozen=True, slots=True)
class Allowance:
    """What hosted calls may use in one UTC day."""

    calls: int
    cost_usd: Decimal | None = None


@dataclass(frozen=True, slots=True)
class Reservation:
    token: str
    day: str
    cost_usd: Decimal


class Budget(Protocol):
    def reserve(self, worst_cost_usd: Decimal) -> Reservation:
        """Take one call and its worst-case cost, or raise `NotYetError`."""

    def settle(self, reservation: Reservation, cost_usd: Decimal, *, answered: bool) -> None:
        """Replace the reserved cost with the real one. `answered` shows that the provider is up."""


class ReplyCache(Protocol):
    """Replies that have been paid for, by a hash of the whole request."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, reply: str) -> None: ...
