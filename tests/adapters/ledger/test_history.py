"""What a claim sees of earlier ones depends on the order of submission, and on nothing else."""

import random

import pytest
from pydantic import TypeAdapter

from adapters.formats import Limits, identify
from adapters.ledger import keys
from policy.audit.history import Version
from policy.audit.history.charges import Charge, _hash
from tasks.replay import discard, replay
from tasks.review.withdraw import withdraw
from tasks.submit.claims import submit as submit_payloads
from tasks.submit.intake import admit
from tests.support.audit import audited, found, related
from tests.support.checking import check_in_order
from tests.support.claims import payload
from tests.support.ledger import backdate, drain, submit
from tests.support.reference import CARD_HEADER, reference, written


def cab(claim_id, *amounts, **changes):
    lines = [{"merchant": "Cabs", "category": "taxi", "amount": each} for each in amounts]
    return audited("duplicate", {}, *lines, claim_id=claim_id, **changes)


def related_in(store, claim_id):
    return related(store.claims.get(claim_id).result)


@pytest.mark.parametrize("seed", range(8))
def test_any_order_of_admission_gives_the_findings_of_a_single_run(store, seed):
    rng = random.Random(seed)
    claims = [
        cab(f"é {rng.randrange(6)}", *rng.choices(range(1, 6), k=2), notes=str(number))
        for number in range(16)
    ]
    entries = store.inbox.append([payload(each) for each in claims])
    rng.shuffle(entries)
    for entry in entries:
        admit(store, [entry], Limits())
        if rng.random() < 0.3:
            drain(store)
    drain(store)

    expected = {result.claim_id: result.findings for result in check_in_order(*claims)}
    assert any(expected.values())
    assert {name: store.claims.get(name).result.findings for name in expected} == expected


@pytest.mark.parametrize("is_held_by_a_worker", [False, True])
def test_a_claim_is_audited_only_once_earlier_entries_are_filed(store, is_held_by_a_worker):
    store.inbox.append([payload(cab(f"A{number}", number)) for number in range(1, 100)])
    while is_held_by_a_worker and store.inbox.take("frozen", wait_seconds=0.01):
        pass
    submit(store, cab("B", 99))
    drain(store)

    assert related_in(store, "B") == [[("A99", 1)]]


def test_a_replay_finds_the_same_until_the_earlier_line_is_withdrawn(store):
    def replayed(claim_id):
        replay(store, claim_id, force=True)
        drain(store)
        return related_in(store, claim_id)

    submit(store, cab("A", 5), cab("B", 5))
    drain(store)
    assert (replayed("A"), replayed("B")) == ([], [[("A", 1)]])

    submit(store, cab("A", 6))
    assert replayed("B") == []


def test_the_history_outlives_retention_and_holds_no_names(store):
    submit(store, cab("A", 5))
    drain(store)
    backdate(store, "done", "A")
    store.tidy()
    submit(store, cab("B", 5))
    drain(store)

    assert store.claims.get("A").expired
    assert related_in(store, "B") == [[("A", 1)]]
    kept = str(store.history.versions(["A"])).lower()
    assert "2026, 2, 10" in kept
    assert "example" not in kept
    assert "cabs" not in kept


def test_a_name_hashes_differently_in_each_store(store):
    def hashes(version):
        charge = version.charges[1]
        return {charge.claimant, charge.merchant, *charge.filed_under()}

    seen = [hashes(identify(payload(cab("A", 5)), Limits()).version)]
    for _ in range(2):
        store.redis.flushall()
        store.prepare()
        submit(store, cab("A", 5))
        seen += map(hashes, store.history.versions(["A"])[0].values())

    assert len(set().union(*seen)) == 3 * 5


def test_a_duplicate_of_a_line_that_format_1_filed_is_found(store):
    plain = TypeAdapter(Version).dump_json(identify(payload(cab("A", 5)), Limits()).version)
    for _ in ("killed before the old hash was dropped", "repeated"):
        old = {"7-0": "digest", "7-300": "digest", "digest": plain}
        store.redis.hset("expensecheck:versions:A", mapping=old)
        store.redis.zadd(keys.HISTORY, {"unsalted": 0})
        store.redis.set(keys.MIGRATING, 1)
        store.prepare()
    submit(store, cab("B", 5))
    drain(store)

    assert related_in(store, "B") == [[("A", 1)]]
    assert not store.redis.exists("expensecheck:versions:A", keys.HISTORY)


def test_a_discarded_claim_leaves_nothing_in_the_index(store):
    submit(store, cab("A", 5), cab("A", 6, 7), cab("A", "five"))
    drain(store)
    assert store.redis.keys(f"{keys.HISTORY}*")
    discard(store, "A")

    assert not store.redis.keys(f"{keys.HISTORY}*")


def test_a_discarded_claim_and_a_refused_one_leave_the_history(store):
    submit(store, cab("A", 5) | {"engagement": {"matter": "M"}}, cab("taken", 1))
    submit_payloads(store, [payload(cab("taken", 6))], Limits(), sender="bob")
    drain(store)
    discard(store, "A")
    submit(store, cab("B", 5, 6))
    drain(store)

    assert related_in(store, "B") == []


def test_a_version_that_an_invalid_one_made_stale_stays_out_of_the_history(store):
    invalid = cab("A", "five", source_version=3)
    claims = [cab("A", 5, source_version=1), invalid, cab("A", 6, source_version=2), cab("B", 5, 6)]
    assert submit(store, *claims)[2] == "stale"
    drain(store)

    assert [each.lines for each in store.claims.get("B").result.findings] == [(1,)]


def test_a_single_run_audits_a_stale_version_on_its_own_lines():
    results = check_in_order(cab("A", 1, source_version=2), cab("A", 3, 3, source_version=1))

    assert related(results[-1]) == [[("A", 1)]]


def test_an_overtaken_source_version_counts_in_the_ledger_as_it_does_in_the_history(store):
    entries = store.inbox.append([payload(cab("A", 1, source_version=9)), payload(cab("A", 2))])
    admit(store, entries[::-1], Limits())

    assert submit(store, cab("A", 3, source_version=1)) == ["stale"]


@pytest.mark.parametrize("resent", [[], [cab("A", 7, source_version=1)]])
def test_a_worker_that_is_behind_does_not_bring_back_a_discarded_claim(store, resent):
    submit(store, cab("A", 5, source_version=2), cab("A", "five", source_version=3))
    drain(store)
    discard(store, "A")
    submit(store, *resent, cab("B", 5, 7))
    drain(store)

    assert [each.lines for each in store.claims.get("B").result.findings] == [(2,)] * len(resent)


def test_the_versions_of_one_claim_do_not_crowd_out_another(store, monkeypatch):
    monkeypatch.setattr("policy.audit.history.lookup.MOST_CLAIMS_A_KEY", 2)
    claims = [*(cab("A", 5, notes=str(number)) for number in range(7)), cab("B", 5), cab("C", 5)]
    submit(store, *claims)
    drain(store)

    for result in (store.claims.get("C").result, check_in_order(*claims)[-1]):
        assert (related(result), result.warnings) == ([[("A", 1), ("B", 1)]], ())


def test_repeats_are_read_from_this_engagement_alone(store):
    def meals(claim_id, day, engagement_id):
        lunch = {"merchant": "Diner", "category": "Lunch", "amount": "40.00", "date": day}
        names = {"claim_id": claim_id, "engagement_id": engagement_id}
        return audited("split-purchase", {"limit": 75}, lunch, lunch, **names)

    days = [("A", "2026-01-05", "e"), ("B", "2026-01-20", "other"), ("C", "2026-02-10", "E")]
    submit(store, *(meals(*each) for each in days))
    drain(store)

    assert related_in(store, "C") == [[("A", 1), ("A", 2)]]


def test_a_busy_card_follows_new_versions_and_withdrawals(store, tmp_path):
    amounts = [5, 6, 7, *[-1] * 100]
    rows = (f",A. Example,2026-02-10,Cabs,{each},USD" for each in amounts)
    older = [",A. Example,2026-01-01,Cabs,1,USD"] * 100  # Or the refunds would pass for purchases.
    cards = reference(statements=written(tmp_path / "cards.csv", CARD_HEADER, *rows, *older))

    def unclaimed_after(claim_id, amount):
        submit(store, audited("card-match", {}, {"amount": amount}, claim_id=claim_id))
        drain(store, reference=cards)
        return [amount for _, amount in found(store.claims.get(claim_id).result)]

    assert unclaimed_after("A", 5) == ["6.00", "7.00"]
    assert unclaimed_after("B", 6) == ["7.00"]
    assert unclaimed_after("A", 7) == ["5.00"]
    assert unclaimed_after("C", 5) == []
    withdraw(store, "B", by="Ada", reason="Sent by mistake")
    assert unclaimed_after("D", 9) == ["6.00"]


def test_a_split_is_checked_again_when_a_line_that_it_does_not_name_is_withdrawn(store):
    fare = {"merchant": "Cabs", "category": "taxi", "amount": "10.00"}
    for number in range(9):
        submit(store, audited("split-purchase", {"limit": "75"}, fare, claim_id=f"C{number}"))
    drain(store)
    assert ("C6", 1) not in related_in(store, "C8")[0]

    assert "C8" in withdraw(store, "C6", by="Ada", reason="Sent by mistake")
    drain(store)
    assert found(store.claims.get("C8").result) == [([1], "80.00")]


def test_entries_whose_reply_was_lost_are_offered_again(store):
    entries = store.inbox.append([payload(cab(f"A{number}", 5)) for number in range(3)])
    lost = store.inbox.take_unadmitted(entries[1].id)

    assert lost == entries
    assert store.inbox.take_unadmitted(entries[1].id) == entries[:2]


@pytest.mark.parametrize(
    ("stored", "later"), [("Eng-77", "Eng-77"), ("eng-77", "ENG-77"), ("ENG-77", "eng-77")]
)
def test_a_merchant_filed_only_under_the_id_as_typed_is_found(store, monkeypatch, stored, later):
    def half(claim_id, engagement_id):
        fare = {"merchant": "Cabs", "category": "taxi", "amount": "40.00"}
        names = {"claim_id": claim_id, "engagement_id": engagement_id}
        return audited("split-purchase", {"limit": 75}, fare, **names)

    with monkeypatch.context() as patch:
        patch.setattr(
            Charge, "filed_under", lambda x: [_hash("merchant", x.engagement, x.merchant, x.date)]
        )
        submit(store, half("A", stored))
        drain(store)
    submit(store, half("B", later))
    drain(store)

    assert related_in(store, "B") == [[("A", 1)]]
