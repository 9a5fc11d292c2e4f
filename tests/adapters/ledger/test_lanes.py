"""Who is checked next. Order is tested here; `evals/bench/backlog.py` has the seconds."""

import pytest

from adapters.formats import Document, Limits
from adapters.ledger import State, keys
from adapters.readers.columns import ColumnsReader
from policy.results.result import Cause
from tasks.checking.pipeline import Pipeline
from tasks.checking.runner import Runner
from tasks.submit.claims import submit
from tasks.submit.intake import Intake
from tasks.submit.uploads import submit_items
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import drain
from tests.support.service import enqueue, eventually, results


def send(store, *ids, sender=None):
    submit(store, [payload(claim(each)) for each in ids], Limits(), sender=sender)


def numbered(name, count):
    return [f"{name}-{n}" for n in range(count)]


def test_senders_take_turns_and_each_keeps_its_own_order(store):
    send(store, *numbered("A", 5), sender="ann")
    send(store, *numbered("B", 2), sender="bob")

    one_at_a_time = [store.leases.dispatch(n).to_wake[0] for n in range(1, 4)]

    assert one_at_a_time == ["A-0", "B-0", "A-1"]
    assert store.leases.dispatch(64).to_wake == ["B-1", "A-2", "A-3", "A-4"]
    assert store.redis.keys(f"{keys.PREFIX}lane*") == []


def test_two_files_a_single_claim_and_two_producers_take_turns(store):
    enqueue(store, *map(claim, numbered("stream", 10)))
    store.redis.xadd(keys.CLAIMS, {"claim": payload(claim("named")), "expensecheck:lane": "hr"})
    for name in ("first", "second"):
        file = [Document(name, payload(claim(each))) for each in numbered(name, 10)]
        submit_items(store, file, Limits())
    send(store, "single")
    Intake(store, Limits(), "worker").take_new(wait_seconds=1)

    assert set(store.leases.dispatch(5).to_wake) == {
        "stream-0",
        "named",
        "first-0",
        "second-0",
        "single",
    }


def test_an_answer_does_not_wait_for_a_recheck_of_everything(store):
    send(store, *numbered("A", 10))
    drain(store)
    for each in numbered("A", 10):
        store.claims.rerun(store.claims.get(each), Cause.TERMS_CHANGED)

    store.claims.rerun(store.claims.get("A-9"), Cause.ANSWERED)

    assert store.leases.dispatch(2).to_wake == ["A-0", "A-9"]
    assert store.leases.dispatch(64).to_wake == numbered("A", 9)[1:]


def test_a_claim_that_is_replaced_while_queued_is_in_one_lane(store):
    send(store, "EX-1", sender="ann")
    submit(store, [payload(claim("EX-1", line(amount="1.00")))], Limits())

    assert store.leases.dispatch(64).to_wake == ["EX-1"]


def test_a_claim_that_needs_an_unread_backlog_gives_way_and_still_sees_all_of_it(store):
    repeated = line(amount="123.45", merchant="Hotel Leeds")
    enqueue(store, *[b"not a claim"] * 300, claim("original", repeated))
    copy = claim("copy", repeated, engagement=terms(audit={"duplicate": {}}))
    submit(store, [payload(copy)], Limits())
    runner = Runner(store, Pipeline(ColumnsReader()), longest_run_seconds=60)

    runner.run("copy")

    assert store.claims.get("copy").state is State.QUEUED
    assert store.claims.get("original") is None
    runner.run("copy")
    assert [each.check for each in store.claims.get("copy").result.findings] == ["duplicate"]


@pytest.mark.heavy
def test_a_worker_reaches_a_replay_and_another_sender_before_a_backlog(store, start_worker):
    send(store, "earlier", sender="bulk")
    drain(store)
    send(store, *numbered("bulk", 500), sender="bulk")
    send(store, "other", sender="ann")
    store.claims.rerun(store.claims.get("earlier"), Cause.REPLAYED)

    start_worker(concurrency=1)

    eventually(lambda: store.redis.xlen(keys.RESULTS) >= 4)
    assert {each["claim_id"] for each in results(store)[1:4]} == {"bulk-0", "other", "earlier"}
