"""Whether the board slows down as the archive grows."""

import socket
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import httpx2
from sqlalchemy import Connection, Table, func, insert, literal, select, true

from adapters.archive import tables
from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, Store
from adapters.readers.columns import ColumnsReader
from evals.bench.figures import Measurement, Under
from evals.bench.rig import BenchRig, claims, rig, wait_until
from tasks.checking.pipeline import Pipeline
from tasks.submit.claims import submit

_DISTINCT_CLAIMS = 500


def measure(few: int = 10_000, many: int = 1_000_000, requests: int = 100) -> Iterator[Measurement]:
    """Both boards run at once and are asked in turn, so that they share any noise."""
    payloads = list(claims(min(few, _DISTINCT_CLAIMS)))
    with ExitStack() as stack:
        benches = [stack.enter_context(rig()) for _ in (few, many)]
        stores = [
            _filled(x, payloads, count) for x, count in zip(benches, (few, many), strict=True)
        ]
        boards = [stack.enter_context(_board(bench)) for bench in benches]
        client = stores[0].listings.clients()[0]
        claim_id = Pipeline(ColumnsReader()).check(payloads[0]).claim_id
        pages = {
            "queue": ("/", {}),
            "filtered queue": ("/", {"client": client, "verdict": "OVER-CAP"}),
            "search, a common word": ("/search", {"text": "hotel"}),
            "search, an id": ("/search", {"text": f"{claim_id}-1"}),
            "claim": ("/claim", {"id": claim_id}),
        }
        for name, page in pages.items():
            rounds = [[_seconds(board, *page) for board in boards] for _ in range(requests)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            yield Measurement(f"{name}, {few:,} claims: ms", 1000 * small)
            yield Measurement(f"{name}, {many:,} claims: ms", 1000 * large)
            yield Measurement(f"{name}: many ÷ few", large / small, Under(2))


def _database_url(bench: BenchRig) -> str:
    return f"sqlite:///{bench.directory}/archive.sqlite"


def _filled(bench: BenchRig, payloads: list[bytes], count: int) -> Store:
    """Check and archive the claims, then copy their rows under other ids up to the count."""
    options = ArchiveOptions(url=_database_url(bench), hot_seconds=0)
    store = Store(bench.store.redis, archive_options=options)
    pipeline = Pipeline(ColumnsReader())
    with bench.without_fsync():
        for receipt in submit(store, payloads, Limits()):
            lease = store.leases.start(receipt.claim_id)
            assert lease is not None
            store.leases.publish(lease, pipeline.check(lease.payload))
    store.archiver.keep_up()
    with store.archiver.database().writing() as archive:
        for table in (tables.claims, tables.claim_log, tables.queue, tables.claim_words):
            _copy_rows(archive, table, count // len(payloads) - 1)
    store.archiver.database().close()
    return store


def _copy_rows(archive: Connection, table: Table, times: int) -> None:
    """Copies share the originals' bodies, of which a million claims would have 10 GB."""
    counter = select(literal(1).label("n")).cte(recursive=True)
    counter = counter.union_all(select(counter.c.n + 1).where(counter.c.n < times))
    columns = {each.name: each for each in table.c if each is not table.autoincrement_column}
    columns.pop("body", None)
    marks = {"claim_id": "-%d", "change": "-%d", "words": " %d"}
    values = [
        column.concat(func.printf(marks[name], counter.c.n)) if name in marks else column
        for name, column in columns.items()
    ]
    copies = select(*values).join_from(table, counter, true())
    archive.execute(insert(table).from_select(list(columns), copies))


@contextmanager
def _board(bench: BenchRig) -> Iterator[httpx2.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        _, port = probe.getsockname()
    with (
        bench.started("worker", "serve", port=port, database_url=_database_url(bench)),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as board,
    ):
        wait_until(partial(_answers, board))
        yield board


def _answers(board: httpx2.Client) -> bool:
    with suppress(httpx2.TransportError):
        return board.get("/readyz").is_success
    return False


def _seconds(board: httpx2.Client, path: str, query: dict[str, str]) -> float:
    started = time.perf_counter()
    board.get(path, params=query).raise_for_status()
    return time.perf_counter() - started
