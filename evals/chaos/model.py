"""The provider's side of the run: it answers, misbehaves on demand, and keeps its own count."""

import signal
import time
from collections import Counter
from collections.abc import Callable, Iterable

from evals.chaos.fleet import Fleet
from evals.chaos.workload import POISON, Stay
from evals.provider import Json, Reply, ScriptedProvider, lines_of, reading, readings

Misbehaviour = Callable[[Stay], Reply]


class Model:
    def __init__(self, provider: ScriptedProvider, fleet: Fleet, claims: Iterable[Stay]) -> None:
        self._provider = provider
        self._fleet = fleet
        self._claims = {claim.description: claim for claim in claims}
        self.misbehaviour: Misbehaviour | None = None
        self.renewals = 0
        self.calls: Counter[tuple[int, int]] = Counter()
        """By budget day: one ends with each renewal, and at a real midnight."""
        self.last_call_at: dict[str, float] = {}
        """By worker."""
        self.answers: Counter[str] = Counter()
        self.babbled_to: set[str] = set()
        self.spoilt = 0
        self.poisonings = 0
        provider.respond = self._respond

    def _respond(self, request: Json) -> Reply:
        caller = self._provider.headers[-1]["authorization"].removeprefix("Bearer ")
        claim = self._claims[lines_of(request)[0]["description"]]
        self.calls[self.renewals, int(time.time() // 86_400)] += 1
        self.last_call_at[caller] = time.monotonic()
        if claim.claim_id == POISON:
            self._fleet.started[caller].send(signal.SIGKILL)
            self.poisonings += 1
        elif misbehave := self.misbehaviour:
            self.spoilt += 1
            return misbehave(claim)
        else:
            self.answers[claim.claim_id] += 1
        return readings(reading(1, "hotel", claim.nights, f"{claim.nights} nights"))
