"""Whether the checks across claims slow down as the history grows."""

import datetime as dt
import json
import random
import statistics
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing import get_context

from adapters.formats import Limits
from adapters.ledger import Store, connect, keys
from adapters.readers.columns import ColumnsReader
from evals.bench.figures import AtMost, Measurement, Under
from evals.bench.rig import BenchRig, rig
from monitoring.logs import configure_logging
from policy.terms.engagement import Engagement
from tasks.checking.pipeline import Pipeline
from tasks.checking.runner import Runner
from tasks.status import look_up
from tasks.submit.claims import submit
from tasks.terms import register_terms

TODAY = dt.date(2026, 6, 30)
_CLAIMS_A_DAY = 67
_ENGAGEMENTS, _CLAIMANTS, _MERCHANTS, _LINES = 40, 800, 500, 5
# A few merchants take most of the spending, as a taxi app or a hotel chain does.
_POPULARITY = [1 / rank for rank in range(1, _MERCHANTS + 1)]
TERMS = {
    "matter": "M",
    "start": "2000-01-01",
    "end": TODAY,
    "currency": "USD",
    "receipt_threshold": None,
    "schedule": [{"category": "meals", "reimbursable": True, "cap": "75"}],
    "audit": {"duplicate": {}, "split-purchase": {"limit": "75"}, "daily-total": {}},
}


@dataclass(frozen=True, slots=True)
class _Ledger:
    bench: BenchRig
    runner: Runner

    def seconds_for(self, payload: bytes) -> tuple[float, bool]:
        """From submission to the published result, and whether that has a finding."""
        store, started = self.bench.store, time.perf_counter()
        (receipt,) = submit(store, [payload], Limits())
        self.runner.run(receipt.claim_id)
        seconds = time.perf_counter() - started
        result = look_up(store, receipt.claim_id).result
        assert result is not None
        return seconds, bool(result.findings)


def measure(few: int = 10_000, many: int = 100_000, probes: int = 500) -> Iterator[Measurement]:
    """The same new claims go to each ledger in turn, so that they share any noise."""
    configure_logging("warning")
    histories = {
        f"{few:,} claims": (few, _CLAIMS_A_DAY),
        f"{many:,} claims": (many, _CLAIMS_A_DAY),
        f"{many:,} in as many days as {few:,}": (many, _CLAIMS_A_DAY * many // few),
    }
    with ExitStack() as stack:
        benches = [stack.enter_context(rig()) for _ in histories]
        _fill_all(benches, histories.values())
        ledgers = [
            _Ledger(each, Runner(each.store, Pipeline(ColumnsReader()), longest_run_seconds=60))
            for each in benches
        ]
        new = spending("new", probes, probes // 30 + 1)
        runs = zip(*([each.seconds_for(claim) for each in ledgers] for claim in new), strict=True)
    means = []
    for name, outcomes in zip(histories, runs, strict=True):
        means.append(statistics.fmean(seconds for seconds, _ in outcomes))
        yield Measurement(f"{name}: ms a claim", 1000 * means[-1])
        yield Measurement(f"{name}: claims with a finding", sum(found for _, found in outcomes))
    short, long, crowded = means
    yield Measurement("longer history ÷ short", long / short, Under(1.5))
    yield Measurement("busier days ÷ short", crowded / short, AtMost(1.5))


def _fill_all(benches: Iterable[BenchRig], sizes: Iterable[tuple[int, int]]) -> None:
    """Side by side, since this is nearly all of the benchmark's time."""
    with ExitStack() as stack:
        urls = []
        for bench in benches:
            stack.enter_context(bench.without_fsync())
            urls.append(bench.url)
        with ProcessPoolExecutor(len(urls), get_context("spawn")) as pool:
            list(pool.map(_fill, urls, sizes))


def _fill(url: str, size: tuple[int, int]) -> None:
    configure_logging("warning")
    store = Store(connect(url))
    register_terms(store, engagements())
    submit(store, spending("old", *size), Limits())
    # As intake would have, had a worker been running.
    store.redis.xgroup_setid(keys.CLAIMS, keys.INTAKE_GROUP, "$")


def engagements() -> list[Engagement]:
    terms = (TERMS | {"engagement_id": f"E{number}"} for number in range(_ENGAGEMENTS))
    return [Engagement.model_validate(each) for each in terms]


def spending(prefix: str, count: int, a_day: int) -> Iterator[bytes]:
    """From today backwards, so that a longer history adds only older claims."""
    rng = random.Random(prefix)
    for number in range(count):
        lines = [
            {
                "date": str(TODAY - dt.timedelta(number // a_day + rng.randrange(7))),
                "category": "meals",
                "amount": f"{rng.uniform(4, 45):.2f}",
                "merchant": f"Merchant {merchant}",
            }
            for merchant in rng.choices(range(_MERCHANTS), _POPULARITY, k=_LINES)
        ]
        claim = {
            "claim_id": f"{prefix}-{number}",
            "claimant": f"Claimant {rng.randrange(_CLAIMANTS)}",
            "engagement_id": f"E{rng.randrange(_ENGAGEMENTS)}",
            "lines": lines,
        }
        yield json.dumps(claim).encode()
