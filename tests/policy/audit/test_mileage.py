import pytest

from adapters.formats import Limits, load_terms
from policy.terms.engagement import Engagement
from tests.support.audit import audited, found, result_of
from tests.support.claims import terms

RATES = {"2026-07-01": "0.76", "2026-01-01": "0.725"}
DRIVE = {"category": "mileage", "miles": "100", "route_miles": "100", "amount": "72.50"}


@pytest.mark.parametrize(
    ("parameters", "changes", "amounts"),
    [
        ({}, {"miles": "110"}, []),
        ({}, {"miles": "110.1"}, ["0.07"]),
        ({"tolerance": "0.25"}, {"miles": "125"}, []),
        ({"tolerance": 0}, {"miles": "125"}, ["14.50"]),
        ({}, {"amount": "72.51"}, ["0.01"]),
        ({}, {"miles": "33", "amount": "23.93"}, []),
        ({}, {"miles": "33", "amount": "23.94"}, ["0.01"]),
        ({}, {"amount": "76.00", "date": "2026-06-30"}, ["3.50"]),
        ({}, {"amount": "76.00", "date": "2026-07-01"}, []),
        ({}, {"miles": "220", "amount": "200.00"}, ["100.00", "40.50"]),
        ({}, {"miles": "0"}, ["72.50"]),
        ({}, {"miles": "500", "amount": "-72.50"}, []),
        ({}, {"miles": "500", "personal": True}, []),
        ({}, {"miles": "500", "category": "air-economy"}, []),
        ({}, {"miles": None, "route_miles": None, "category": "taxi"}, []),
    ],
)
def test_miles_against_the_route_and_money_against_the_rate(parameters, changes, amounts):
    result = result_of(audited("mileage", {"rates": RATES} | parameters, DRIVE | changes))
    assert (found(result), result.warnings) == ([([1], each) for each in amounts], ())


@pytest.mark.parametrize(
    ("changes", "amounts", "why"),
    [
        ({"route_miles": None, "amount": "80.00"}, ["7.50"], "no route distance"),
        ({"date": "2025-12-31", "miles": "220"}, ["36.25"], "no mileage rate"),
        ({"miles": None, "route_miles": None}, [], "miles driven are not stated"),
    ],
)
def test_missing_data_leaves_the_other_half_checked(changes, amounts, why):
    result = result_of(audited("mileage", {"rates": RATES}, DRIVE | changes))
    (warning,) = result.warnings
    assert why in warning
    assert found(result) == [([1], each) for each in amounts]


@pytest.mark.parametrize(
    "rates",
    [
        "{2026-07-01: 0.76, 2026-01-01: 0.725}",
        "[{from: 2026-01-01, rate: 0.725}, {from: 2026-07-01, rate: 0.76}]",
    ],
)
def test_either_spelling_of_the_rates_gives_the_same_stored_terms(tmp_path, rates):
    file = tmp_path / "terms.yaml"
    stated = "".join(f"{key}: {value}\n" for key, value in terms(engagement_id="E").items())
    file.write_text(f"{stated}audit:\n  mileage:\n    rates: {rates}\n")

    (loaded,) = load_terms(file, Limits())
    stored = Engagement.model_validate_json(loaded.model_dump_json(exclude_unset=True))
    assert stored.sha256 == Engagement(**terms(audit={"mileage": {"rates": RATES}})).sha256
