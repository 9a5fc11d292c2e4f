import datetime as dt

import pytest

from adapters.formats import Limits
from adapters.ledger import ClaimFilter, State
from adapters.readers.columns import ColumnsReader
from policy.errors import ErrorCode
from policy.terms.engagement import Engagement
from tasks.replay import WrongStateError, discard, replay, replay_failed
from tasks.review.answer import InvalidAnswerError
from tasks.review.answer import answer as give_answer
from tasks.status import UnknownClaimError
from tasks.terms import register_terms
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit
from tests.support.service import failures, results

REGISTERED = Engagement.model_validate(terms(engagement_id="ENG-77"))


def answer(store, **changes):
    given = {"line": 1, "category": "hotel", "units": 3, "by": "R. Viewer"} | changes
    return give_answer(store, Limits(), "EX-1", **given)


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


def test_an_answer_follows_its_line_through_a_resubmission_until_the_line_changes(store):
    stay = line(amount="780.00")
    submit(store, claim("EX-1", stay))
    answer(store, category="Lodging")
    for lines in ([line(), stay], [stay | {"amount": "790.00"}]):
        submit(store, claim("EX-1", *lines))
        drain(store)

    read_by = [[each["read_by"] for each in result["lines"]] for result in results(store)]
    assert read_by == [["columns", "person"], ["columns"]]
    assert [each.by for each in store.claims.answers("EX-1")] == ["R. Viewer"]
    assert [each.revision for each, _ in store.claims.published("EX-1")] == [1, 2]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"line": 9}, "no line 9"),
        ({"category": "yachts"}, "not a category"),
        ({"units": -1}, "units must be"),
        ({"by": " "}, "needs the name"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(store, changes, message):
    submit(store, claim())
    with pytest.raises(InvalidAnswerError, match=message):
        answer(store, **changes)
    assert store.claims.answers("EX-1") == []


def test_only_a_failed_claim_replays_without_force_or_is_discarded(store):
    submit(store, claim())
    drain(store)
    with pytest.raises(WrongStateError, match="--force"):
        replay(store, "EX-1")
    with pytest.raises(WrongStateError, match="only a failed"):
        discard(store, "EX-1")
    with pytest.raises(UnknownClaimError):
        replay(store, "EX-2")


def test_a_discarded_claim_can_be_sent_again_and_keeps_counting_revisions(store):
    for version in (claim(), claim(currency="EUR")):
        submit(store, version)
        drain(store)
    assert store.claims.get("EX-1").result is None
    discard(store, "EX-1")
    assert store.claims.get("EX-1") is None

    assert submit(store, claim()) == ["accepted"]
    drain(store)
    assert [each["revision"] for each in results(store)] == [1, 2]


def test_a_bug_fails_one_claim_without_quoting_it_and_the_claim_replays(store):
    class BrokenReader(ColumnsReader):
        def read(self, lines, categories):
            raise KeyError(lines[0].description)

    submit(store, claim())
    drain(store, BrokenReader())
    [failure] = failures(store)
    assert failure["error"]["code"] == "internal-error"
    assert "Leeds" not in failure["error"]["message"]

    assert replay_failed(store) == ["EX-1"]
    drain(store)
    assert store.claims.get("EX-1").state is State.DONE


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        (ClaimFilter(), ["EX-1", "EX-2", "EX-3"]),
        (ClaimFilter(states=[State.DONE], client="other ltd"), ["EX-2"]),
        (ClaimFilter(code=ErrorCode.CURRENCY_MISMATCH), ["EX-3"]),
        (ClaimFilter(until=dt.date(2020, 1, 1)), []),
    ],
)
def test_lists_are_filtered(store, wanted, found):
    submit(store, claim("EX-1"), claim("EX-2", client="Other Ltd"), claim("EX-3", currency="EUR"))
    drain(store)
    assert [record.claim_id for record in store.claims.find(wanted)] == found
