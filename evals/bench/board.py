"""Whether the queue page slows down as the ledger grows."""

import socket
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import cycle, islice

import httpx2

from adapters.formats import Limits
from adapters.readers.columns import ColumnsReader
from evals.bench.figures import Figure, Under
from evals.bench.rig import BenchRig, claims, rig, wait_until
from tasks.checking.pipeline import Pipeline
from tasks.submit.claims import submit

_DISTINCT_RESULTS = 500


def measure(few: int = 1000, many: int = 100_000, requests: int = 100) -> Iterator[Figure]:
    """Both boards run at once and are asked in turn, so that they share any noise."""
    with ExitStack() as stack:
        benches = [stack.enter_context(rig()) for _ in (few, many)]
        for bench, count in zip(benches, (few, many), strict=True):
            _fill(bench, count)
        boards = [stack.enter_context(_board(bench)) for bench in benches]
        client = benches[0].store.listings.clients()[0]
        queries = {"queue": {}, "filtered queue": {"client": client, "verdict": "OVER-CAP"}}
        for name, query in queries.items():
            rounds = [[_seconds(board, query) for board in boards] for _ in range(requests)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            yield Figure(f"{name}, {few:,} claims: ms", 1000 * small)
            yield Figure(f"{name}, {many:,} claims: ms", 1000 * large)
            yield Figure(f"{name}: many ÷ few", large / small, Under(2))


def _fill(bench: BenchRig, count: int) -> None:
    """Publish through the real scripts. Only the checking is skipped, by reusing its results."""
    store = bench.store
    results = map(Pipeline(ColumnsReader()).check, claims(_DISTINCT_RESULTS))
    with bench.without_fsync():
        receipts = submit(store, claims(count), Limits())
        for receipt, result in zip(receipts, islice(cycle(results), count), strict=True):
            lease = store.leases.start(receipt.claim_id)
            assert lease is not None
            store.leases.publish(lease, result.model_copy(update={"claim_id": receipt.claim_id}))


@contextmanager
def _board(bench: BenchRig) -> Iterator[httpx2.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        _, port = probe.getsockname()
    with (
        bench.started("worker", "serve", port=port),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as board,
    ):
        wait_until(partial(_answers, board))
        yield board


def _answers(board: httpx2.Client) -> bool:
    with suppress(httpx2.TransportError):
        return board.get("/readyz").is_success
    return False


def _seconds(board: httpx2.Client, query: dict[str, str]) -> float:
    started = time.perf_counter()
    board.get("/", params=query).raise_for_status()
    return time.perf_counter() - started
