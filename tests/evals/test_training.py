import numpy as np
import pytest

from adapters.readers.embedded import EmbeddedReader
from adapters.readers.embedded.category import score
from adapters.readers.embedded.model import BUNDLED_WEIGHTS, CategoryModel
from evals.training import TrainingLine, bundled_examples, data_digest, fit
from evals.validation import outcomes
from policy.claims.reading import LineText
from policy.terms.categories import STANDARD, Category

PLACES = ["Leeds", "York", "Bath", "Hull", "Derby", "Ely", "Wells", "Ripon"]
EXAMPLES = [
    TrainingLine(f"{wording} {place}", label)
    for label, wordings in {
        "hotel": ["Hotel room in", "Overnight stay in", "Lodging at"],
        "soil-tests": ["Borehole sample assay at", "Soil sample analysis for", "Borehole assay in"],
    }.items()
    for wording in wordings
    for place in PLACES
]


@pytest.mark.heavy
def test_the_bundled_weights_were_built_from_the_committed_data():
    built_from = CategoryModel.load(BUNDLED_WEIGHTS).data_digest
    assert built_from == data_digest(bundled_examples()), "run `python -m evals.training`"


@pytest.mark.heavy
def test_training_again_gives_the_bundled_weights():
    bundled, rebuilt = CategoryModel.load(BUNDLED_WEIGHTS), fit(bundled_examples())
    assert (rebuilt.labels, rebuilt.features) == (bundled.labels, bundled.features)
    # Processors round differently.
    np.testing.assert_allclose(rebuilt.weights, bundled.weights, atol=0.05)


def test_fitting_is_deterministic():
    assert fit(EXAMPLES).digest == fit(EXAMPLES).digest


def test_a_reader_learns_a_firms_own_category(tmp_path):
    fit(EXAMPLES).save(tmp_path / "firm.npz")
    categories = [*STANDARD.values(), Category("soil-tests", "laboratory tests", None)]
    line = LineText(1, "hotel", 1, "Borehole sample assay, Truro")
    reading = EmbeddedReader(tmp_path / "firm.npz").read([line], categories).readings[1]
    assert reading.true_category == "soil-tests"


@pytest.mark.parametrize(("heavy", "light"), [("hotel", "soil-tests"), ("soil-tests", "hotel")])
def test_the_heavier_example_wins_a_disagreement(heavy, light):
    model = fit(
        [*EXAMPLES, TrainingLine("Quarry cabin", heavy, 10), TrainingLine("Quarry cabin", light)]
    )
    assert score(model, ["Quarry cabin"])[0].probabilities[heavy] > 0.7


@pytest.mark.parametrize(
    ("examples", "cause"),
    [
        ([TrainingLine("Hotel", "hotel")], "at least two categories"),
        ([*EXAMPLES, TrainingLine("Hotel", "hotel", 0)], "above zero"),
        ([TrainingLine("abc", "one"), TrainingLine("xyz", "two")], "more examples"),
    ],
)
def test_unusable_examples_are_refused(examples, cause):
    with pytest.raises(ValueError, match=cause):
        fit(examples)


def test_validation_tells_a_fix_from_a_break():
    model = CategoryModel.load(BUNDLED_WEIGHTS)
    right = outcomes(model, [TrainingLine("Taxi to the office", "ground-transport")])
    wrong = outcomes(model, [TrainingLine("Taxi to the office", "hotel")])
    assert right == {("sound", "left"): 1, ("miscoded", "fixed"): 1}
    assert wrong["sound", "broken"] == 1
