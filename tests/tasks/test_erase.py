"""A name is gone from everything that is stored after an erasure, a discard or expiry."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest

from adapters.archive.records import ArchiveError
from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, ClaimFilter, Store, Timing, keys
from adapters.receipts import ReceiptLimits
from adapters.receipts.files import ReceiptFile
from policy.audit.history.charges import claimant_hash
from policy.errors import UsageError
from tasks.erase import erase
from tasks.replay import discard, replay
from tasks.review.answer import answer
from tasks.search import search
from tasks.submit.claims import submit as submit_payloads
from tasks.submit.intake import Intake
from tests.support.claims import claim, line, payload
from tests.support.ledger import drain, result_for, submit
from tests.support.service import results
from tests.support.traces import traces

NAME = "Zoë Quixby"
TRACE = "uixby"  # SQLite's index may store a word without its first letter.
OWN, SHARED = (
    ReceiptFile.of(b"%PDF-1.4 " + words, ReceiptLimits()) for words in (b"Ms Quixby", b"for two")
)


def hers(claim_id, *lines, **changes):
    return claim(claim_id, *lines, **{"claimant": NAME} | changes)


def citing(*receipts):
    return line(amount="500.00", attachments=[f"sha256:{each.sha256}" for each in receipts])


def settle(store, *claims):
    submit(store, *claims)
    Intake(store, Limits(), "worker").take_new(wait_seconds=0.001)
    drain(store)
    store.archiver.keep_up()


def ids(store):
    return sorted(record.claim_id for record in store.claims.find(ClaimFilter()))


def all_about(store, claim_id):
    published = [each for each in results(store) if each["claim_id"] == claim_id]
    kept = store.claims.get(claim_id), store.claims.log(claim_id), store.claims.payload(claim_id)
    return kept, published, store.history.versions([claim_id])


def expire(store):
    options = replace(store.archive_options, retention_seconds=0)
    brief = Store(store.redis, Timing(retention_seconds=-1), options)
    brief.tidy()
    brief.archiver.keep_up()


@pytest.fixture(params=["copy", "sqlite", pytest.param("postgresql", marks=pytest.mark.heavy)])
def kept(request, store, tmp_path):
    """A store without a lasting archive, and one with each kind and a folder of receipts."""
    options = ArchiveOptions(copy_path=tmp_path / "archive" / "copy.sqlite")
    if request.param != "copy":
        url = f"sqlite:///{tmp_path}/archive/archive.sqlite"
        if request.param == "postgresql":
            url = request.getfixturevalue("postgres").new_database()
        options = ArchiveOptions(url=url, hot_seconds=0, files_url=str(tmp_path / "files"))
    kept = Store(store.redis, archive_options=options)
    yield kept
    kept.archiver.database().close()


def stock(store):
    """Her claims in every state and spelling, beside one of someone else's."""
    store.redis.xgroup_create(keys.RESULTS, "billing", id="0", mkstream=True)
    settle(store, hers("expired"))
    expire(store)
    store.receipts.keep(OWN)
    store.receipts.keep(SHARED)
    store.replies.put("hers", '{"lines": [{"evidence": "Quixby stayed 2 nights"}]}')
    store.replies.put("other", '{"lines": [{"evidence": "3 nights"}]}')
    settle(store, claim("other", citing(SHARED)), hers("open", citing(OWN, SHARED)))
    answer(store, Limits(), "open", line=1, category="hotel", units=1, by="Rita")
    unreadable = [payload(hers("cut short"))[:-9], f"Taxi for {NAME}".encode()]
    submit_payloads(store, unreadable, Limits())
    settle(
        store,
        hers("clear", claimant="ZOË  QUIXBY"),
        hers("Zoë Quixby March"),
        hers("failed", lines=[], metadata={"user": "quixby"}),
        hers("waiting", engagement=None),
    )
    store.redis.xreadgroup("billing", "it", {keys.RESULTS: ">"})
    submit(store, hers("queued"))
    store.inbox.append([payload(hers("not admitted"))])


def test_no_trace_is_left_and_other_claims_are_untouched(kept, tmp_path):
    stock(kept)
    before = all_about(kept, "other")
    wanted = f"{TRACE}|{claimant_hash(NAME, kept.history.salt())}|{OWN.sha256}"
    places = set(traces(kept, wanted, tmp_path))
    assert {keys.RESULTS, keys.FAILED, keys.CLAIMS, keys.versions("expired"), "claim_log"} < places
    assert any(place.endswith(".aof") for place in places)
    assert any(f"files/receipts/{OWN.sha256[:2]}" in x for x in places) == kept.has_lasting_archive

    done = erase(kept, Limits(), "zoë quixby", by="Ada")

    assert traces(kept, wanted, tmp_path) == []
    assert (done.claims, done.receipts, done.shared_receipts) == (10, 1, 1)
    assert (done.still_named_in, done.redis_file_rewritten) == ([], True)
    assert (ids(kept), all_about(kept, "other")) == (["other"], before)
    assert sum(kept.claims.counts().values()) == kept.listings.totals()[None]["USD"].claims == 1
    assert kept.receipts.content(SHARED.sha256) == SHARED.content
    assert kept.replies.get("other")
    assert kept.redis.zcard(keys.OPEN) == 0
    assert kept.redis.xpending(keys.RESULTS, "billing")["pending"] == 1
    [(_, logged)] = kept.redis.xrange(keys.ERASURES)
    assert logged == {b"by": b"Ada", b"claims": b"10", b"receipts": b"1"}


class Killed(BaseException):
    pass


@pytest.mark.heavy
@pytest.mark.parametrize("kept", ["copy", "sqlite"], indirect=True)
def test_an_erasure_that_is_cut_short_anywhere_is_finished_by_the_next(kept, tmp_path, monkeypatch):
    """A run is stopped whenever it has brought Redis to a state that no earlier run did."""
    stock(kept)
    before = all_about(kept, "other")
    send = kept.redis.execute_command

    def state():
        reads = kept.redis.pipeline(transaction=False)
        for key in sorted(send("KEYS", "*")):
            if key.decode() == keys.RECEIPTS_TO_DELETE:
                reads.zcard(key)  # Its scores are times, which every run sets anew.
            elif key.decode() != keys.ERASURES:
                reads.echo(key).dump(key)
        return tuple(reads.execute())

    def send_and_die(*command, **options):
        reply = send(*command, **options)
        if command[0] not in ("HGETALL", "INFO", "SCAN") and (now := state()) not in seen:
            seen.add(now)
            raise Killed
        return reply

    seen, done = {state()}, None
    with monkeypatch.context() as patch:
        patch.setattr(kept.redis, "execute_command", send_and_die)
        while done is None:
            with suppress(Killed):
                done = erase(kept, Limits(), NAME, by="Ada")

    assert len(seen) > 15
    assert traces(kept, f"{TRACE}|{OWN.sha256}", tmp_path) == []
    assert (ids(kept), all_about(kept, "other")) == (["other"], before)


@pytest.mark.heavy
@pytest.mark.parametrize("lines", [[line()], []])
def test_an_id_that_has_passed_to_another_claimant_loses_only_her_versions(kept, lines):
    settle(kept, hers("A"))
    settle(kept, claim("A", lines=lines))
    before = kept.claims.get("A")

    erase(kept, Limits(), NAME, by="Ada")

    assert traces(kept, f"{TRACE}|{claimant_hash(NAME, kept.history.salt())}") == []
    assert kept.claims.get("A") == before
    assert {entry.version for entry in kept.claims.log("A")} == {2}
    replay(kept, "A", force=True)
    settle(kept)
    assert kept.claims.get("A").state == before.state


def test_claims_that_only_mention_her_are_named_and_left(store):
    dinner = claim("dinner", line(attendees=[NAME]))
    settle(store, dinner, claim("namesake", claimant=f"{NAME}-Smith"), claim("unrelated"))

    done = erase(store, Limits(), NAME, by="Ada")

    assert (done.claims, done.still_named_in) == (0, ["dinner", "namesake"])
    assert len(results(store)) == len(ids(store)) == 3


def test_a_run_that_is_under_way_publishes_nothing_and_the_id_can_be_used_again(store):
    settle(store, hers("A"))
    replay(store, "A", force=True)
    lease = store.leases.start("A")

    erase(store, Limits(), NAME, by="Ada")

    assert not store.leases.publish(lease, result_for(lease))
    settle(store, claim("A"))
    assert [(x["claimant"], x["revision"]) for x in results(store)] == [("A. Example", 2)]


def test_the_copy_on_another_machine_is_cleared_when_it_is_next_used(store, tmp_path):
    other = Store(
        store.redis, archive_options=ArchiveOptions(copy_path=tmp_path / "b" / "c.sqlite")
    )
    settle(other, hers("A"))
    erase(store, Limits(), NAME, by="Ada")
    assert traces(other, TRACE)

    assert search(other, "quixby").records == []
    assert traces(other, TRACE) == []


@pytest.mark.parametrize(("claimant", "by"), [(" - ", "Ada"), (NAME, " "), (NAME, f"for {NAME}")])
def test_a_blank_name_or_a_record_that_would_hold_the_name_is_refused(store, claimant, by):
    submit(store, hers("A"))
    with pytest.raises(UsageError):
        erase(store, Limits(), claimant, by=by)

    assert store.claims.get("A")


def test_nothing_is_begun_while_the_archive_is_down(store, tmp_path):
    store.inbox.append([payload(hers("A"))])
    (tmp_path / "folder").mkdir()
    down = Store(store.redis, archive_options=ArchiveOptions(url=f"sqlite:///{tmp_path}/folder"))
    with pytest.raises(ArchiveError):
        erase(down, Limits(), NAME, by="Ada")

    assert store.redis.xlen(keys.CLAIMS) == 1


def test_a_name_does_not_outlive_a_discard(kept):
    settle(kept, hers("A"), claim("B", lines=[]))
    settle(kept, hers("A", lines=[], metadata={"user": NAME}))

    discard(kept, "A")
    kept.archiver.keep_up()

    assert ids(kept) == ["B"]
    assert traces(kept, TRACE) == []
    [(_, failure)] = kept.redis.xrange(keys.FAILED)
    assert json.loads(failure[b"error"])["claim_id"] == "B"


def test_a_name_does_not_outlive_expiry(kept):
    settle(kept, hers("A", lines=[], metadata={"user": NAME}))
    settle(kept, hers("A", client="Quixby Ltd"))
    assert traces(kept, TRACE)

    expire(kept)

    assert ids(kept) == []
    assert traces(kept, f"{TRACE}|{claimant_hash(NAME)}") == []
