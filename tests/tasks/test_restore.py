"""Redis and the archive agree again, whichever of them lost data."""

import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from adapters.archive.records import WrongArchiveError
from adapters.files import FileStore
from adapters.formats import Limits, identify
from adapters.ledger import ArchiveOptions, State, Store, keys
from adapters.ledger.archiving.restoring import Restorer
from adapters.ledger.web.hooks import WebhookWithSecret
from policy.errors import ExpenseCheckError
from policy.terms.engagement import Engagement
from tasks.restore import restore
from tasks.review.answer import answer
from tests.support.audit import audited
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit
from tests.support.service import failures, results


def finish(store, *claims):
    outcomes = submit(store, *claims)
    drain(store)
    store.archiver.keep_up()
    return outcomes


def lose_redis(store):
    store.archiver.keep_up()
    store.redis.flushall()
    store.prepare()


def on_file(store, file):
    options = ArchiveOptions(url=f"sqlite:///{file}", hot_seconds=0)
    return Store(store.redis, archive_options=options)


def copied(store, file):
    with (
        closing(sqlite3.connect(store.archiver.database().file)) as live,
        closing(sqlite3.connect(file)) as copy,
    ):
        live.backup(copy)
    return on_file(store, file)


@pytest.fixture
def running(store, tmp_path):
    return on_file(store, tmp_path / "archive.sqlite")


def test_an_empty_redis_gets_back_every_claim_as_it_was(lasting):
    lasting.terms.add("ENG-77", Engagement.model_validate(terms()), "Rita")
    finish(lasting, claim("twice"), claim("bad", lines=[]), {"no": "id"})
    finish(lasting, claim("twice", line(amount="500.00")))
    submit(lasting, claim("unfinished"))
    ids = ["twice", *(x["claim_id"] for x in failures(lasting))]

    def seen():
        claims = [(lasting.claims.get(x), lasting.claims.log(x)) for x in ids]
        return claims, lasting.claims.counts(), lasting.terms.history("ENG-77")

    before = seen()
    lose_redis(lasting)
    with pytest.raises(WrongArchiveError, match="expensecheck restore"):
        lasting.archiver.keep_up()

    outcome = restore(lasting, Limits())

    assert (outcome.engagements, outcome.claims, outcome.unfinished) == (1, 4, 1)
    assert seen() == before
    assert finish(lasting, claim("twice", line(amount="500.00"))) == ["duplicate"]
    answer(lasting, Limits(), "twice", line=1, category="hotel", units=2, by="Rita", revision=2)
    finish(lasting)
    published = [(x["claim_id"], x["revision"]) for x in results(lasting)]
    assert published == [("unfinished", 1), ("twice", 3)]
    assert restore(lasting, Limits()).claims == 0


def test_the_checks_across_claims_remember_restored_claims(running):
    finish(running, audited("duplicate", {}, {"merchant": "Inn"}, claim_id="first"))
    lose_redis(running)
    restore(running, Limits())

    finish(running, audited("duplicate", {}, {"merchant": "Inn"}, claim_id="second"))

    [finding] = running.claims.get("second").result.findings
    assert [each.claim_id for each in finding.related] == ["first"]


def test_receipts_in_the_file_store_are_known_again(running, files_url):
    options = replace(running.archive_options, files_url=str(files_url))
    store = Store(running.redis, archive_options=options)
    digest = FileStore(str(files_url), "receipts").put(b"a receipt")
    assert store.receipts.content(digest) is None

    assert [restore(store, Limits()).receipts for _ in range(2)] == [1, 0]

    assert store.receipts.content(digest) == b"a receipt"


def test_what_an_emptied_redis_took_in_meanwhile_becomes_the_next_version(running):
    finish(running, claim())
    lose_redis(running)
    submit(running, claim("EX-1", line(amount="500.00")), claim("new"))
    drain(running)

    restore(running, Limits())
    running.inbox.admit(
        (entry, identify(entry.payload, Limits()))
        for entry in running.inbox.take("test", wait_seconds=0.01)
    )
    finish(running)

    result = running.claims.get("EX-1").result
    assert (result.revision, result.amount_at_issue_total) == (2, 220)
    assert running.claims.get("new").state is State.DONE


def test_changes_reach_the_archive_although_the_new_redis_has_an_earlier_clock(running):
    running.redis.xadd(keys.JOURNAL, {"claim": "none"}, id="4000000000000-0")
    finish(running, claim())
    lose_redis(running)
    restore(running, Limits())

    finish(running, claim("EX-1", line(amount="500.00")))

    assert running.claims.get("EX-1").result.amount_at_issue_total == 220


@pytest.mark.parametrize("step", ["_as_it_was", "Restorer.finish"])
def test_a_restore_that_was_cut_short_is_run_again(running, monkeypatch, step):
    finish(running, claim())
    before = running.claims.get("EX-1"), running.claims.log("EX-1"), running.claims.counts()
    lose_redis(running)
    with monkeypatch.context() as patch:
        patch.setattr(f"{Restorer.__module__}.{step}", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            restore(running, Limits())
    with pytest.raises(WrongArchiveError):
        running.archiver.keep_up()

    restore(running, Limits())
    finish(running)

    assert (
        running.claims.get("EX-1"),
        running.claims.log("EX-1"),
        running.claims.counts(),
    ) == before
    assert results(running) == []


def test_an_old_backup_loses_nothing_in_silence(running, tmp_path):
    finish(running, claim("kept"), claim("answered", line(amount="500.00")), claim("replaced"))
    older = copied(running, tmp_path / "backup.sqlite")
    answer(running, Limits(), "answered", line=1, category="hotel", units=2, by="Rita", revision=1)
    later = [claim("later"), claim("replaced", line(amount="100.00"))]
    finish(running, *later)

    refused = restore(older, Limits())
    assert (refused.is_done, refused.lost) == (False, ["later", "replaced"])
    assert refused.incomplete == ["answered"]
    with pytest.raises(WrongArchiveError):
        older.archiver.keep_up()

    assert restore(older, Limits(), accept_loss=True).is_done
    finish(older)
    assert older.claims.get("answered").result.revision == 3
    assert "send it again" in older.claims.get("later").failure_json
    assert finish(older, claim("kept"), *later) == ["duplicate", "accepted", "accepted"]
    assert older.claims.counts()[State.DONE] == 4


def test_a_new_archive_can_take_the_place_of_one_that_has_no_backup(running, tmp_path):
    finish(running, claim("forgotten"))
    submit(running, claim("unfinished"))
    new = on_file(running, tmp_path / "new.sqlite")

    assert restore(new, Limits(), accept_loss=True).lost == ["forgotten"]
    finish(new)

    assert new.claims.get("unfinished").state is State.DONE


def test_the_archive_of_another_service_is_refused(running, tmp_path):
    finish(running, claim())
    lose_redis(running)
    finish(on_file(running, tmp_path / "other.sqlite"), claim("other"))

    with pytest.raises(ExpenseCheckError, match="another service"):
        restore(running, Limits(), accept_loss=True)


def test_it_does_not_run_beside_a_worker(running):
    running.elect("worker", 10)

    with pytest.raises(ExpenseCheckError, match="stop the workers"):
        restore(running, Limits())


def test_it_counts_the_web_hooks_that_are_left(lasting):
    finish(lasting, claim())
    lasting.webhooks.add(WebhookWithSecret(id="a", url="http://127.0.0.1/", cursor="", secret="s"))
    assert restore(lasting, Limits()).webhooks == 1

    lose_redis(lasting)

    assert restore(lasting, Limits()).webhooks == 0
