"""Ceilings in the service, whose running totals must follow whatever happens to earlier claims."""

import random
from contextlib import ExitStack

import pytest

from adapters.formats import Limits
from adapters.ledger import Store, keys
from evals.bench.rig import rig, wait_until
from policy.terms.engagement import Engagement
from tasks.ceilings import ceilings_used
from tasks.erase import erase
from tasks.replay import discard, replay
from tasks.status import wait_for
from tasks.submit.intake import admit
from tests.support.audit import found
from tests.support.checking import check_in_order
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import drain, submit

LIMITS = [{"amount": 100}, {"amount": 500, "per": "month", "category": "hotel"}]
CAPPED = terms(audit={"ceiling": {"limits": LIMITS}})


def spent(claim_id, *amounts, **changes):
    return claim(claim_id, *(line(amount=x) for x in amounts), **{"engagement": CAPPED} | changes)


def excess_of(store, stated):
    submit(store, stated)
    drain(store)
    return found(store.claims.get(stated["claim_id"]).result)


def register(store, stated):
    store.terms.add("ENG-77", Engagement.model_validate(stated))


def busy_month(rng, size, ids):
    """With refunds, and new versions that may move a claim to another engagement."""
    return [
        spent(
            f"é {rng.randrange(ids)}",
            *rng.choices([-15, 10, 20, 45, 60], k=2),
            engagement_id=rng.choice(["ENG-77", "ENG-77", "ENG-78"]),
            notes=str(number),
        )
        for number in range(size)
    ]


def findings_of_one_run(claims):
    findings = {result.claim_id: result.findings for result in check_in_order(*claims)}
    assert any(findings.values())
    return findings


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_admission_and_checking_gives_the_findings_of_one_run(store, seed):
    rng = random.Random(seed)
    claims, processes = busy_month(rng, 20, ids=9), [store, Store(store.redis)]
    for start in range(0, len(claims), 5):
        entries = store.inbox.append([payload(each) for each in claims[start : start + 5]])
        for entry in rng.sample(entries, len(entries)):
            admit(store, [entry], Limits())
            if rng.random() < 0.4:
                drain(rng.choice(processes))
    drain(store)

    expected = findings_of_one_run(claims)
    assert {name: store.claims.get(name).result.findings for name in expected} == expected


@pytest.mark.heavy
@pytest.mark.timeout(300)
@pytest.mark.parametrize("workers", [1, 4])
def test_real_workers_give_the_findings_of_one_run(workers):
    claims = busy_month(random.Random(0), 150, ids=120)
    expected = findings_of_one_run(claims)
    with rig() as bench, ExitStack() as running:
        for _ in range(workers):
            running.enter_context(bench.worker(reader="columns"))
        for each in [*claims, spent("last", 1, engagement_id="ENG-79")]:
            bench.store.redis.xadd(keys.CLAIMS, {"claim": payload(each)})
        # Its check admits every entry before it.
        wait_until(lambda: (record := bench.store.claims.get("last")) and record.result)
        records = wait_for(bench.store, list(expected), 120)

        assert {each.claim_id: each.result.findings for each in records} == expected


def test_a_discarded_claim_stops_counting(store):
    submit(store, spent("A", "90.001"))
    assert excess_of(store, spent("B", 20)) == [([1], "10.00")]
    discard(store, "A")
    assert excess_of(store, spent("C", 81)) == [([1], "1.00")]


def test_an_erased_claim_stops_counting(store):
    submit(store, spent("A", 90, claimant="Orla Quennell"))
    assert excess_of(store, spent("B", 20)) == [([1], "10.00")]
    erase(store, Limits(), "Orla Quennell", by="Privacy desk")
    assert excess_of(store, spent("C", 81)) == [([1], "1.00")]


def test_a_replay_keeps_its_turn_and_sees_a_withdrawal(store):
    def replayed(claim_id):
        replay(store, claim_id, force=True)
        drain(store)
        return found(store.claims.get(claim_id).result)

    submit(store, spent("A", 90), spent("B", 20))
    drain(store)
    assert (replayed("A"), replayed("B")) == ([], [([1], "10.00")])

    submit(store, spent("A", 90, engagement_id="ENG-78"))
    assert replayed("B") == []


def test_archived_claims_from_before_the_ceiling_count(lasting):
    register(lasting, terms())
    assert excess_of(lasting, spent("A", 90, engagement=None)) == []
    lasting.archiver.keep_up()
    assert lasting.redis.hget(keys.record("A"), "place") == b"archived"

    register(lasting, CAPPED)
    assert excess_of(lasting, spent("B", 20, engagement=None)) == [([1], "10.00")]


def test_use_is_given_for_each_limit_and_period(store):
    def use():
        return [(x.limit.per, x.period, x.used, x.left) for x in ceilings_used(store, "ENG-77")]

    assert use() == []
    register(store, CAPPED)
    assert use() == [("engagement", "", 0, 100), ("month", "", 0, 500)]

    march = line(amount=30, date="2026-03-01")
    submit(store, spent("A", 90), claim("B", march, line(amount=5, category="taxi")))
    assert use() == [
        ("engagement", "", 125, -25),
        ("month", "2026-02", 90, 410),
        ("month", "2026-03", 30, 470),
    ]
