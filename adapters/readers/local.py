"""A budget and a reply cache that last as long as the process, for checking without Redis."""

import threading
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal

from adapters.readers.base import Allowance, Reservation
from policy.errors import NotYetError, WaitReason


def _utc_day() -> str:
    return datetime.now(UTC).date().isoformat()


class LocalBudget:
    def __init__(self, allowance: Allowance, *, today: Callable[[], str] = _utc_day) -> None:
        self._allowance = allowance
        self._today = today
        self._lock = threading.Lock()
        self._begin(today())

    def reserve(self, worst_cost_usd: Decimal) -> Reservation:
        most_calls, most_cost = self._allowance.calls, self._allowance.cost_usd
        with self._lock:
            if (today := self._today()) != self._day:
                self._begin(today)
            if self._calls >= most_calls:
                raise NotYetError(
                    WaitReason.BUDGET,
                    f"the budget of {most_calls} calls a day is spent "
                    "(EXPENSECHECK_MAX_CALLS_PER_DAY)",
                )
            if most_cost is not None and self._cost_usd + worst_cost_usd > most_cost:
                raise NotYetError(
                    WaitReason.BUDGET,
                    f"another call could exceed the budget of {most_cost} USD a day "
                    "(EXPENSECHECK_MAX_COST_PER_DAY)",
                )
            reservation = Reservation(uuid.uuid4().hex, today, worst_cost_usd)
            self._calls += 1
            self._cost_usd += worst_cost_usd
            self._unsettled.add(reservation)
            return reservation

    def settle(self, reservation: Reservation, cost_usd: Decimal, *, answered: bool) -> None:
        with self._lock:
            if reservation in self._unsettled:
                self._unsettled.remove(reservation)
                self._cost_usd += cost_usd - reservation.cost_usd

    def _begin(self, day: str) -> None:
        self._day = day
        self._calls = 0
        self._cost_usd = Decimal(0)
        self._unsettled: set[Reservation] = set()


class LocalReplyCache:
    def __init__(self) -> None:
        self._replies: dict[str, str] = {}

    def get(self, key: str) -> str | None:
        return self._replies.get(key)

    def put(self, key: str, reply: str) -> None:
        self._replies[key] = reply
