"""Where the figure of a healthy live sample will fall, given the claims seen so far.

Each interval allows for chance twice: in the evidence, and in the smallest sample that is judged.
"""

import math
import statistics
from collections.abc import Sequence

from scipy import stats

from monitoring.bands import LEAST_LIVE_CLAIMS, BandLimits

TAIL = 1e-4
"""The chance that one healthy sample falls beyond one limit."""


def predict_mean(values: Sequence[float]) -> BandLimits:
    """Student's interval on a log scale, as times and sizes have a long upper tail."""
    mean = statistics.fmean(values)
    variation = statistics.stdev(values) / mean
    error = variation * math.sqrt(1 / len(values) + 1 / LEAST_LIVE_CLAIMS)
    factor = math.exp(stats.t.isf(TAIL, len(values) - 1) * error)
    return BandLimits(low=mean / factor, usual=mean, high=mean * factor)


def predict_rate(claims: Sequence[tuple[int, int]]) -> BandLimits:
    """From each claim's events and trials. A beta-binomial, so none seen is not none expected."""
    events, trials = map(sum, zip(*claims, strict=True))
    rate = events / trials
    independent = trials / _design_effect(claims, rate, trials)
    live = math.floor(LEAST_LIVE_CLAIMS * independent / len(claims))
    expected = stats.betabinom(live, rate * independent + 1, (1 - rate) * independent + 1)
    # Half an event more each way keeps a limit clear of the last healthy count.
    low, high = (expected.ppf(TAIL) - 0.5) / live, (expected.isf(TAIL) + 0.5) / live
    return BandLimits(low=max(0, low), usual=rate, high=min(1, high))


def _design_effect(claims: Sequence[tuple[int, int]], rate: float, trials: int) -> float:
    """How many trials say as much as one independent trial: a claim's lines go wrong together."""
    if rate in (0, 1):  # Nothing shows how they cluster, so assume the worst.
        return trials / len(claims)
    spread = sum((events - rate * size) ** 2 for events, size in claims)
    return max(1, spread / (trials * rate * (1 - rate)))
