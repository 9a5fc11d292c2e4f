"""A claim is found by what a person remembers of it."""

import pytest

from adapters.archive import search as word_index
from policy.errors import UsageError
from tasks.replay import discard
from tasks.search import search
from tests.support.claims import claim, line
from tests.support.ledger import drain, submit

FOUND = {
    "EX-1": ["EX-1"],
    "ex-2": ["EX-2"],
    "zoe obrien": ["EX-1"],
    "O'BRIEN": ["EX-1"],
    "O’Bri": ["EX-1"],
    "northwind": ["EX-2"],
    "marriott": ["EX-1"],
    "leeds hotel": ["BAD", "EX-1"],
    "leeds taxi": [],
    "1234.5": ["EX-1"],
    "$1,234.50": ["EX-1"],
    "1.234,50": ["EX-1"],
    "42.00": ["EX-2"],
    "42.10": [],
    "東京": ["EX-2"],
    "ann": ["EX-2"],
    "anna": ["BAD"],
    '" OR taxi*': [],
    "taxi & !'\x00": ["EX-2"],
    "%": [],
}


def found(store, text, **options):
    return [record.claim_id for record in search(store, text, **options).records]


def test_claims_are_found_after_redis_has_forgotten_them(lasting):
    hotel = line(amount="1234.50", merchant="Marriott")
    taxi = line(amount=42, description="Taxi 東京駅")
    for each in (
        claim("EX-1", hotel, claimant="Zoë O'Brien"),
        claim("EX-2", taxi, claimant="Ann Lee", client="Northwind"),
        claim("BAD", claimant="Anna Berg", currency="EUR"),
    ):
        submit(lasting, each)
        drain(lasting)
        lasting.archiver.keep_up()

    assert {text: found(lasting, text) for text in FOUND} == FOUND


def test_only_the_latest_version_is_searched(store):
    for description in ("Hotel in Leeds", "Hotel in York"):
        submit(store, claim("EX-1", line(description=description)))
        drain(store)
        assert found(store, description) == ["EX-1"]

    assert found(store, "leeds") == []


def test_a_search_says_when_there_is_more(store):
    submit(store, claim("A"), claim("B"), claim("C"))

    assert [search(store, "hotel", limit).has_more for limit in (2, 3)] == [True, False]


def test_a_discarded_claim_leaves_no_word_in_the_index(store):
    submit(store, claim("BAD", claimant="Quixby", currency="EUR"))
    drain(store)
    assert found(store, "quixby") == ["BAD"]

    discard(store, "BAD")

    assert found(store, "quixby") == []
    with store.archiver.database().writing() as archive:
        word_index.drop_removed_words(archive)
        blocks = archive.exec_driver_sql("SELECT block FROM word_index_data").scalars()
        assert b"uixby" not in b"".join(blocks)


@pytest.mark.parametrize("text", [" ", "a" * 501])
def test_an_empty_or_endless_search_is_refused(store, text):
    with pytest.raises(UsageError, match="search"):
        search(store, text)
