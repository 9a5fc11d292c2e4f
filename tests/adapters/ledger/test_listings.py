"""The review lists and their totals follow the ledger through every change."""

import random
from collections import Counter
from decimal import Decimal

import pytest

from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, ClaimFilter, State, Store
from policy.errors import UsageError
from policy.results.verdicts import Verdict
from policy.review.concerns import Total
from tasks.replay import WrongStateError
from tasks.review.answer import answer as give_answer
from tasks.submit.claims import submit as submit_payloads
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import backdate, drain, submit

REVIEW = ClaimFilter(needs_review=True)


@pytest.fixture
def store(store, database_url):
    """The same Redis, with each kind of database behind it."""
    lasting = Store(store.redis, archive_options=ArchiveOptions(url=database_url))
    yield lasting
    lasting.archiver.database().close()


def over_cap(claim_id, excess, **changes):
    return claim(claim_id, line(amount=str(280 + excess)), **changes)


def listed(store, wanted, size=50):
    ids, cursor = [], None
    while True:
        page = store.listings.page(wanted, cursor, size)
        ids += [record.claim_id for record in page.records]
        if not (cursor := page.next_cursor):
            return ids
        assert len(page.records) == size


def send_as(store, sender, claim_dict):
    (receipt,) = submit_payloads(store, [payload(claim_dict)], Limits(), sender=sender)
    return receipt.outcome


def test_the_queue_is_in_order_of_amount_and_filters_by_client_and_concern(store):
    unreceipted = claim("receipt", line(receipt=False), client="Other Ltd")
    asks = claim("asks", notes="Please approve this.")
    submit(store, over_cap("small", 5), claim("clear"), over_cap("large", 900), unreceipted, asks)
    drain(store)

    assert listed(store, REVIEW) == ["large", "receipt", "small", "asks"]
    assert listed(store, ClaimFilter(needs_review=True, client="other LTD")) == ["receipt"]
    assert listed(store, ClaimFilter(concern=Verdict.OVER_CAP)) == ["large", "small"]
    assert listed(store, ClaimFilter(concern="finding")) == ["asks"]
    assert listed(store, ClaimFilter(needs_review=False)) == ["clear"]
    assert store.listings.clients() == ["Example Retail", "Other Ltd"]


def test_totals_keep_currencies_apart(store):
    pounds = over_cap("B", 7, currency="GBP", engagement=terms(currency="GBP"))
    submit(store, over_cap("A", 5), pounds, claim("C", line(receipt=False), line(amount="281.01")))
    drain(store)

    totals = store.listings.totals()
    assert totals[None] == {"GBP": Total(1, 1, 7), "USD": Total(2, 3, Decimal("266.01"))}
    assert totals[Verdict.OVER_CAP]["USD"] == Total(2, 2, Decimal("6.01"))
    assert store.listings.totals(ClaimFilter(client="Nobody")) == {}


def test_a_vast_amount_leaves_no_trace_in_the_totals(store):
    vast = [line(amount="999999999999999.99", receipt=False, category="tips")] * 200
    submit(store, over_cap("A", 1), claim("B", *vast))
    drain(store)
    assert store.listings.totals()[None]["USD"].at_issue == Decimal("199999999999999999.00")

    submit(store, claim("B"))
    drain(store)
    assert store.listings.totals()[None] == {"USD": Total(1, 1, 1)}


@pytest.mark.heavy
def test_totals_equal_the_results_after_any_series_of_changes(store):
    rng = random.Random(6)
    for _ in range(150):
        name = f"EX-{rng.randrange(12)}"
        record = store.claims.get(name)
        if record and record.result and rng.random() < 0.3:
            units = rng.randrange(3)
            give_answer(store, Limits(), name, line=1, category="hotel", units=units, by="R")
        else:
            submit(store, over_cap(name, rng.randint(-20, 40), client=rng.choice(["A", "B", None])))
        if rng.random() < 0.5:
            drain(store)
        if rng.random() < 0.05:
            backdate(store, "done", name)
            store.tidy()

        for client in (None, "A"):
            found = store.claims.find(ClaimFilter([State.DONE], client))
            queried = [each.result for each in found if each.result.needs_review]
            amount = sum(each.amount_at_issue_total for each in queried)
            expected = {"USD": Total(len(queried), len(queried), amount)} if queried else None
            assert store.listings.totals(ClaimFilter(client=client)).get(None) == expected
        has_claims = any(store.claims.find(ClaimFilter(client="A")))
        assert ("A" in store.listings.clients()) == has_claims


@pytest.mark.parametrize("size", [1, 3, 50])
def test_paging_gives_each_claim_once_through_ties_and_states(store, size):
    submit(store, *(over_cap(f"é/{number}", 1 + number % 2) for number in range(20)))
    drain(store)
    submit(store, *(claim(f"queued {number}") for number in range(4)))

    assert Counter(listed(store, REVIEW, size)) == {f"é/{number}": 1 for number in range(20)}
    everything = listed(store, ClaimFilter(), size)
    assert len(everything) == len(set(everything)) == 24


def test_a_cursor_outlives_the_claim_that_it_stands_on(store):
    submit(store, *(over_cap(name, 1) for name in "ABCDEFGH"))
    drain(store)
    first = store.listings.page(REVIEW, size=6)
    submit(store, claim(first.records[-1].claim_id))

    rest = store.listings.page(REVIEW, first.next_cursor, size=2)
    assert [record.claim_id for record in rest.records] == ["B", "A"]


@pytest.mark.parametrize("cursor", ["x", "é", "W10", "WzAsIE5hTiwgImEiXQ"])
def test_a_made_up_cursor_is_refused(store, cursor):
    with pytest.raises(UsageError, match="cursor"):
        store.listings.page(REVIEW, cursor)


def test_a_submitter_can_neither_list_nor_replace_the_claims_of_others(store):
    submit(store, claim("direct"))
    assert send_as(store, "ann", claim("hers")) == "accepted"

    for taken in ("hers", "direct"):
        assert send_as(store, "bob", over_cap(taken, 1)) == "foreign"
        assert send_as(store, "bob", claim(taken)) == "foreign"
    drain(store)

    assert listed(store, REVIEW) == listed(store, ClaimFilter(sender="bob")) == []
    submit(store, over_cap("hers", 2))
    assert listed(store, ClaimFilter(sender="ann")) == ["hers"]


def test_the_sender_is_known_to_a_worker_that_admits_the_entry_first(store):
    store.inbox.append([payload(claim())], "ann")
    (entry,) = store.inbox.take("worker", wait_seconds=1)
    assert entry.sender == "ann"


def test_of_two_answers_to_one_revision_the_second_is_stale(store):
    def answer(by):
        reading = {"line": 1, "category": "hotel", "units": 2}
        give_answer(store, Limits(), "EX-1", **reading, by=by, revision=1)

    submit(store, over_cap("EX-1", 10))
    drain(store)
    answer("Ann")
    for _before_and_after_the_next_revision in range(2):
        with pytest.raises(WrongStateError):
            answer("Bob")
        drain(store)

    answered = [each.answered for each, _ in store.claims.published("EX-1")]
    assert [[line.answered_by for line in lines] for lines in answered] == [[], ["Ann"]]


def test_a_claim_with_no_result_is_not_said_to_need_no_review(store):
    submit(store, claim("clear"), claim("failed", lines=[]), claim("waiting", engagement=None))
    drain(store)
    submit(store, over_cap("queued", 10))

    assert listed(store, ClaimFilter(needs_review=False)) == ["clear"]


def test_a_claim_that_moves_on_while_a_page_is_read_is_on_it_once(store, monkeypatch):
    def get_many_and_move_on(*arguments, **options):
        drain(store)
        return get_many(*arguments, **options)

    submit(store, claim())
    get_many = store.claims.get_many
    monkeypatch.setattr(store.claims, "get_many", get_many_and_move_on)

    assert listed(store, ClaimFilter()) == ["EX-1"]
