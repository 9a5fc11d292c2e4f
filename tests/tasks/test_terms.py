import pytest

from policy.errors import CheckError
from policy.results.result import Cause
from policy.terms.engagement import Engagement
from tasks.terms import register_terms, terms_history
from tests.support.claims import claim, terms
from tests.support.ledger import drain, submit
from tests.support.service import results
from worker.settings import Settings
from worker.wiring import build_pipeline

REGISTERED = Engagement.model_validate(terms(engagement_id="ENG-77"))


def test_a_claim_waits_for_its_terms_and_is_woken_by_them(store):
    submit(store, claim(engagement=None))
    drain(store)
    record = store.claims.get("EX-1")
    assert (record.state, record.reason) == ("waiting", "terms")

    [registration] = register_terms(store, [REGISTERED])
    drain(store)
    assert registration.woken == 1
    assert results(store)[0]["provenance"]["terms_source"] == "registered"


def test_a_recheck_leaves_alone_what_the_terms_did_not_change(store):
    register_terms(store, [REGISTERED])
    submit(store, claim())
    drain(store)
    assert register_terms(store, [REGISTERED], recheck=True)[0].rechecked == 0


def guidelines(**changes):
    return Engagement.model_validate(terms(engagement_id="GUIDE", **changes))


def extending(name="ENG-77", base="GUIDE", **keys):
    return Engagement.model_validate({"engagement_id": name, "extends": base, **keys})


def test_new_guidelines_flow_to_every_heir_as_a_version_of_each(store):
    heirs = [extending("SUB", "ENG-77"), extending(approval_above=900)]
    register_terms(store, [*heirs, guidelines()], by="Ann")
    registered = register_terms(store, [guidelines(receipt_threshold=75)], by="Bob")
    register_terms(store, [guidelines(receipt_threshold=75)], by="Cy")

    assert [each.engagement_id for each in registered] == ["GUIDE", "ENG-77", "SUB"]
    first, second = terms_history(store, "SUB")
    assert (first.by, second.by, second.terms.approval_above) == ("Ann", "Bob", 900)
    assert [str(each) for each in second.changes] == ["receipt_threshold: 25.00 → 75"]


def test_nothing_is_registered_if_an_heir_would_break_or_a_circle_close(store):
    register_terms(store, [guidelines(), extending(start="2026-06-01")])
    with pytest.raises(CheckError, match="ENG-77, laid over GUIDE: end"):
        register_terms(store, [guidelines(end="2026-03-01")])
    with pytest.raises(CheckError, match="GUIDE extends ENG-77, which extends GUIDE"):
        register_terms(store, [extending("GUIDE", "ENG-77")])
    assert len(terms_history(store, "GUIDE")) == 1


def test_inline_terms_extend_registered_guidelines(store):
    register_terms(store, [guidelines()])
    known = claim("known", engagement={"extends": "GUIDE", "approval_above": 100})
    submit(store, known, claim("unknown", engagement={"extends": "GUIDES"}))
    drain(store, guidelines=build_pipeline(Settings(reader="columns"), store).guidelines)
    result = store.claims.get("known").result
    assert (result.lines[0].verdict, result.warnings) == ("APPROVAL-REQUIRED", ())
    assert store.claims.get("unknown").failure.error.path == "engagement.extends"


def test_only_a_revision_under_other_terms_says_so(store):
    register_terms(store, [guidelines(), extending()])
    submit(store, claim(engagement=None))
    drain(store)
    register_terms(store, [guidelines(terms_version="T-2")], recheck=True)
    drain(store)
    store.claims.rerun(store.claims.get("EX-1"), Cause.REPLAYED)
    drain(store)
    said = "This revision was made under other terms than revision 1: T-2, in place of T-2026-1."
    assert [each["warnings"] for each in results(store)] == [[], [said], []]
