from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from adapters.readers.embedded import EmbeddedReader
from monitoring.bands import LEAST_LIVE_CLAIMS, Baseline
from monitoring.bands.measure import RunSample, measure
from monitoring.bands.prediction import predict_mean, predict_rate

SHIPPED = Path(__file__).parents[2] / "deploy" / "prometheus" / "bands.json"
HOSTED = RunSample(queried=False, lines=4, overrides=0, tokens=1000, cost_usd=0.002)


def test_the_shipped_bands_hold_for_the_bundled_model():
    holds_for = Baseline.model_validate_json(SHIPPED.read_bytes()).holds_for
    reader = EmbeddedReader()

    assert (holds_for.reader, holds_for.model, holds_for.prompt_version) == (
        reader.name,
        reader.model,
        reader.prompt_version,
    ), "measure them again, as docs/operator/alarms.md says"


def share_outside(limits, figures):
    return np.mean((figures < limits.low) | (figures > limits.high))


@pytest.mark.parametrize("evidence", [100, 620])
@pytest.mark.parametrize("rate", [0.002, 0.05, 0.5])
@pytest.mark.parametrize("lines_wrong_together", [1, 5])
def test_healthy_rates_stay_inside_and_drifted_ones_do_not(evidence, rate, lines_wrong_together):
    random, size = np.random.default_rng(0), lines_wrong_together
    false_alarms, caught = [], []
    for _ in range(40):
        limits = predict_rate([(size * int(x), size) for x in random.random(evidence) < rate])
        for shares, live in ((false_alarms, rate), (caught, rate + 0.35)):
            figures = random.binomial(LEAST_LIVE_CLAIMS, live, 2000) / LEAST_LIVE_CLAIMS
            shares.append(share_outside(limits, figures))

    assert np.mean(false_alarms) < 0.001
    assert np.mean(caught) > 0.95


@pytest.mark.parametrize("evidence", [100, 620])
def test_healthy_means_stay_inside_despite_a_long_tail_and_doubled_ones_do_not(evidence):
    random = np.random.default_rng(0)
    live = random.lognormal(0, 0.7, (2000, LEAST_LIVE_CLAIMS)).mean(axis=1)
    bands = [predict_mean(random.lognormal(0, 0.7, evidence).tolist()) for _ in range(100)]

    assert np.mean([share_outside(limits, live) for limits in bands]) < 0.001
    assert np.mean([share_outside(limits, 2 * live) for limits in bands]) > 0.95


def test_more_evidence_narrows_a_band():
    little, much = (predict_rate([(1, 1), (0, 1)] * pairs) for pairs in (50, 5000))

    assert little.low < much.low < 0.5 < much.high < little.high


def test_each_band_has_its_own_denominator():
    results = [replace(HOSTED, queried=True, overrides=2)] * 30 + [HOSTED] * 90

    bands = measure(results, failures=30, seconds=[1, 3] * 55)

    assert {name: (band.limits.usual, band.denominator) for name, band in bands.items()} == {
        "latency": (2, 110),
        "tokens": (1000, 120),
        "cost": (0.002, 120),
        "query_rate": (0.25, 120),
        "override_rate": (0.125, 480),
        "failure_rate": (0.2, 150),
    }


def test_evidence_that_never_varies_still_leaves_room():
    bands = measure([HOSTED] * 100, failures=0, seconds=[1] * 100)

    assert all(band.limits.low <= band.limits.usual < band.limits.high for band in bands.values())


@pytest.mark.parametrize(
    ("results", "name", "why"),
    [
        ([HOSTED] * 100, "latency", "only a recorded run"),
        ([replace(HOSTED, tokens=0)] * 100, "tokens", "no hosted tokens"),
        ([replace(HOSTED, cost_usd=0)] * 100, "cost", "nothing was bought"),
        ([HOSTED] * 100 + [replace(HOSTED, cost_usd=None)], "cost", "1 of the results had no"),
        ([HOSTED] * 99, "tokens", "too few claims: 99"),
        ([HOSTED] * 99, "override_rate", "too few claims: 99"),
        ([], "failure_rate", "too few claims: 0"),
    ],
)
def test_what_the_evidence_does_not_show_is_not_measured(results, name, why):
    band = measure(results, failures=0, seconds=[])[name]

    assert band.limits is None
    assert why in band.not_measured
