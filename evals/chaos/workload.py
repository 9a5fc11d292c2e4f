"""Distinct claims whose right results are known, and the client that sends them."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from redis import Redis, RedisError

from adapters.ledger import keys

POISON = "POISON"

_CAP = Decimal("280.00")
_TERMS = {
    "matter": "MTR-1",
    "start": "2026-01-01",
    "end": "2026-12-31",
    "terms_version": "T-1",
    "currency": "USD",
    "receipt_threshold": "25.00",
    "schedule": [
        {
            "category": "hotel",
            "reimbursable": True,
            "unit": "night",
            "cap": str(_CAP),
            "advance_approval": False,
        }
    ],
}
_REPEAT_SHARE = 0.05
_WAVE_SECONDS = 3
_TRICKLE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Stay:
    """A hotel bill coded as one night, so that its result depends on the model's reading."""

    claim_id: str
    nights: int
    amount: Decimal

    @property
    def description(self) -> str:
        return f"Hotel, folio {self.claim_id}, {self.nights} nights"

    @property
    def at_issue(self) -> Decimal:
        return max(self.amount - _CAP * self.nights, Decimal(0))

    @property
    def payload(self) -> str:
        line = {
            "date": "2026-02-10",
            "category": "hotel",
            "units": 1,
            "amount": str(self.amount),
            "receipt": True,
            "description": self.description,
        }
        return json.dumps({"claim_id": self.claim_id, "engagement": _TERMS, "lines": [line]})


def stays(count: int, random: Random) -> list[Stay]:
    def stay(number: int) -> Stay:
        nights = random.randint(2, 5)
        cents = random.randint(20_000 * nights, 36_000 * nights)
        return Stay(f"EX-{number}", nights, Decimal(cents).scaleb(-2))

    return [stay(number) for number in range(count)]


class Producer(threading.Thread):
    """Sends claims in waves, and a trickle between them, so that there is always work."""

    def __init__(self, redis: Redis, claims: Sequence[Stay], waves: int, random: Random) -> None:
        super().__init__(daemon=True)
        self._redis = redis
        self._claims = claims
        self._wave = len(claims) / waves
        self._random = random
        self._stopping = threading.Event()
        self._due = 0.0
        self.sent = 0
        self.repeats = 0
        self.refusals = 0

    @property
    def is_behind(self) -> bool:
        return self.sent < min(self._due, len(self._claims))

    def release_wave(self) -> None:
        self._due += self._wave

    def release_all(self) -> None:
        self._due = len(self._claims)

    def stop(self) -> None:
        self._stopping.set()
        self.join()

    def run(self) -> None:
        for claim in self._claims:
            self.send(claim)
            if self._random.random() < _REPEAT_SHARE:
                self.send(self._claims[self._random.randint(0, self.sent)])
                self.repeats += 1
            self.sent += 1
            seconds_a_wave = _WAVE_SECONDS if self.is_behind else _TRICKLE_SECONDS
            if self._stopping.wait(seconds_a_wave / self._wave):
                return

    def send(self, claim: Stay) -> None:
        """Retry until Redis acknowledges, as any sending system must."""
        while not self._stopping.is_set():
            try:
                self._redis.xadd(keys.CLAIMS, {"claim": claim.payload})
            except RedisError:
                self.refusals += 1
                self._stopping.wait(0.1)
            else:
                return
