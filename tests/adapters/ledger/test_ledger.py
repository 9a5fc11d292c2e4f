import pytest

from adapters.formats import Limits
from adapters.ledger import State, Store, Timing, keys
from policy.errors import ExpenseCheckError
from policy.terms.engagement import Engagement
from tasks.submit.intake import Intake, admit
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import backdate, drain, result_for, submit
from tests.support.service import enqueue, eventually, results


def version(amount, **changes):
    return claim("EX-1", line(amount=amount), **changes)


def amounts(store):
    return [each["lines"][0]["amount"] for each in results(store)]


def test_a_newer_version_revokes_the_lease_of_the_older(store):
    submit(store, version("1.00"))
    older = store.leases.start("EX-1")
    submit(store, version("2.00"))
    drain(store)

    assert not store.leases.publish(older, result_for(older))
    assert amounts(store) == ["2.00"]


def test_publishing_again_after_a_lost_reply_appends_nothing(store):
    submit(store, claim())
    lease = store.leases.start("EX-1")

    assert store.leases.publish(lease, result_for(lease))
    assert store.leases.publish(lease, result_for(lease))
    assert len(results(store)) == 1


def test_a_second_wake_up_gets_no_lease(store):
    submit(store, claim())

    assert store.leases.start("EX-1")
    assert store.leases.start("EX-1") is None
    assert store.leases.start("never-sent") is None


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 2, 1), (1, 2, 0)])
def test_the_last_entry_wins_in_whatever_order_workers_admit(store, order):
    entries = store.inbox.append([payload(version(each)) for each in ("1.00", "2.00", "1.00")])
    admit(store, [entries[index] for index in order], Limits())
    drain(store)

    assert amounts(store) == ["1.00"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize("stale", [-1, 9, 2**62])
def test_a_delayed_retry_cannot_undo_a_correction(store, order, stale):
    sent = [version("2.00", source_version=stale + 1), version("1.00", source_version=stale)]
    entries = store.inbox.append([payload(each) for each in sent])
    admit(store, [entries[index] for index in order], Limits())
    drain(store)

    assert amounts(store) == ["2.00"]


def test_an_entry_taken_by_a_worker_that_died_is_admitted_by_another(store):
    enqueue(store, claim())
    assert store.inbox.take("dead", wait_seconds=0.01)
    store.tidy()

    Intake(Store(store.redis, Timing(lease_seconds=0)), Limits(), "alive").take_strays()
    assert store.claims.get("EX-1").state is State.QUEUED


def test_a_lapsed_lease_goes_ahead_of_the_backlog(store):
    submit(store, *(claim(f"EX-{n}") for n in range(50)))
    store.leases.start("EX-0")
    backdate(store, "running", "EX-0")

    dispatch = store.leases.dispatch(1)
    assert dispatch.lapsed == dispatch.to_wake == ["EX-0"]


def test_a_wake_up_is_sent_again_only_once_it_must_be_lost(store):
    submit(store, claim("EX-1"), claim("EX-2"))
    assert store.leases.dispatch(5).to_wake == ["EX-1", "EX-2"]
    store.redis.lpush(keys.BROKER_PREFIX + keys.QUEUE, "a wake-up that busy workers have not taken")
    backdate(store, "sent", "EX-1")
    assert store.leases.dispatch(5).to_wake == []

    store.leases.start("EX-2")
    assert store.leases.dispatch(5).to_wake == ["EX-1"]


def test_claims_that_crashed_twice_run_one_at_a_time(store):
    submit(store, claim("EX-1"), claim("EX-2"))
    woken = store.leases.dispatch(5).to_wake
    for _ in range(2):
        assert woken == ["EX-1", "EX-2"]
        for claim_id in woken:
            store.leases.start(claim_id)
        backdate(store, "running", *woken)
        woken = store.leases.dispatch(5).to_wake

    assert woken == ["EX-1"]
    assert store.leases.dispatch(5).to_wake == []


def test_a_result_under_terms_that_changed_meanwhile_is_not_published(store):
    submit(store, claim())
    lease = store.leases.start("EX-1")
    store.terms.add("ENG-77", Engagement.model_validate(terms(matter="MTR-78")))

    assert not store.leases.publish(lease, result_for(lease))
    drain(store)
    assert [each["lines"][0]["verdict"] for each in results(store)] == ["OUTSIDE-ENGAGEMENT"]


def test_an_expired_claim_still_knows_a_repeat_and_its_revision(store):
    submit(store, version("1.00"), claim("BAD", currency="EUR"))
    drain(store)
    backdate(store, "done", "EX-1")
    backdate(store, "failed", "BAD")
    store.tidy()

    assert store.claims.get("EX-1").expired
    assert store.claims.payload("EX-1") is None
    assert store.claims.payload("BAD")
    assert submit(store, version("1.00"), version("2.00")) == ["duplicate", "accepted"]
    drain(store)
    assert store.claims.get("EX-1").revision == 2


def test_results_are_not_trimmed_past_what_a_group_has_yet_to_acknowledge(store):
    store.redis.xgroup_create(keys.RESULTS, "billing", id="0", mkstream=True)
    for entry in ("1-0", "2-0", "3-0"):
        store.redis.xadd(keys.RESULTS, {"result": "{}"}, id=entry)
    store.redis.xreadgroup("billing", "one", {keys.RESULTS: ">"}, count=2)
    store.redis.xack(keys.RESULTS, "billing", "1-0")
    store.tidy()

    assert [entry for entry, _ in store.redis.xrange(keys.RESULTS)] == [b"2-0", b"3-0"]


def test_a_full_redis_pauses_intake_and_still_takes_a_result(store):
    submit(store, claim())
    lease, intake = store.leases.start("EX-1"), Intake(store, Limits(), "one")
    store.redis.config_set("maxmemory", 1)
    intake.watch_memory()
    store.tidy()

    assert intake.paused
    assert store.leases.publish(lease, result_for(lease))
    store.redis.config_set("maxmemory", 0)
    eventually(lambda: intake.watch_memory() or not intake.paused)


def test_a_redis_that_can_lose_claims_is_warned_of(store):
    assert store.durability_warnings() == []
    store.redis.config_set("appendfsync", "everysec")
    assert "appendfsync everysec" in store.durability_warnings()[0]


def test_a_newer_stored_format_is_refused(store):
    store.redis.set(keys.FORMAT, keys.FORMAT_VERSION + 1)
    with pytest.raises(ExpenseCheckError, match="upgrade"):
        store.prepare()


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_of_two_equal_submissions_one_is_accepted_and_the_other_is_a_duplicate(store, order):
    entries = store.inbox.append([payload(claim())] * 2)
    for _a_worker_and_then_the_senders in range(2):
        receipts = admit(store, [entries[index] for index in order], Limits())
        assert [each.outcome for each in receipts] == ["accepted", "duplicate"]


def test_each_kept_revision_is_found_by_its_number_after_earlier_ones_expired(store):
    for amount in ("1.00", "2.00", "3.00", "4.00"):
        submit(store, version(amount))
        drain(store)
        if amount == "1.00":
            backdate(store, "done", "EX-1")
            store.tidy()

    kept = [store.claims.result_at("EX-1", revision) for revision in range(-1, 6)]
    assert [each and each.lines[0].amount for each in kept] == [None, None, None, 2, 3, 4, None]
    assert [each.revision for each, _ in store.claims.published("EX-1")] == [2, 3, 4]
