from policy.terms.engagement import Engagement
from tasks.terms import register_terms
from tests.support.claims import claim, terms
from tests.support.ledger import drain, submit
from tests.support.service import results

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
