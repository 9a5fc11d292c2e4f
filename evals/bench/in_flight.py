"""How near two workers come to the ideal, with a slow provider and 200 claims in flight."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from adapters.ledger import keys
from evals.bench.figures import AtLeast, Measurement
from evals.bench.rig import claims, rig, wait_until
from evals.provider import ScriptedProvider
from policy.extras import from_extra

with from_extra("evals"):
    import psutil

_CALL_SECONDS = 1
# The smaller load tells a shortage of processor time from a stall in the design.
_TARGETS = {200: AtLeast(0.9), 80: None}


@dataclass(frozen=True, slots=True)
class Flow:
    claims_a_second: float
    processor_ms_a_claim: dict[str, float]


@dataclass(frozen=True, slots=True)
class _Mark:
    seconds: float
    published: int
    processor_seconds: dict[str, float]

    def since(self, start: "_Mark") -> Flow:
        count = self.published - start.published
        spent = {
            part: 1000 * (seconds - start.processor_seconds[part]) / count
            for part, seconds in self.processor_seconds.items()
        }
        return Flow(count / (self.seconds - start.seconds), spent)


def measure() -> Iterator[Measurement]:
    for in_flight, target in _TARGETS.items():
        flow = steady_flow(in_flight, warm_up=5 * in_flight, count=15 * in_flight)
        rate = flow.claims_a_second
        yield Measurement(f"{in_flight} in flight: claims a second", rate)
        yield Measurement(
            f"{in_flight}: share of the ideal", rate * _CALL_SECONDS / in_flight, target
        )
        for part, spent in flow.processor_ms_a_claim.items():
            yield Measurement(f"{in_flight}: CPU ms a claim, {part}", spent)


def steady_flow(in_flight: int, *, warm_up: int, count: int) -> Flow:
    """The producer runs throughout, keeping a few seconds of work ahead of the workers."""
    ahead = 3 * in_flight
    with rig() as bench, ScriptedProvider(delay=_CALL_SECONDS) as provider:
        settings = {
            "reader": "openai",
            "base_url": provider.base_url("openai"),
            "concurrency": in_flight // 2,
            "max_calls_per_day": 10**6,
            "database_url": bench.new_archive(),
        }
        payloads = claims(warm_up + count + ahead)
        sent = 0

        def feed_until(published: int) -> _Mark:
            def step() -> bool:
                nonlocal sent
                done = bench.published()
                while sent < done + ahead and (payload := next(payloads, None)):
                    bench.store.redis.xadd(keys.CLAIMS, {"claim": payload})
                    sent += 1
                return done >= published

            wait_until(step)
            spent = {part: _processor_seconds(pids) for part, pids in parts.items()}
            return _Mark(time.perf_counter(), bench.published(), spent)

        with bench.worker(**settings) as first, bench.worker(**settings) as second:
            parts = {
                "workers": [first, second],
                "archiving": [
                    child.pid for x in (first, second) for child in psutil.Process(x).children()
                ],
                "Redis": [bench.store.redis.info("server")["process_id"]],
                "producer and provider": [os.getpid()],
            }
            warm = feed_until(warm_up)
            return feed_until(warm_up + count).since(warm)


def _processor_seconds(pids: Sequence[int]) -> float:
    times = (psutil.Process(pid).cpu_times() for pid in pids)
    return sum(each.user + each.system for each in times)
