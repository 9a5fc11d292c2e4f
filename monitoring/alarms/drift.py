"""Rules that hold the live service to a baseline's bands."""

import json
from collections.abc import Iterator

from monitoring.alarms.rules import Alarm, Recording, rule_file
from monitoring.bands import LEAST_LIVE_CLAIMS, Band, BandName, Baseline, ReaderVersion

_WINDOW = "1h"
_HOLD = "15m"
_MOST_UNPRICED = 0.01
"""A call that times out has no known cost. One such should not blind the cost band."""

_INFO = "expensecheck_worker_info"
_WORKERS = "expensecheck:band:workers"
_UNCOVERED = "expensecheck:band:uncovered_workers"


def _total(counter: str) -> str:
    increase = f"increase(expensecheck_{counter}[{_WINDOW}])"
    return f"sum({increase} and on (job, instance) {_WORKERS})"


def _ratio(part: str, whole: str) -> str:
    return f"{part} / ({whole} > 0)"


_RESULTS = _total("results_total")
_OUTCOMES = _total('runs_total{outcome=~"done|failed"}')
_TOKENS = _total('model_tokens_total{kind=~"input|output"}')
_OBSERVED = {
    BandName.LATENCY: _ratio(
        _total("check_duration_seconds_sum"), _total("check_duration_seconds_count")
    ),
    BandName.TOKENS: f"{_ratio(_TOKENS, _RESULTS)} > 0",
    BandName.COST: (
        f"{_ratio(_total('model_cost_usd_total'), _RESULTS)} > 0"
        f" unless {_total('model_unpriced_calls_total')}"
        f" > {_MOST_UNPRICED} * {_total('model_calls_total')}"
    ),
    BandName.QUERY_RATE: _ratio(_total('results_total{recommendation="QUERY"}'), _RESULTS),
    BandName.OVERRIDE_RATE: _ratio(_total("overrides_total"), _total("lines_total")),
    BandName.FAILURE_RATE: _ratio(_total('runs_total{outcome="failed"}'), _OUTCOMES),
}

_NO_BAND = Alarm(
    name="ExpensecheckNoBand",
    expr=f"{_UNCOVERED} > 0",
    hold="30m",
    severity="info",
    summary="Drift is not measured",
    description="{{ $value }} of the workers run a reader, model or prompt that has no bands.",
)


def band_rules(baseline: Baseline) -> str:
    return rule_file("expensecheck-bands", _rules(baseline), written_by="expensecheck bands")


def _rules(baseline: Baseline) -> Iterator[Alarm | Recording]:
    running = _selector(baseline.holds_for)
    seen, any_seen = (f"max_over_time({info}[{_WINDOW}])" for info in (running, _INFO))
    # A worker that has stopped still counts, unless its address also served another reader.
    alone = f"{seen} unless on (job, instance) ({any_seen} unless {seen})"
    yield Recording(_WORKERS, f"max by (job, instance) ({alone}) and on () {running}")
    yield Recording(_UNCOVERED, f"count({_INFO} unless {running}) or vector(0)")
    for name in BandName:
        yield from _rules_of(name, baseline.bands[name], running)
    yield _NO_BAND


def _rules_of(name: BandName, band: Band, running: str) -> Iterator[Alarm | Recording]:
    def record(figure: str, expr: str) -> Recording:
        return Recording(f"expensecheck:band:{figure}", expr, {"band": name.value})

    low, high, observed, measured = (
        f'expensecheck:band:{figure}{{band="{name}"}}'
        for figure in ("low", "high", "observed", "measured")
    )
    yield record("observed", _OBSERVED[name])
    if band.limits is None:
        yield record("measured", "vector(0)")
        return
    yield record("low", f"vector({band.limits.low}) and on () {running}")
    yield record("high", f"vector({band.limits.high}) and on () {running}")
    claims = _OUTCOMES if name is BandName.FAILURE_RATE else _RESULTS
    enough = f"{claims} >= {LEAST_LIVE_CLAIMS}"
    yield record("measured", f"count({observed} and on () {enough}) or vector(0)")
    yield Alarm(
        name=f"Expensecheck{name.title().replace('_', '')}OutOfBand",
        expr=f"({observed} > {high} or {observed} < {low}) and {measured} == 1",
        hold=_HOLD,
        severity="warning",
        summary=f"The {name.replace('_', ' ')} band is breached",
        description=(
            f'{{{{ $value | printf "%.3g" }}}} {name.unit} over the last {_WINDOW};'
            f" the band is {band.limits.low:g} to {band.limits.high:g}."
        ),
    )


def _selector(version: ReaderVersion) -> str:
    """A JSON string is a PromQL string too, whatever the model is called."""
    matchers = (
        f"{label}={json.dumps(value or '', ensure_ascii=False)}"
        for label, value in version.model_dump().items()
    )
    return f"{_INFO}{{{', '.join(matchers)}}}"
