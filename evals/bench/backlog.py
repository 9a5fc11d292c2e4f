"""Whether a long backlog slows the service or swells a worker, and what a claim costs Redis."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from adapters.formats import Limits
from adapters.ledger import State, keys
from evals.bench.figures import Measurement, Under
from evals.bench.rig import BenchRig, claims, rig, wait_until
from policy.extras import from_extra
from tasks.review.answer import answer
from tasks.status import look_up
from tasks.submit.claims import submit

with from_extra("evals"):
    import psutil


@dataclass(frozen=True, slots=True)
class _Drain:
    seconds_a_claim: float
    worker_megabytes: float
    bytes_queued: float
    bytes_done: float


def measure(short: int = 10_000, long: int = 100_000) -> Iterator[Measurement]:
    with rig() as bench:
        small = _drain(bench, short, timed=short // 2, until=short)
        large = _drain(bench, long, timed=short // 2, until=3 * short)
    for backlog, drain in ((short, small), (long, large)):
        yield Measurement(f"backlog {backlog:,}: ms a claim", 1000 * drain.seconds_a_claim)
    yield Measurement(
        "long ÷ short: time", large.seconds_a_claim / small.seconds_a_claim, Under(1.2)
    )
    yield Measurement(f"worker MB after {short:,} claims", small.worker_megabytes, Under(250))
    yield Measurement(
        f"worker MB after {3 * short:,} of the long", large.worker_megabytes, Under(250)
    )
    yield Measurement(
        "long ÷ short: memory", large.worker_megabytes / small.worker_megabytes, Under(1.1)
    )
    yield Measurement("Redis bytes a queued claim", small.bytes_queued)
    yield Measurement("Redis bytes a finished claim", small.bytes_done)
    yield from measure_turns(long // 2)


def measure_turns(backlog: int) -> Iterator[Measurement]:
    """How long others wait for a result while one producer's backlog is read, and after."""
    with rig() as bench:
        store = bench.store
        reviewed, *others = claims(3)
        with bench.without_fsync():
            [sent] = submit(store, [reviewed], Limits())
            writes = store.redis.pipeline(transaction=False)
            for payload in claims(backlog):
                writes.xadd(keys.CLAIMS, {"claim": payload})
            writes.execute()

        def seconds_until_done(claim_id: str) -> float:
            started = time.perf_counter()
            wait_until(lambda: look_up(store, claim_id).state is State.DONE)
            return time.perf_counter() - started

        def waits(stage: str, payload: bytes) -> Iterator[Measurement]:
            name = f"behind {backlog:,} {stage}: seconds for"
            [other] = submit(store, [payload], Limits(), sender="other")
            yield Measurement(f"{name} a claim", seconds_until_done(other.claim_id), Under(5))
            answer(store, Limits(), sent.claim_id, line=1, category="other", units=1, by="Ann")
            yield Measurement(f"{name} an answer", seconds_until_done(sent.claim_id), Under(5))

        with bench.worker(reader="embedded"):
            started = time.perf_counter()
            seconds_until_done(sent.claim_id)
            yield from waits("unread", others[0])
            wait_until(lambda: not store.redis.xinfo_groups(keys.CLAIMS)[0]["lag"])
            yield Measurement(f"seconds to read {backlog:,}", time.perf_counter() - started)
            yield from waits("queued", others[1])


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
