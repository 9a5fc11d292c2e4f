"""How near two workers come to the ideal, with a slow provider and 200 claims in flight."""

import time
from collections.abc import Iterator

from adapters.store import keys
from evals.bench.figures import AtLeast, Figure
from evals.bench.rig import claims, rig, wait_until
from evals.provider import ScriptedProvider

_IN_FLIGHT = 200
_CALL_SECONDS = 1
_IDEAL = _IN_FLIGHT / _CALL_SECONDS


def measure(warm_up: int = 2000, count: int = 5000) -> Iterator[Figure]:
    """The producer runs throughout, keeping a few seconds of work ahead of the workers."""
    ahead = 3 * _IN_FLIGHT
    with rig() as bench, ScriptedProvider(delay=_CALL_SECONDS) as provider:
        settings = {
            "reader": "openai",
            "base_url": provider.base_url("openai"),
            "concurrency": _IN_FLIGHT // 2,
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
    rate = (after - before) / (ended - began)
    yield Figure("1 s provider, 200 in flight: claims a second", rate)
    yield Figure("share of the ideal", rate / _IDEAL, AtLeast(0.9))
