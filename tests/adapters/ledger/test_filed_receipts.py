"""Receipts whose content is in the file store."""

import shutil

import pytest

from adapters.files import FilesError, FileStore
from adapters.ledger import ArchiveOptions, State, Store, keys
from adapters.receipts import ReceiptLimits
from adapters.receipts.files import ReceiptFile
from adapters.redis.server import LocalRedis
from policy.claims.receipt import Receipt
from tasks.checking.receipts import ReadOnce
from tests.support.attached import naming
from tests.support.ledger import backdate, drain, submit
from worker.settings import Settings
from worker.wiring import open_store

FILE = ReceiptFile.of(b"%PDF-1.4 a receipt", ReceiptLimits())


def filing(store, files_url, **options):
    return Store(store.redis, archive_options=ArchiveOptions(files_url=str(files_url), **options))


def filed(files_url):
    return FileStore(str(files_url), "receipts").get(FILE.sha256)


def test_a_receipt_is_kept_outside_redis_and_deleted_everywhere(store, files_url):
    receipts = filing(store, files_url).receipts
    receipts.keep(FILE)
    receipts.save_reading(FILE.sha256, Receipt(read_by="text"))
    assert receipts.content(FILE.sha256) == filed(files_url) == FILE.content
    assert not store.redis.hexists(keys.receipt(FILE.sha256), "content")

    receipts.delete([FILE.sha256])
    assert receipts.content(FILE.sha256) is filed(files_url) is None
    assert store.redis.keys("*receipt*") == []


def test_a_receipt_in_redis_is_deleted(store):
    store.receipts.keep(FILE)
    store.receipts.delete([FILE.sha256])
    assert store.redis.keys("*receipt*") == []


def test_a_receipt_that_redis_holds_opens_and_is_moved_out(store, files_url):
    store.receipts.keep(FILE)
    reading = store.receipts.save_reading(FILE.sha256, Receipt(read_by="text"))
    receipts = filing(store, files_url).receipts
    assert receipts.content(FILE.sha256) == FILE.content

    receipts.keep_up_files()
    assert not store.redis.hexists(keys.receipt(FILE.sha256), "content")
    assert receipts.content(FILE.sha256) == filed(files_url) == FILE.content
    assert receipts.reading(FILE.sha256) == reading


def test_a_receipt_outlasts_its_claims_time_in_redis_and_expires_with_it(store, tmp_path):
    def look_again(**options):
        database_url = f"sqlite:///{tmp_path}/archive.sqlite"
        lasting = filing(store, tmp_path / "files", url=database_url, hot_seconds=0, **options)
        store.redis.zadd(keys.RECEIPTS, {FILE.sha256: 0})
        lasting.archiver.keep_up()
        lasting.tidy()
        lasting.receipts.keep_up_files()
        lasting.archiver.database().close()

    filing(store, tmp_path / "files").receipts.keep(FILE)
    submit(store, naming(f"sha256:{FILE.sha256}", check="duplicate"))
    drain(store)
    look_again()
    assert store.redis.hget(keys.record("EX-1"), "place") == b"archived"
    assert filed(tmp_path / "files") == FILE.content

    look_again(retention_seconds=0)
    assert filed(tmp_path / "files") is None
    assert store.redis.keys("*receipt*") == []


def test_a_process_without_the_setting_finds_the_folder_or_says_that_it_cannot(store, tmp_path):
    filing(store, tmp_path / "files").receipts.keep(FILE)
    assert store.receipts.content(FILE.sha256) == FILE.content

    shutil.rmtree(tmp_path / "files")
    with pytest.raises(FilesError, match="set EXPENSECHECK_FILES_URL"):
        store.receipts.content(FILE.sha256)
    with pytest.raises(FilesError, match="is missing from"):
        filing(store, tmp_path / "other").receipts.content(FILE.sha256)


def test_a_deletion_that_failed_is_finished_before_the_file_is_taken_again(store, tmp_path):
    receipts = filing(store, tmp_path / "files").receipts
    receipts.keep(FILE)
    (tmp_path / "no folder").touch()
    with pytest.raises(FilesError, match="not available"):
        filing(store, tmp_path / "no folder").receipts.delete([FILE.sha256])
    with pytest.raises(FilesError, match="being deleted"):
        receipts.keep(FILE)

    store.redis.zadd(keys.RECEIPTS_TO_DELETE, {FILE.sha256: 0}, xx=True)
    receipts.keep_up_files()
    assert filed(tmp_path / "files") is None
    receipts.keep(FILE)
    assert receipts.content(FILE.sha256) == FILE.content


def test_a_claim_waits_for_a_receipt_that_is_out_of_reach(store, tmp_path):
    receipts = filing(store, tmp_path / "files").receipts
    read = ReadOnce(receipts, lambda _: Receipt(read_by="text"))
    receipts.keep(FILE)
    (tmp_path / "files").rename(tmp_path / "unmounted")
    submit(store, naming(f"sha256:{FILE.sha256}"))
    drain(store, read_receipt=read)
    waiting = store.claims.get("EX-1")
    assert (waiting.state, waiting.reason) == (State.WAITING, "archive")

    (tmp_path / "unmounted").rename(tmp_path / "files")
    backdate(store, store.redis.hget(keys.record("EX-1"), "place").decode(), "EX-1")
    drain(store, read_receipt=read)
    assert [each.read_by for each in store.claims.get("EX-1").result.receipts] == ["text"]


def test_only_beside_our_own_redis_do_receipts_go_to_the_data_folder(redis_server):
    settings = Settings(redis_url=redis_server.url)
    open_store(settings).receipts.keep(FILE)
    assert not (settings.data_dir / "files").exists()

    with LocalRedis(settings.data_dir / "redis"):
        open_store(Settings()).receipts.keep(FILE)
    assert filed(settings.data_dir / "files") == FILE.content
