"""`preflight`: the smallest real call to each dependency."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

import typer
from rich.text import Text

from policy.claims.reading import LineText
from policy.errors import ExpenseCheckError, NotYetError, UsageError
from policy.terms.categories import STANDARD
from worker.cli.options import AsJson, Reader
from worker.cli.output.terminal import print_json, print_table, usd
from worker.connection import address, connected
from worker.settings import Settings, load_settings

if TYPE_CHECKING:
    from adapters.ledger import Store

_SAMPLE = LineText(line=1, category="hotel", units=1, description="Hotel, two nights")
_SAMPLE_CLAUSE = "Hotels are reimbursed up to $250 a night."
_COLOURS = {"ok": "green", "warning": "yellow", "skipped": "dim", "failed": "bold red"}


@dataclass(frozen=True, slots=True)
class _Probe:
    dependency: str
    status: Literal["ok", "warning", "skipped", "failed"]
    detail: str
    seconds: float = 0
    cost_usd: Decimal | None = Decimal(0)


def preflight(reader: Reader = None, as_json: AsJson = False) -> None:
    """Make the smallest real call to Redis and to the reader, and show seconds and cost."""
    from adapters.redis.server import LocalRedis
    from monitoring.logs import configure_logging
    from worker.wiring import open_store

    settings = load_settings(reader=reader, cascade=False)
    configure_logging(settings.log_level)
    if settings.redis_url or LocalRedis.saved_url(settings.data_dir / "redis"):
        redis = _timed("redis", lambda: _probe_redis(settings))
    else:
        redis = _Probe("redis", "skipped", "None is configured; `up` would start its own.")
    store = open_store(settings) if redis.status in ("ok", "warning") else None
    probes = [redis, _timed("reader", lambda: _probe_reader(settings, store))]
    if settings.is_hosted and probes[-1].status != "failed":
        probes.append(_timed("letters", lambda: _probe_letters(settings, store)))

    if as_json:
        for probe in probes:
            print_json(asdict(probe))
    else:
        print_table(("Dependency", "Status", "Seconds", "Cost", "Detail"), map(_row, probes))
    if any(probe.status == "failed" for probe in probes):
        raise typer.Exit(1)


def _timed(dependency: str, call: Callable[[], _Probe]) -> _Probe:
    started = time.perf_counter()
    try:
        probe = call()
    except UsageError:
        raise
    except ExpenseCheckError as error:
        # A reading that failed may still have been paid for.
        cost = None if dependency == "reader" else Decimal(0)
        probe = _Probe(dependency, "failed", str(error), cost_usd=cost)
    return replace(probe, seconds=round(time.perf_counter() - started, 3))


def _probe_redis(settings: Settings) -> _Probe:
    with connected(settings) as store:
        store.redis.ping()
        warnings = store.durability_warnings()
    detail = " ".join([f"Answers at {address(settings)}.", *(f"{each}." for each in warnings)])
    return _Probe("redis", "warning" if warnings else "ok", detail)


def _probe_reader(settings: Settings, store: "Store | None") -> _Probe:
    from worker.wiring import build_pipeline

    reader = build_pipeline(settings, store, save_replies=False).reader
    read = reader.read([_SAMPLE], tuple(STANDARD.values()))
    who = f"{reader.name} ({reader.model})" if reader.model else reader.name
    if (reading := read.readings.get(_SAMPLE.line)) is None:
        return _Probe("reader", "warning", f"{who} gave no reading.", cost_usd=read.usage.cost_usd)
    detail = (
        f'{who} read "{_SAMPLE.description}" as {reading.true_category} × {reading.covered_units}.'
    )
    return _Probe("reader", "ok", detail, cost_usd=read.usage.cost_usd)


def _probe_letters(settings: Settings, store: "Store | None") -> _Probe:
    """At worst a warning: a model that cannot draft terms can still check claims."""
    from adapters.letters.hosted.extractor import HostedExtractor
    from policy.letters.document import ClientDocument, Passage
    from worker.wiring import build_hosted_model

    model = build_hosted_model(settings, store, save_replies=False)
    passage = Passage(document="sample", index=0, text=_SAMPLE_CLAUSE)
    letter = ClientDocument(name="sample", sha256="", passages=(passage,))
    try:
        (clause,), usage = HostedExtractor(model, lambda _: [passage]).extract_with_usage([letter])
    except NotYetError as error:
        return _Probe("letters", "warning", str(error), cost_usd=None)
    caps = [x.figure.value for x in clause.statements if x.kind == "cap" and x.figure]
    if clause.question or not caps:
        detail = f'No cap was drafted from "{_SAMPLE_CLAUSE}" {clause.question or ""}'
        return _Probe("letters", "warning", detail.strip(), cost_usd=usage.cost_usd)
    detail = f'Drafted a cap of {caps[0]} from "{_SAMPLE_CLAUSE}"'
    return _Probe("letters", "ok", detail, cost_usd=usage.cost_usd)


def _row(probe: _Probe) -> tuple[object, ...]:
    cost = "unknown" if probe.cost_usd is None else usd(probe.cost_usd)
    status = Text(probe.status, _COLOURS[probe.status])
    return probe.dependency, status, f"{probe.seconds:.3f}", cost, probe.detail
