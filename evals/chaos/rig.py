"""The service under test and all that surrounds it. Waiting on it keeps it supervised."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from adapters.ledger import State, Store, connect, keys
from adapters.redis.server import LocalRedis
from evals.chaos.fleet import Fleet, Worker
from evals.chaos.model import Model
from evals.chaos.workload import Producer, Stay
from evals.postgres import LocalPostgres
from evals.provider import ScriptedProvider
from policy.errors import WaitReason

LEASE_SECONDS = 3
_CALL_SECONDS = 0.1
_PATIENCE_SECONDS = 90
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 2
_SETTINGS = {
    "reader": "openai",
    "lease_seconds": LEASE_SECONDS,
    "call_timeout_seconds": 2,
    "shutdown_seconds": 5,
    "probe_seconds": 0.2,
    "metrics_port": 0,
    "hot_hours": 0,  # So that Redis forgets claims while the faults strike.
}


class StalledError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class ChaosRig:
    server: LocalRedis
    postgres: LocalPostgres
    database_url: str
    store: Store
    fleet: Fleet
    model: Model
    producer: Producer
    poison: Stay
    random: Random

    def hold(self, seconds: float) -> None:
        """Let a fault last. Dead workers are started again, even while Redis is down."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.fleet.replenish()
            time.sleep(_POLL_SECONDS)

    def wait_for(self, what: str, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                raise StalledError(f"waited {_PATIENCE_SECONDS} s for {what}")
            self.hold(_POLL_SECONDS)
            self._renew_spent_budget()

    def wait_for_every_worker(self) -> None:
        """Without this, one healthy worker would hide that the other is stuck."""
        since = time.monotonic()
        self.wait_for(
            "every worker to call the provider",
            lambda: len(self._callers(since)) == len(self.fleet.current) > 0,
        )

    def busy_worker(self) -> Worker:
        """One whose call the provider has just received, and has yet to answer."""
        busy: list[Worker] = []

        def found() -> bool:
            busy.extend(self._callers(since=time.monotonic() - _CALL_SECONDS / 2))
            return bool(busy)

        self.wait_for("a call in flight", found)
        return busy[0]

    def count(self, *states: State) -> int:
        counts = self.store.claims.counts()
        return sum(counts[state] for state in states)

    def _callers(self, since: float) -> list[Worker]:
        called_at = self.model.last_call_at
        return [w for w in self.fleet.current if w.alive and called_at.get(w.name, 0) > since]

    def _renew_spent_budget(self) -> None:
        """Begin a new day, once the workers have had time to overspend the old one."""
        last_call_at = max(self.model.last_call_at.copy().values(), default=0)
        if time.monotonic() - last_call_at < _QUIET_SECONDS:
            return
        gate = self.store.gate.status()
        if gate.closed_for is WaitReason.BUDGET and gate.calls_today:
            today = self.store.redis.time()[0] // 86_400
            self.model.renewals += 1
            self.store.redis.rename(keys.budget(today), keys.budget(today - 1))


@contextmanager
def assembled(
    folder: Path, claims: Sequence[Stay], poison: Stay, *, waves: int, budget: int, random: Random
) -> Iterator[ChaosRig]:
    with ExitStack() as stack:
        server = stack.enter_context(LocalRedis(folder / "redis"))
        store = Store(stack.enter_context(connect(server.url)))
        store.prepare()
        for stream in (keys.RESULTS, keys.FAILED):
            # A consumer that acknowledges nothing keeps every entry for the audit.
            store.redis.xgroup_create(stream, "audit", id="0", mkstream=True)
        postgres = stack.enter_context(LocalPostgres())
        database_url = postgres.new_database()
        provider = stack.enter_context(ScriptedProvider(delay=_CALL_SECONDS))
        addresses = {
            "redis_url": server.url,
            "database_url": database_url,
            "base_url": provider.base_url("openai"),
        }
        fleet = Fleet(folder, _SETTINGS | addresses | {"max_calls_per_day": budget})
        stack.callback(fleet.end)
        model = Model(provider, fleet, [*claims, poison])
        producer = Producer(store.redis, claims, waves, Random(random.random()))
        producer.start()
        stack.callback(producer.stop)
        yield ChaosRig(
            server, postgres, database_url, store, fleet, model, producer, poison, random
        )
