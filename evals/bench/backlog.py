"""Whether a long backlog slows the service or swells a worker, and what a claim costs Redis."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from adapters.formats import Limits
from adapters.ledger import keys
from evals.bench.figures import Figure, Under
from evals.bench.rig import BenchRig, claims, rig, wait_until
from policy.extras import from_extra
from tasks.submit.claims import submit

with from_extra("evals"):
    import psutil


@dataclass(frozen=True, slots=True)
class _Drain:
    seconds_a_claim: float
    worker_megabytes: float
    bytes_queued: float
    bytes_done: float


def measure(short: int = 10_000, long: int = 100_000) -> Iterator[Figure]:
    with rig() as bench:
        small = _drain(bench, short, timed=short // 2, until=short)
        large = _drain(bench, long, timed=short // 2, until=3 * short)
    for backlog, drain in ((short, small), (long, large)):
        yield Figure(f"backlog {backlog:,}: ms a claim", 1000 * drain.seconds_a_claim)
    yield Figure("long ÷ short: time", large.seconds_a_claim / small.seconds_a_claim, Under(1.2))
    yield Figure(f"worker MB after {short:,} claims", small.worker_megabytes, Under(250))
    yield Figure(f"worker MB after {3 * short:,} of the long", large.worker_megabytes, Under(250))
    yield Figure(
        "long ÷ short: memory", large.worker_megabytes / small.worker_megabytes, Under(1.1)
    )
    yield Figure("Redis bytes a queued claim", small.bytes_queued)
    yield Figure("Redis bytes a finished claim", small.bytes_done)


def _drain(bench: BenchRig, backlog: int, *, timed: int, until: int) -> _Drain:
    """Time the first claims of a backlog, while it is still long."""
    bench.empty()
    store = bench.store
    empty, _ = store.memory()
    submit(store, claims(backlog), Limits())
    # As intake would have, had a worker been running.
    store.redis.xgroup_setid(keys.CLAIMS, keys.INTAKE_GROUP, "$")
    store.tidy()
    queued, _ = store.memory()
    with bench.worker(reader="embedded") as pid:
        started, before = time.perf_counter(), bench.published()
        wait_until(lambda: bench.published() >= before + timed)
        seconds = (time.perf_counter() - started) / (bench.published() - before)
        wait_until(lambda: bench.published() >= until)
        megabytes = psutil.Process(pid).memory_info().rss / 1e6
    done, _ = store.memory()
    return _Drain(seconds, megabytes, (queued - empty) / backlog, (done - empty) / backlog)
