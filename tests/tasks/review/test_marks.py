"""Marks, and withdrawing, with Redis alone and with a lasting archive that it forgets to."""

import pytest

from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, ClaimFilter, State, Store
from policy.review.marks import Mark
from policy.terms.engagement import Engagement
from tasks.ceilings import ceilings_used
from tasks.replay import WrongStateError, replay
from tasks.restore import restore
from tasks.review.answer import InvalidAnswerError
from tasks.review.marks import mark, mark_many, review_of
from tasks.review.withdraw import undo_withdrawal, withdraw
from tests.support.claims import claim, line, terms
from tests.support.ledger import backdate, drain, submit

AUDITED = terms(audit={"duplicate": {}, "ceiling": {"limits": [{"amount": 1500}]}})
STAY = line(merchant="Hotel Adler")
DEAR, DEARER = STAY | {"amount": 900}, line(amount=950, description="Another stay")


@pytest.fixture(params=["redis alone", "archived"])
def service(request, store, tmp_path):
    if request.param == "redis alone":
        return store
    options = ArchiveOptions(url=f"sqlite:///{tmp_path}/archive.sqlite", hot_seconds=0)
    return Store(store.redis, archive_options=options)


def send(store, *claims):
    submit(store, *claims)
    settle(store)


def settle(store):
    drain(store)
    store.archiver.keep_up()


def review(store, claim_id="A"):
    return review_of(store, store.claims.get(claim_id))


def states(store, claim_id="A"):
    """As the log, the ledger and the archive each have it."""
    (listed,) = (x for x in store.claims.find(ClaimFilter()) if x.claim_id == claim_id)
    found = {review(store, claim_id).state, store.claims.get(claim_id).review_state}
    store.archiver.keep_up()
    return found | {listed.review_state}


def queued(store):
    return [x.claim_id for x in store.listings.page(ClaimFilter(needs_review=True)).records]


def test_a_claim_waits_closes_and_opens_again_and_its_result_stays(service):
    send(service, claim("A", DEAR, DEARER), claim("clear"))
    result = service.claims.get("A").result
    assert (states(service), states(service, "clear")) == ({"open"}, {"closed"})
    mark(service, "A", Mark.UPHELD, line=1, by="Ann")
    assert states(service) == {"open"}
    assert service.listings.totals()[None]["USD"].at_issue == result.lines[1].amount_at_issue
    mark(service, "A", Mark.ASKED, line=2, by="Ann")
    assert states(service) == {"waiting"}
    done = mark(service, "A", Mark.SET_ASIDE, line=2, by="Bo", reason="client agreed")
    assert [(x.by, x.mark) for x in done.replaced] == [("Ann", "asked")]
    assert (states(service), queued(service), service.listings.totals()) == ({"closed"}, [], {})
    mark(service, "A", Mark.OPEN, line=1, by="Bo")
    assert (states(service), queued(service)) == ({"open"}, ["A"])
    assert len(service.claims.markings("A")) == 4
    assert service.claims.get("A").result == result


def test_a_mark_follows_its_line_and_lapses_when_that_changes(service):
    send(service, claim("A", DEAR))
    mark(service, "A", Mark.UPHELD, line=1, by="Ann")
    settle(service)
    submit(service, claim("A", line(), DEAR))
    drain(service)
    assert (states(service), review(service).of_line(2).mark) == ({"closed"}, "upheld")
    send(service, claim("A", line(), DEAR | {"amount": 901}))
    assert (states(service), [x.by for x in review(service).lapsed]) == ({"open"}, ["Ann"])


def test_a_finding_keeps_its_mark_when_lines_are_renumbered(store):
    send(store, claim("first", STAY, engagement=AUDITED), claim("A", STAY, engagement=AUDITED))
    mark(store, "A", Mark.SET_ASIDE, finding="duplicate", by="Ann", reason="two rooms")
    send(store, claim("A", line(amount=7, description="Tea"), STAY, engagement=AUDITED))
    assert [(x.item.about.lines, x.mark) for x in review(store).items] == [((2,), "set-aside")]


def test_a_mark_made_meanwhile_is_not_overwritten(store, monkeypatch):
    send(store, claim("A", DEAR, DEARER), claim("B", DEAR))
    seen = {x: [review(store, x).items[0].stamp] for x in "AB"}
    record_review = store.claims.record_review

    def after_a_rival(rivals_line):
        def record(*arguments):
            monkeypatch.setattr(store.claims, "record_review", record_review)
            mark(store, "A", Mark.ASKED, line=rivals_line, by="Bo")
            return record_review(*arguments)

        monkeypatch.setattr(store.claims, "record_review", record)

    after_a_rival(1)
    with pytest.raises(WrongStateError, match="Bo has just marked line 1 of A as asked"):
        mark(store, "A", Mark.UPHELD, line=1, by="Ann")
    outcomes = mark_many(store, seen, Mark.UPHELD, by="Ann")
    assert isinstance(outcomes["A"], WrongStateError)
    assert outcomes["B"].review.state == "closed"
    after_a_rival(2)
    mark(store, "A", Mark.UPHELD, line=1, by="Ann")
    assert ([x.mark for x in review(store).items], states(store)) == (
        ["upheld", "asked"],
        {"waiting"},
    )


def test_a_mark_that_does_not_fit_is_refused_with_the_cause(store):
    send(store, claim("A", DEAR, line()))
    for given, options, message in [
        (Mark.SET_ASIDE, {"line": 1, "reason": " "}, "give a reason"),
        (Mark.UPHELD, {"line": 1, "by": " "}, "give your name"),
        (Mark.UPHELD, {"line": 1, "reason": "x" * 2001}, "longer than 2,000"),
        (Mark.UPHELD, {"line": 2}, "nothing to mark on line 2; its items are line 1"),
        (Mark.UPHELD, {"finding": "cabin"}, "no finding 'cabin'"),
        (Mark.UPHELD, {}, "say what to mark"),
    ]:
        with pytest.raises(InvalidAnswerError, match=message):
            mark(store, "A", given, **{"by": "Ann"} | options)
    assert store.claims.markings("A") == []


def test_only_a_closed_claim_expires(store):
    marks = {"closed": Mark.UPHELD, "waiting": Mark.ASKED, "reopened": Mark.OPEN}
    send(store, *(claim(x, DEAR) for x in marks))
    for claim_id, given in marks.items():
        mark(store, claim_id, Mark.UPHELD, line=1, by="Ann")
        mark(store, claim_id, given, line=1, by="Ann")
    for place in ("done", "review"):
        backdate(store, place, *marks)
    store.tidy()
    assert [x for x in marks if store.claims.get(x).expired] == ["closed"]


def test_a_withdrawn_claim_leaves_every_list_total_and_check_until_that_is_undone(service):
    service.terms.add("ENG-77", Engagement.model_validate(AUDITED))
    send(service, claim("A", DEAR), claim("B", DEAR))
    mark(service, "A", Mark.ASKED, line=1, by="Ann")

    def standing():
        settle(service)
        return (
            [finding.check for finding in service.claims.get("B").result.findings],
            sorted(x.claim_id for x in service.claims.find(ClaimFilter())),
            service.listings.totals()[None]["USD"].claims,
            ceilings_used(service, "ENG-77")[0].used,
        )

    assert standing() == (["duplicate", "ceiling"], ["A", "B"], 2, 1800)
    assert withdraw(service, "A", by="Ann", reason="sent twice") == ["B"]
    assert standing() == ([], ["B"], 1, 900)
    with pytest.raises(WrongStateError, match="is withdrawn"):
        replay(service, "A", force=True)
    assert undo_withdrawal(service, "A", by="Ann") == ["B"]
    assert standing() == (["duplicate", "ceiling"], ["A", "B"], 2, 1800)
    assert (states(service), service.claims.get("A").revision) == ({"waiting"}, 1)


def test_failed_waiting_and_queued_claims_are_withdrawn_and_come_back(store):
    unknown = claim("waiting", engagement=None, engagement_id="ENG-0")
    send(store, claim("failed", line(amount="much")), unknown)
    submit(store, claim("done"))
    ids = ("failed", "waiting", "done")
    for claim_id in ids:
        withdraw(store, claim_id, by="Ann", reason="a test")
    drain(store)
    assert [(x.state, x.failure) for x in store.claims.get_many(ids)] == [("withdrawn", None)] * 3
    assert len(list(store.claims.find(ClaimFilter([State.WITHDRAWN])))) == 3
    for claim_id in ids:
        undo_withdrawal(store, claim_id, by="Ann")
    drain(store)
    assert tuple(x.state for x in store.claims.get_many(ids)) == ids


def test_a_repeat_leaves_a_claim_withdrawn_and_a_new_version_brings_it_back(store):
    store.terms.add("ENG-77", Engagement.model_validate(AUDITED))
    send(store, claim("A", DEAR))
    withdraw(store, "A", by="Ann", reason="wrong amount")
    send(store, claim("A", DEAR))
    assert (store.claims.get("A").state, ceilings_used(store, "ENG-77")[0].used) == ("withdrawn", 0)
    send(store, claim("A", DEARER))
    assert (store.claims.get("A").state, ceilings_used(store, "ENG-77")[0].used) == ("done", 950)


def test_marks_and_withdrawals_outlive_the_loss_of_redis(lasting):
    lasting.terms.add("ENG-77", Engagement.model_validate(AUDITED))
    send(lasting, claim("A", DEAR), claim("B", DEARER))
    mark(lasting, "A", Mark.UPHELD, line=1, by="Ann")
    withdraw(lasting, "B", by="Ann", reason="a test")
    settle(lasting)
    lasting.redis.flushall()
    lasting.prepare()
    assert restore(lasting, Limits()).unfinished == 0
    assert (states(lasting), lasting.claims.get("B").state) == ({"closed"}, "withdrawn")
    assert ceilings_used(lasting, "ENG-77")[0].used == 900
    undo_withdrawal(lasting, "B", by="Ann")
    assert (states(lasting, "B"), ceilings_used(lasting, "ENG-77")[0].used) == ({"open"}, 1850)
