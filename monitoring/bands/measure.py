"""From checked claims to bands. What the claims do not show is not measured, and says why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from monitoring.bands import LEAST_EVIDENCE_CLAIMS, Band, BandLimits, BandName
from monitoring.bands.prediction import predict_mean, predict_rate
from monitoring.metrics import is_overridden
from policy.results.result import Result

# Changes that are more than chance, yet not worth an alarm.
_SPEND_TOLERANCE = 1.25
_LATENCY_TOLERANCE = 2
_CONTENTION_SECONDS = 0.25
"""In a busy worker a claim also waits for the interpreter, which a recorded run does not show."""


@dataclass(frozen=True, slots=True)
class RunSample:
    """What the bands need of one result."""

    queried: bool
    lines: int
    overrides: int
    tokens: int
    cost_usd: float | None

    @classmethod
    def of(cls, result: Result) -> Self:
        bought = result.provenance
        return cls(
            queried=result.recommendation == "QUERY",
            lines=len(result.lines),
            overrides=sum(map(is_overridden, result.lines)),
            tokens=bought.input_tokens + bought.output_tokens,
            cost_usd=None if bought.cost_usd is None else float(bought.cost_usd),
        )


def measure(
    results: Sequence[RunSample], failures: int, seconds: Sequence[float]
) -> dict[BandName, Band]:
    queries = [(int(each.queried), 1) for each in results]
    overrides = [(each.overrides, each.lines) for each in results]
    outcomes = [(1, 1)] * failures + [(0, 1)] * len(results)
    return {
        BandName.LATENCY: _latency(seconds),
        BandName.TOKENS: _tokens([each.tokens for each in results]),
        BandName.COST: _cost([each.cost_usd for each in results]),
        BandName.QUERY_RATE: _rate(queries, "results"),
        BandName.OVERRIDE_RATE: _rate(overrides, "lines"),
        BandName.FAILURE_RATE: _rate(outcomes, "results and failures", has_floor=False),
    }


def _latency(seconds: Sequence[float]) -> Band:
    def widen(chance: BandLimits) -> tuple[float, float]:
        return 0, chance.high * _LATENCY_TOLERANCE + _CONTENTION_SECONDS

    return _mean(seconds, widen, if_none="only a recorded run carries timings")


def _tokens(tokens: Sequence[int]) -> Band:
    def widen(chance: BandLimits) -> tuple[float, float]:
        return chance.low / _SPEND_TOLERANCE, chance.high * _SPEND_TOLERANCE

    return _mean(tokens, widen, if_none="no hosted tokens were reported")


def _cost(costs: Sequence[float | None]) -> Band:
    priced = [cost for cost in costs if cost is not None]
    if unpriced := len(costs) - len(priced):
        why = f"{unpriced:,} of the results had no price"
        return Band(denominator=len(costs), counted="results", not_measured=why)
    return _mean(priced, lambda x: (0, x.high * _SPEND_TOLERANCE), if_none="nothing was bought")


def _mean(
    values: Sequence[float], widen: Callable[[BandLimits], tuple[float, float]], *, if_none: str
) -> Band:
    if why := (_too_few(values) if any(values) else if_none):
        return Band(denominator=len(values), counted="results", not_measured=why)
    chance = predict_mean(values)
    low, high = widen(chance)
    limits = _rounded(low, chance.usual, high)
    return Band(denominator=len(values), counted="results", limits=limits)


def _rate(claims: Sequence[tuple[int, int]], counted: str, *, has_floor: bool = True) -> Band:
    trials = sum(size for _, size in claims)
    if why := _too_few(claims):
        return Band(denominator=trials, counted=counted, not_measured=why)
    chance = predict_rate(claims)
    limits = _rounded(chance.low if has_floor else 0, chance.usual, chance.high)
    return Band(denominator=trials, counted=counted, limits=limits)


def _too_few(claims: Sequence[object]) -> str | None:
    if len(claims) >= LEAST_EVIDENCE_CLAIMS:
        return None
    return f"too few claims: {len(claims)}, and {LEAST_EVIDENCE_CLAIMS} are needed"


def _rounded(*figures: float) -> BandLimits:
    low, usual, high = (float(f"{figure:.3g}") for figure in figures)
    return BandLimits(low=low, usual=usual, high=high)
