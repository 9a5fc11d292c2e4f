"""Who is checked next. Order is tested here; `evals/bench/pressure.py` has the seconds."""

import pytest

from adapters.formats import Limits
from adapters.ledger import Store, keys
from policy.results.result import Cause
from tasks.submit.claims import submit
from tasks.submit.intake import Intake
from tests.support.claims import claim, line, payload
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


def test_two_commands_and_the_stream_are_three_senders(store):
    enqueue(store, *map(claim, numbered("stream", 10)))
    send(Store(store.redis), *numbered("first", 10))
    send(Store(store.redis), "second")
    Intake(store, Limits(), "worker").take_new(wait_seconds=1)

    assert set(store.leases.dispatch(3).to_wake) == {"stream-0", "first-0", "second"}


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
