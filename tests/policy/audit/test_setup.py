"""Turning checks on, and the totals that every result states."""

import pytest

from adapters.formats import Limits, load_terms
from policy.terms.engagement import Engagement
from tests.support.checking import check, refusal
from tests.support.claims import claim, line, terms


@pytest.mark.parametrize(
    ("stated", "path", "cause"),
    [
        ({"duplicates": {}}, "engagement.audit.duplicates", "unknown key"),
        ({"duplicate": {"days": 1}}, "engagement.audit.duplicate.days", "unknown key"),
        ({"duplicate": False}, "engagement.audit.duplicate", "expected an object"),
        ({"split-purchase": {}}, "engagement.audit.split-purchase.limit", "required"),
        (["duplicate"], "engagement.audit", "expected an object"),
    ],
)
def test_a_wrong_setup_is_refused_with_its_place(stated, path, cause):
    error = refusal(claim(engagement=terms(audit=stated)))
    assert (error.code, error.path) == ("invalid-terms", path)
    assert cause in error.message


def test_a_bare_key_in_yaml_turns_its_check_on(tmp_path):
    file = tmp_path / "terms.yaml"
    stated = "".join(f"{key}: {value}\n" for key, value in terms(engagement_id="E").items())
    file.write_text(f"{stated}audit:\n  duplicate:\n  split-purchase: {{limit: 75.50}}\n")

    (loaded,) = load_terms(file, Limits())
    stored = Engagement.model_validate_json(loaded.model_dump_json(exclude_unset=True))
    assert set(stored.audit) == {"duplicate", "split-purchase"}
    assert stored.audit == loaded.audit


def test_the_checks_and_their_parameters_are_part_of_the_terms_hash():
    setups = [{}, {"duplicate": {}}, *({"split-purchase": {"limit": each}} for each in (1, 2))]
    assert len({Engagement(**terms(audit=each)).sha256 for each in setups}) == len(setups)


def test_totals_say_who_bore_the_cost():
    lines = [
        line(amount="100.00"),
        line(amount="-10.00", paid_by="Employee"),
        line(amount="20.00", paid_by="company"),
        line(amount="30.00", card_transaction_id="T-1"),
        line(amount="7.00", paid_by="corporate card", personal=True),
    ]
    assert check(claim("EX-1", *lines, cash_advance="120")).totals.model_dump(mode="json") == {
        "currency": "USD",
        "claimed": "147.00",
        "company_funded": "50.00",
        "personal": "7.00",
        "out_of_pocket": "90.00",
        "cash_advance": "120.00",
        "balance": "-30.00",
        "reclaimable_vat": None,
    }


def test_the_schema_of_terms_shows_each_checks_parameters():
    models = Engagement.model_json_schema()["$defs"]
    limit = models["Audit"]["properties"]["split-purchase"]["$ref"].rpartition("/")[2]
    assert models[limit]["required"] == ["limit"]
