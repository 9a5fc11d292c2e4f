"""How near two workers come to the ideal, with a slow provider and 200 claims in flight."""

import time
from collections.abc import Iterator

from adapters.store import keys
from evals.bench.figures import AtLeast, Figure
from evals.bench.rig import claims, rig, wait_until
from evals.provider import ScriptedProvider

_CALL_SECONDS = 1
# The smaller load tells a shortage of processor time from a stall in the design.
_TARGETS = {200: AtLeast(0.9), 80: None}


def measure() -> Iterator[Figure]:
    for in_flight, target in _TARGETS.items():
        rate = steady_rate(in_flight, warm_up=5 * in_flight, count=15 * in_flight)
        yield Figure(f"{in_flight} in flight: claims a second", rate)
        yield Figure(f"{in_flight}: share of the ideal", rate * _CALL_SECONDS / in_flight, target)


def steady_rate(in_flight: int, *, warm_up: int, count: int) -> float:
    """The producer runs throughout, keeping a few seconds of work ahead of the workers."""
    ahead = 3 * in_flight
    with rig() as bench, ScriptedProvider(delay=_CALL_SECONDS) as provider:
        settings = {
            "reader": "openai",
            "base_url": provider.base_url("openai"),
            "concurrency": in_flight // 2,
            "max_calls_per_day": 10**6,
        }
        payloads = claims(warm_up + count + ahead)
        sent = 0

        def feed_until(published: int) -> tuple[float, int]:
            def step() -> bool:
                nonlocal sent
                done = bench.published()
                while sent < done + ahead and (payload := next(payloads, None)):
                    bench.store.redis.xadd(keys.CLAIMS, {"claim": payload})
                    sent += 1
                return done >= published

            wait_until(step)
            return time.perf_counter(), bench.published()

        with bench.worker(**settings), bench.worker(**settings):
            (began, before), (ended, after) = feed_until(warm_up), feed_until(warm_up + count)
    return (after - before) / (ended - began)
