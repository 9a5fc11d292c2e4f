"""What one worker counts. Every label comes from a closed list, and none from a claim's text."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from policy.audit.run import CHECK_IDS
from policy.claims.reading import PERSON, Usage
from policy.errors import ErrorCode
from policy.results.result import LineResult, Result
from policy.results.verdicts import Verdict
from policy.rules.trust import is_fallback_warning

PREFIX = "expensecheck"
REGISTRY = CollectorRegistry()

disable_created_metrics()  # type: ignore[no-untyped-call]
ProcessCollector(namespace=PREFIX, registry=REGISTRY)

_WORK_SECONDS = (
    0.001,
    0.0025,
    0.005,
    0.01,
    0.025,
    0.05,
    0.1,
    0.25,
    0.5,
    1,
    2.5,
    5,
    10,
    30,
    60,
    180,
)
_WAIT_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200, 86_400)


class RunOutcome(StrEnum):
    DONE = "done"
    FAILED = "failed"
    WAITING = "waiting"
    SUPERSEDED = "superseded"
    INTERRUPTED = "interrupted"


def _counter(name: str, meaning: str, **label: Iterable[str]) -> Counter:
    """Every known series starts at zero, or `rate()` would miss its first event."""
    counter = Counter(name, meaning, tuple(label), namespace=PREFIX, registry=REGISTRY)
    for values in label.values():
        for value in values:
            counter.labels(value)
    return counter


def _gauge(name: str, meaning: str, *labels: str) -> Gauge:
    return Gauge(name, meaning, labels, namespace=PREFIX, registry=REGISTRY)


def _histogram(name: str, meaning: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
    return Histogram(name, meaning, labels, namespace=PREFIX, registry=REGISTRY, buckets=buckets)


WORKER_INFO = _gauge(
    "worker_info", "1 for each running worker.", "reader", "model", "prompt_version", "version"
)
INTAKE_PAUSED = _gauge("intake_paused", "1 while Redis is too full to admit claims.")

CLAIM_SECONDS = _histogram(
    "claim_duration_seconds", "From submission, replay or answer to the result.", _WAIT_SECONDS
)
QUEUE_SECONDS = _histogram(
    "queue_wait_seconds", "From submission, replay or answer to the start of a run.", _WAIT_SECONDS
)
CHECK_SECONDS = _histogram(
    "check_duration_seconds", "Parsing, reading and rechecking one claim.", _WORK_SECONDS
)
_STAGE_SECONDS = _histogram("stage_duration_seconds", "One stage of a run.", _WORK_SECONDS, "stage")
STAGES = {stage: _STAGE_SECONDS.labels(stage) for stage in ("parse", "read", "recheck", "publish")}
MODEL_CALL_SECONDS = _histogram(
    "model_call_duration_seconds", "One attempt at a hosted model.", _WORK_SECONDS
)

MODEL_CALLS = _counter("model_calls", "Attempts at a hosted model, by how they ended.", outcome=())
MODEL_RETRIES = _counter("model_retries", "Attempts repeated at once, by the fault.", outcome=())
MODEL_TOKENS = _counter(
    "model_tokens", "Tokens bought. Input includes cached.", kind=("input", "cached", "output")
)
MODEL_COST = _counter("model_cost_usd", "Estimated cost of the calls that had a price.")
UNPRICED_CALLS = _counter("model_unpriced_calls", "Calls whose cost is unknown.")

RUNS = _counter("runs", "Runs of a claim, by how they ended.", outcome=RunOutcome)
FAILURES = _counter("failures", "Claims given up, by error code.", code=ErrorCode)
LAPSED_LEASES = _counter("lapsed_leases", "Claims taken back from a worker that fell silent.")
RESULTS = _counter("results", "Results published.", recommendation=("CLEAR", "QUERY"))
LINES = _counter("lines", "Lines in published results.", verdict=Verdict)
OVERRIDES = _counter("overrides", "Lines that a reader read otherwise than their columns.")
QUESTIONS = _counter("questions", "Lines with a question.")
FALLBACKS = _counter("fallbacks", "Lines checked by their columns for want of a usable reading.")
FINDINGS = _counter("findings", "Findings in published results.", check=CHECK_IDS)
AT_ISSUE = _counter("amount_at_issue", "Money at issue in published results.", currency=())


@cache
def series(counter: Counter, label: str) -> Counter:
    """`labels()` validates and locks on every call, which shows at a thousand claims a second."""
    return counter.labels(label)


def is_overridden(line: LineResult) -> bool:
    read = (line.true_category or line.coded_category, line.covered_units)
    return line.read_by != PERSON and read != (line.coded_category, line.units)


def count_result(result: Result) -> None:
    series(RESULTS, result.recommendation).inc()
    series(AT_ISSUE, result.currency).inc(float(result.amount_at_issue_total))
    for line in result.lines:
        series(LINES, line.verdict).inc()
        if is_overridden(line):
            OVERRIDES.inc()
        if line.questions:
            QUESTIONS.inc()
    for finding in result.findings:
        series(FINDINGS, finding.check).inc()
    for _ in filter(is_fallback_warning, result.warnings):
        FALLBACKS.inc()


def count_call(outcome: str, seconds: float, usage: Usage) -> None:
    series(MODEL_CALLS, outcome).inc()
    MODEL_CALL_SECONDS.observe(seconds)
    series(MODEL_TOKENS, "input").inc(usage.input_tokens)
    series(MODEL_TOKENS, "cached").inc(usage.cached_tokens)
    series(MODEL_TOKENS, "output").inc(usage.output_tokens)
    if usage.cost_usd is None:
        UNPRICED_CALLS.inc()
    else:
        MODEL_COST.inc(float(usage.cost_usd))
