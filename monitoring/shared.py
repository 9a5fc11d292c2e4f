"""Gauges of the whole service. One elected worker reports them, so no sum counts them twice."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from monitoring.metrics import PREFIX


@dataclass(frozen=True, slots=True)
class Snapshot:
    claims: Mapping[str, int]
    oldest_queued_seconds: float
    oldest_unfinished_seconds: float
    consumer_lag: Mapping[str, int]
    gate_closed: Mapping[str, bool]
    calls_used: int
    calls_limit: int | None
    cost_used_usd: Decimal
    cost_limit_usd: Decimal | None
    memory_used_bytes: int | None
    memory_limit_bytes: int | None
    archive_lag_seconds: float | None = None
    archive_lag_changes: int | None = None
    """Both None without a lasting archive."""


@dataclass(frozen=True, slots=True)
class Observation:
    redis_up: bool
    snapshot: Snapshot | None = None
    """None if another worker is the one to report."""


class SharedGauges(Collector):
    def __init__(self, observe: Callable[[], Observation]) -> None:
        self._observe = observe

    def collect(self) -> Iterator[GaugeMetricFamily]:
        seen = self._observe()
        yield from _gauge("redis_up", "1 if this worker can reach Redis.", seen.redis_up)
        if seen.snapshot:
            yield from _backlog(seen.snapshot)
            yield from _resources(seen.snapshot)


def _backlog(now: Snapshot) -> Iterator[GaugeMetricFamily]:
    yield _labelled("claims", "Claims in the ledger.", "state", now.claims)
    yield _labelled(
        "consumer_lag",
        "Entries that the stream's slowest consumer group has yet to acknowledge.",
        "stream",
        now.consumer_lag,
    )
    yield _labelled("gate_closed", "1 while model calls are held.", "reason", now.gate_closed)
    yield from _gauge(
        "oldest_queued_seconds",
        "Age of the oldest claim that could run.",
        now.oldest_queued_seconds,
    )
    yield from _gauge(
        "oldest_unfinished_seconds",
        "Age of the oldest claim that is queued, running or waiting.",
        now.oldest_unfinished_seconds,
    )
    yield from _gauge(
        "archive_lag_seconds",
        "Age of the oldest change that the lasting archive lacks.",
        now.archive_lag_seconds,
    )
    yield from _gauge(
        "archive_lag_changes", "Changes that the lasting archive lacks.", now.archive_lag_changes
    )


def _resources(now: Snapshot) -> Iterator[GaugeMetricFamily]:
    for name, what, used, limit in (
        ("budget_calls_{}", "Hosted calls", now.calls_used, now.calls_limit),
        ("budget_cost_{}_usd", "Dollars", now.cost_used_usd, now.cost_limit_usd),
    ):
        left = None if limit is None else max(0, limit - used)
        yield from _gauge(name.format("used"), f"{what} used or reserved this UTC day.", used)
        yield from _gauge(name.format("limit"), f"{what} allowed a day.", limit)
        yield from _gauge(name.format("left"), f"{what} left this UTC day.", left)
    yield from _gauge("redis_memory_used_bytes", "Memory that Redis uses.", now.memory_used_bytes)
    yield from _gauge("redis_memory_limit_bytes", "Redis's maxmemory.", now.memory_limit_bytes)


def _gauge(name: str, meaning: str, value: float | Decimal | None) -> Iterator[GaugeMetricFamily]:
    """A limit that is not set has no series. It is never zero."""
    if value is not None:
        yield GaugeMetricFamily(f"{PREFIX}_{name}", meaning, float(value))


def _labelled(
    name: str, meaning: str, label: str, values: Mapping[str, float]
) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"{PREFIX}_{name}", meaning, labels=[label])
    for each, value in values.items():
        family.add_metric([each], float(value))
    return family
