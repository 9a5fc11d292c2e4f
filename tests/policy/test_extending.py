import pytest

from policy.errors import CheckError
from policy.terms.engagement import Engagement
from policy.terms.extending import in_full
from tests.support.claims import terms


def row(category, cap, **keys):
    return {"category": category, "reimbursable": True, "cap": cap, **keys}


def laid_over(guidelines, **own):
    standing = Engagement.model_validate(terms(engagement_id="G", **guidelines))
    written = Engagement.model_validate({"engagement_id": "E", "extends": "G"} | own)
    return in_full(written, {"G": standing}.get)


def test_terms_that_add_nothing_say_what_their_guidelines_say():
    whole = laid_over({})
    assert (whole.engagement_id, whole.extends) == ("E", None)
    assert whole.sha256 == Engagement.model_validate(terms()).sha256


def test_own_rows_come_first_and_only_those_they_shadow_are_dropped():
    partner = {"when": {"grade": "partner"}}
    standing = [row("hotel", 400, **partner), row("hotel", 280), row("meals", 90, **partner)]
    whole = laid_over({"schedule": standing}, schedule=[row("hotel", 500, **partner)])
    assert [x.cap for x in whole.schedule] == [500, 280, 90]
    whole = laid_over({"schedule": standing}, schedule=[row("hotel", 300)])
    assert [x.cap for x in whole.schedule] == [300, 90]


def test_a_category_keeps_its_definition():
    standing = {"schedule": [row("surveys", 10, definition="Site surveys")]}
    whole = laid_over(standing, schedule=[row("surveys", 20)])
    assert whole.categories["surveys"].definition == "Site surveys"


def test_one_way_of_saying_a_thing_replaces_the_other_and_null_lifts_a_rule():
    own = {"receipt_from": 75, "matters": ["A"], "approval_above": None, "audit": {"cabin": {}}}
    whole = laid_over({"approval_above": 10, "audit": {"duplicate": {}}}, **own)
    assert (whole.receipt_threshold, whole.receipt_from, whole.approval_above) == (None, 75, None)
    assert (whole.all_matters, set(whole.audit)) == (("A",), {"cabin", "duplicate"})


def test_each_term_cites_the_document_that_states_it():
    letter = {"basis": {"document": "letter"}, "approval_above": 500}
    whole = laid_over({"basis": {"document": "guide"}}, **letter)
    assert [whole.basis_for(x).document for x in ("approval", "receipt")] == ["letter", "guide"]
    assert laid_over({}, **letter).basis_for("receipt") is None


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"extends": "X"}, "E extends X, which is neither registered nor given"),
        ({"extends": "E"}, "E extends E: that is a circle"),
        ({"currency": "EUR"}, "EUR differs from USD"),
        ({"start": "2027-01-01"}, "E, laid over G: end 2026-08-31 is before start"),
    ],
)
def test_a_fault_names_its_cause(own, cause):
    with pytest.raises(CheckError, match=cause):
        laid_over({}, **own)
