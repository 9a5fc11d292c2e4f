"""`terms what-if` beside `check` on the same claims: each whole command's processor time."""

import json
import resource
from collections.abc import Iterator

from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, Store
from adapters.readers.columns import ColumnsReader
from evals.bench.figures import Measurement, Under
from evals.bench.rig import BenchRig, rig
from evals.bench.terms.rows import engagement_claims, plain_terms
from monitoring.logs import configure_logging
from policy.terms.engagement import Engagement
from tasks.checking.pipeline import Pipeline
from tasks.checking.runner import Runner
from tasks.submit.claims import submit
from tasks.terms import register_terms


def measure(claims: int = 10_000) -> Iterator[Measurement]:
    configure_logging("warning")
    terms, payloads = plain_terms(), list(engagement_claims(claims))
    halved = [
        x | {"cap": int(float(x["cap"]) / 2)} if x.get("cap") else x for x in terms["schedule"]
    ]
    with rig() as bench:
        _finish(bench, Engagement.model_validate(terms), payloads)
        (bench.directory / "claims.jsonl").write_bytes(b"\n".join(payloads))
        (bench.directory / "proposed.json").write_text(json.dumps(terms | {"schedule": halved}))
        check, results = _run(bench, "check", "claims.jsonl", "--terms", "proposed.json")
        what_if, changes = _run(bench, "terms", "what-if", "proposed.json")
    assert results == claims
    yield Measurement(f"seconds to check {claims:,} claims", check)
    yield Measurement("seconds for what-if", what_if)
    yield Measurement("lines that would change", changes)
    yield Measurement("what-if ÷ check", what_if / check, Under(1))


def _database(bench: BenchRig) -> str:
    return f"sqlite:///{bench.directory}/archive.sqlite"


def _finish(bench: BenchRig, terms: Engagement, payloads: list[bytes]) -> None:
    """And archive them, as a worker would."""
    store = Store(bench.store.redis, archive_options=ArchiveOptions(url=_database(bench)))
    runner = Runner(store, Pipeline(ColumnsReader()), longest_run_seconds=60)
    register_terms(store, [terms])
    with bench.without_fsync():
        for receipt in list(submit(store, payloads, Limits())):
            runner.run(receipt.claim_id)
        store.archiver.catch_up()


def _run(bench: BenchRig, *arguments: str) -> tuple[float, int]:
    """The command's processor time, and how many JSON objects it printed."""
    before = _seconds_of_children()
    database = _database(bench)
    with bench.started("worker", *arguments, "--json", database_url=database) as (child, log):
        if child.wait():
            raise RuntimeError(log.read_text()[-500:])
    printed = sum(b'"claim_id"' in line for line in log.read_bytes().splitlines())
    return _seconds_of_children() - before, printed


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
