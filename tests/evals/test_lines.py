"""The reader's targets. These lines are for scoring: never tune on what fails here."""

import hashlib

from adapters.readers.columns import ColumnsReader
from adapters.readers.embedded import EmbeddedReader
from evals.lines import SEALED, LineOutcome, real_trials, score, sealed_trials
from tests.support.shared import shared

RIGHT, QUESTIONED, LEFT_WRONG, BROKEN = LineOutcome


def share(tally, *outcomes):
    return sum(tally[outcome] for outcome in outcomes) / tally.total()


def test_the_sealed_lines_are_as_they_were_sealed():
    digest, _name = SEALED.with_suffix(".sha256").read_text().split()
    assert hashlib.sha256(SEALED.read_bytes()).hexdigest() == digest


def test_the_columns_fix_nothing_and_break_nothing():
    assert score(ColumnsReader(), sealed_trials()) == {
        "miscoded": {LEFT_WRONG: 130},
        "miscounted": {LEFT_WRONG: 130},
        "sound": {RIGHT: 380},
    }


def test_targets_on_the_sealed_lines():
    tallies = score(EmbeddedReader(), sealed_trials())
    for kind in ("miscoded", "miscounted"):
        assert share(tallies[kind], RIGHT) >= 0.80
        assert share(tallies[kind], RIGHT, QUESTIONED) >= 0.92
    assert share(tallies["sound"], BROKEN) <= 0.007
    assert share(tallies["sound"], QUESTIONED) <= 0.05


def test_targets_on_real_lines():
    tallies = score(EmbeddedReader(), real_trials(shared("reading/real.jsonl")))
    assert share(tallies["real, coded rightly"], BROKEN) <= 0.015
    assert share(tallies["real, category spoilt"], RIGHT, QUESTIONED) >= 0.85
    assert share(tallies["real, count spoilt"], RIGHT) >= 0.75
