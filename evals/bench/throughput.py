"""Claims a second through one worker and into its archive, against a bare Celery no-op task."""

import time
from collections.abc import Iterator
from statistics import median

from adapters.ledger import keys
from evals.bench import no_op
from evals.bench.figures import AtLeast, Measurement
from evals.bench.rig import BenchRig, claims, rig, wait_until

_TARGETS = {"columns": 0.7, "embedded": 0.5}


def measure(count: int = 2000, rounds: int = 3) -> Iterator[Measurement]:
    """The three take turns, and each ratio is taken within a round."""
    with rig() as bench:
        rates = [
            {"no-op": _no_op_rate(bench, count)}
            | {reader: _claim_rate(bench, count, reader) for reader in _TARGETS}
            for _ in range(rounds)
        ]
    yield Measurement("bare Celery no-op: tasks a second", median(each["no-op"] for each in rates))
    for reader, target in _TARGETS.items():
        yield Measurement(f"{reader}: claims a second", median(each[reader] for each in rates))
        ratio = median(each[reader] / each["no-op"] for each in rates)
        yield Measurement(f"{reader}: × the no-op", ratio, AtLeast(target))


def _no_op_rate(bench: BenchRig, count: int) -> float:
    bench.empty()
    task, redis = no_op.bare_app(bench.url).tasks[no_op.TASK], bench.store.redis
    with bench.process(no_op.__name__):
        started = time.perf_counter()
        for number in range(count):
            task.delay(str(number))
        wait_until(lambda: not redis.exists(keys.QUEUE, "unacked"))
        return count / (time.perf_counter() - started)


def _claim_rate(bench: BenchRig, count: int, reader: str) -> float:
    bench.empty()
    payloads = list(claims(count))
    with bench.worker(reader=reader, database_url=bench.new_archive()):
        started = time.perf_counter()
        for payload in payloads:
            bench.store.redis.xadd(keys.CLAIMS, {"claim": payload})
        wait_until(lambda: bench.published() == count)
        wait_until(bench.is_archived)
        return count / (time.perf_counter() - started)
