"""With a lasting archive Redis forgets finished claims, and everything still works on them."""

import shutil
import sqlite3
import time
from dataclasses import replace
from decimal import Decimal

import pytest
from sqlalchemy import func, select

from adapters.archive.records import ArchiveError, WrongArchiveError
from adapters.archive.tables import claim_log, terms_log
from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, ClaimFilter, State, Store, keys
from evals.postgres import LocalPostgres
from policy.terms.engagement import Engagement
from tasks.replay import discard, replay
from tasks.review.answer import answer
from tasks.terms import register_terms
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import drain, submit
from tests.support.service import enqueue, eventually, results, until


def over_cap(claim_id="EX-1", amount="500.00"):
    return claim(claim_id, line(amount=amount))


def finish(store, *claims):
    outcomes = submit(store, *claims)
    drain(store)
    store.archiver.keep_up()
    return outcomes


def with_options(store, **changes):
    return Store(store.redis, archive_options=replace(store.archive_options, **changes))


def ids(store, **filters):
    return [record.claim_id for record in store.claims.find(ClaimFilter(**filters))]


def is_in_redis(store, claim_id):
    return store.redis.hexists(keys.record(claim_id), "payload")


def test_a_forgotten_claim_reads_as_it_did(lasting):
    submit(lasting, over_cap())
    drain(lasting)
    before = lasting.claims.get("EX-1"), lasting.claims.log("EX-1"), lasting.claims.counts()

    lasting.archiver.keep_up()

    assert not is_in_redis(lasting, "EX-1")
    assert before == (
        lasting.claims.get("EX-1"),
        lasting.claims.log("EX-1"),
        lasting.claims.counts(),
    )
    assert lasting.claims.payload("EX-1") == payload(over_cap())
    assert lasting.redis.xlen(keys.JOURNAL) == 0


def test_a_repeat_a_replay_an_answer_and_a_new_version_work_on_a_forgotten_claim(lasting):
    assert finish(lasting, over_cap()) + finish(lasting, over_cap()) == ["accepted", "duplicate"]
    replay(lasting, "EX-1", force=True)
    finish(lasting)
    answer(lasting, Limits(), "EX-1", line=1, category="hotel", units=2, by="Rita", revision=2)
    finish(lasting)
    finish(lasting, claim("EX-1", line(amount="500.00"), line(amount="281.00")))

    assert [(x["revision"], x["amount_at_issue_total"]) for x in results(lasting)] == [
        (1, "220.00"),
        (2, "220.00"),
        (3, "0.00"),
        (4, "1.00"),
    ]
    assert [(x.kind, x.version) for x in lasting.claims.log("EX-1")] == [
        ("version", 1),
        ("revision", 1),
        ("revision", 1),
        ("answer", 1),
        ("revision", 1),
        ("version", 2),
        ("revision", 2),
    ]
    assert lasting.claims.payload("EX-1", 1) == payload(over_cap())
    assert lasting.claims.result_at("EX-1", 1).amount_at_issue_total == 220
    assert lasting.listings.totals()[None]["USD"].at_issue == Decimal("1.00")
    assert lasting.claims.counts()[State.DONE] == 1


def test_a_version_that_was_replaced_before_it_ran_is_kept_too(lasting):
    sent = [over_cap(amount=amount) for amount in ("1.00", "2.00", "3.00")]
    finish(lasting, *sent)

    assert [lasting.claims.payload("EX-1", n) for n in (1, 2, 3, 4)] == [*map(payload, sent), None]


def test_redis_keeps_a_claim_for_the_hot_hours_after_the_archive_has_it(lasting):
    hot = with_options(lasting, hot_seconds=3600)
    submit(hot, claim())
    drain(hot)
    hot.redis.zadd(keys.place("done"), {"EX-1": time.time() - 7200})  # The archive was down.
    hot.archiver.keep_up()
    assert is_in_redis(hot, "EX-1")

    samples = f"{keys.PREFIX}archive-samples"
    hot.redis.zincrby(samples, -3601, hot.redis.zrange(samples, 0, 0)[0])
    hot.archiver.keep_up()
    assert not is_in_redis(hot, "EX-1")


def test_past_its_retention_a_claim_leaves_the_archive_unless_it_has_open_items(lasting):
    finish(lasting, claim("clear"), over_cap("open"), claim("failed", lines=[]))
    with_options(lasting, retention_seconds=0).archiver.keep_up()

    assert ids(lasting) == ["open", "failed"]
    assert lasting.claims.get("clear").expired
    assert lasting.claims.payload("clear") is None
    assert lasting.claims.counts()[State.DONE] == 1
    assert finish(lasting, claim("clear")) == ["duplicate"]


def test_what_was_discarded_does_not_come_back_with_the_id(lasting):
    finish(lasting, claim(lines=[], claimant="Gone Away"))
    discard(lasting, "EX-1")
    finish(lasting, claim())

    assert [each.kind for each in lasting.claims.log("EX-1")] == ["version", "revision"]
    assert lasting.claims.payload("EX-1", 1) == payload(claim())


def test_every_version_of_terms_is_kept_with_who_registered_it(lasting):
    for by, matter in (("Ada", "A"), ("Ada again", "A"), ("Bo", "B")):
        stated = Engagement.model_validate(terms(engagement_id="ENG-77", matter=matter))
        register_terms(lasting, [stated], by=by)

    with lasting.archiver.caught_up() as archive:
        rows = archive.execute(select(terms_log).order_by("change")).all()
    assert [(x.number, x.by, Engagement.model_validate_json(x.data).matter) for x in rows] == [
        (1, "Ada", "A"),
        (2, "Bo", "B"),
    ]


@pytest.mark.parametrize("text", ["a\x00b", "\x01\x01", "%_'\";--", "İ" * 200])
def test_any_text_is_archived_as_it_is(lasting, text):
    finish(lasting, claim(text, line(amount="500.00"), client=text))

    assert lasting.claims.get(text).client == text
    assert ids(lasting, client=text, needs_review=True) == lasting.listings.clients() == [text]


def test_a_writer_that_dies_before_or_after_its_commit_applies_nothing_twice(lasting, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    submit(lasting, over_cap())
    drain(lasting)
    for place in ("adapters.archive.writing.advance", "adapters.ledger.Journal.committed"):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patch.setattr(place, die)
            lasting.archiver.keep_up()
        assert is_in_redis(lasting, "EX-1")
    lasting.archiver.keep_up()

    assert not is_in_redis(lasting, "EX-1")
    assert lasting.listings.totals()[None]["USD"].claims == 1
    with lasting.archiver.caught_up() as archive:
        assert archive.scalar(select(func.count()).select_from(claim_log)) == 2


def test_an_archive_that_is_added_later_gets_what_the_journal_no_longer_names(store, lasting):
    submit(store, over_cap())
    drain(store)
    store.journal.committed(store.journal.after("0-0", 0).end)
    store.redis.hdel(keys.ARCHIVE, "committed")

    lasting.archiver.keep_up()

    assert not is_in_redis(lasting, "EX-1")
    assert lasting.claims.get("EX-1").result.amount_at_issue_total == 220


def test_another_archive_is_refused(lasting, tmp_path):
    finish(lasting, over_cap())
    other = with_options(lasting, url=f"sqlite:///{tmp_path}/other.sqlite")

    for use in (other.listings.totals, lambda: other.claims.get("EX-1"), other.archiver.keep_up):
        with pytest.raises(WrongArchiveError, match="not the one"):
            use()


def test_a_process_with_no_archive_finds_sqlite_and_is_told_of_postgresql(store, lasting):
    finish(lasting, over_cap())

    if lasting.archiver.database().file:
        assert ids(store) == ["EX-1"]
    else:
        with pytest.raises(WrongArchiveError, match="EXPENSECHECK_DATABASE_URL"):
            ids(store)


@pytest.mark.parametrize(("hot_seconds", "is_whole"), [(0, False), (3600, True)])
def test_a_restored_archive_is_mended_from_redis_or_else_refused(
    store, tmp_path, hot_seconds, is_whole
):
    file, backup = tmp_path / "archive.sqlite", tmp_path / "backup.sqlite"
    options = ArchiveOptions(url=f"sqlite:///{file}", hot_seconds=hot_seconds)
    running = Store(store.redis, archive_options=options)
    finish(running, over_cap("before"))
    sqlite3.connect(file).backup(sqlite3.connect(backup))
    finish(running, over_cap("after"))
    restored = with_options(running, url=f"sqlite:///{backup}")

    if is_whole:
        assert ids(restored) == ["before", "after"]
    else:
        with pytest.raises(WrongArchiveError, match="older than this Redis"):
            ids(restored)


def test_a_copy_is_rebuilt_when_it_is_deleted_or_falls_behind_the_journal(store, tmp_path):
    options = ArchiveOptions(copy_path=tmp_path / "data" / "copy.sqlite")
    submit(store, over_cap(), over_cap(amount="600.00"), claim("bad", lines=[]))
    drain(store)
    behind = Store(store.redis, archive_options=options)
    assert ids(behind) == ["EX-1", "bad"]

    discard(store, "bad")
    store.journal.committed(store.journal.after("0-0", 0).end)
    assert ids(behind) == ["EX-1"]

    shutil.rmtree(tmp_path / "data")
    anew = Store(store.redis, archive_options=options)
    anew.archiver.keep_up()
    assert anew.listings.totals() == behind.listings.totals() != {}
    assert is_in_redis(anew, "EX-1")
    assert anew.claims.payload("EX-1", 1) == payload(over_cap())


@pytest.mark.heavy
def test_while_the_database_is_down_results_go_out_and_redis_forgets_nothing(store, start_worker):
    with LocalPostgres() as server:
        url = server.new_database()
        reader = Store(store.redis, archive_options=ArchiveOptions(url=url))
        start_worker(database_url=url, hot_hours=0)
        enqueue(store, over_cap("old"))
        until(store, done=1)
        eventually(lambda: not is_in_redis(store, "old"))

        server.kill()
        start_worker(database_url=url, hot_hours=0).ready()
        enqueue(store, over_cap("new"), over_cap("old", "600.00"))
        until(store, done=1, waiting=1)
        assert reader.claims.get("old").reason == "archive"
        assert is_in_redis(store, "new")
        with pytest.raises(ArchiveError, match="not available"):
            reader.listings.totals()

        server.start()
        until(store, done=2)
        eventually(lambda: not is_in_redis(store, "new") and not is_in_redis(store, "old"))
        assert reader.listings.totals()[None]["USD"].at_issue == 540


def test_changes_within_one_millisecond_are_archived_before_they_are_forgotten(lasting):
    # Redis gives every entry that follows one from the future the same time.
    lasting.redis.xadd(keys.JOURNAL, {"claim": "none"}, id=f"{4 * 10**12}-0")
    submit(lasting, claim("EX-1"), claim("EX-2"))
    lasting.archiver.catch_up()
    drain(lasting)

    assert lasting.journal.cool(0, 10) == 0
    lasting.archiver.keep_up()

    assert lasting.redis.hget(keys.ARCHIVE, "claims") == b"2"
    assert lasting.claims.result_at("EX-2", 1).claim_id == "EX-2"
