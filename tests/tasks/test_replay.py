import pytest

from adapters.ledger import State
from adapters.readers.columns import ColumnsReader
from tasks.replay import WrongStateError, discard, replay, replay_failed
from tasks.status import UnknownClaimError
from tests.support.claims import claim
from tests.support.ledger import drain, submit
from tests.support.service import failures, results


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
    assert [each["revision"] for each in results(store)] == [2]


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
