"""Receipts by content hash. Redis has a record of each with its reading, once it is read.

The content is in the file store, or in that record where there is none.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, cast

from redis import OutOfMemoryError, Redis

from adapters.files import FilesError, FileStore
from adapters.ledger import keys
from adapters.ledger.scripts import Scripts
from adapters.receipts.files import ReceiptFile
from adapters.redis.info import memory
from policy.audit.history.charges import receipt_key
from policy.claims.receipt import Receipt

# Below the share at which intake pauses, so that receipts alone can never stop claims.
_MOST_MEMORY_SHARE = 0.75
_EXPIRY_BATCH = 100
_DELETION_SECONDS = 300
_KIND = "receipts"


class StoredReceipts:
    def __init__(self, redis: Redis, scripts: Scripts, files_url: str | None = None) -> None:
        self._redis = redis
        self._scripts = scripts
        self._own_files = FileStore(files_url, _KIND) if files_url else None
        self._has_moved = False

    def keep(self, file: ReceiptFile, *, for_claim: str | None = None) -> None:
        """Store a file, or renew one that is here. Raises `OutOfMemoryError` or `FilesError`.

        It stays for as long as `for_claim` does, though that claim's own text does not name it.
        """
        files = self._files()
        if files:
            self._scripts.run("note_files", _folder(files))
        found = self._scripts.run("renew_receipt", file.sha256)
        if found == b"deleting":
            raise FilesError("an earlier copy of this receipt is being deleted: try again shortly")
        recorded = (file.sha256, receipt_key(file.sha256))
        if files:
            files.put(file.content)  # Even a known one, which mends a file that was lost.
            self._scripts.run("keep_receipt", *recorded)
        elif found == b"new":
            require_room(self._redis, len(file.content), "receipt")
            self._scripts.run("keep_receipt", *recorded, file.content)
        if for_claim:
            self._redis.hset(keys.receipt(file.sha256), f"for:{for_claim}", 1)

    def content(self, sha256: str) -> bytes | None:
        """None if there is no such receipt. Raises `FilesError` if there is, but out of reach."""
        stored: Any = self._redis.hmget(keys.receipt(sha256), "content", "history_key")
        content, is_known = stored
        if content is not None or not is_known:
            return cast("bytes | None", content)
        files = self._required_files()
        if (filed := files.get(sha256)) is None:
            raise FilesError(
                f"the receipt {sha256} is missing from {files.location}: check "
                "EXPENSECHECK_FILES_URL, or send the file again"
            )
        return filed

    def delete(self, digests: Iterable[str]) -> None:
        """With their readings, whoever names them. After a `FilesError`, a worker finishes it."""
        remaining = iter(digests)
        while batch := list(islice(remaining, _EXPIRY_BATCH)):
            self._scripts.run("delete_receipts", _DELETION_SECONDS, *batch)
            if self._redis.exists(keys.FILES):
                self._delete_files(batch)

    def reading(self, sha256: str) -> Receipt | None:
        stored: Any = self._redis.hget(keys.receipt(sha256), "reading")
        return Receipt.model_validate_json(stored) if stored else None

    def save_reading(self, sha256: str, reading: Receipt) -> Receipt:
        """Returns the reading that stands: another worker's, if that came first."""
        stands = self._scripts.run("save_reading", sha256, reading.model_dump_json())
        return Receipt.model_validate_json(stands)

    def expire(self, retention_seconds: float) -> None:
        """Drop those that were last sent before the retention, unless a kept claim names them."""
        while self._scripts.run("expire_receipts", retention_seconds, _EXPIRY_BATCH):
            pass

    def keep_up_files(self) -> None:
        """Delete the files of forgotten receipts, and move out of Redis those it still holds."""
        if (files := self._files()) is None:
            return
        while due := self._scripts.run("take_deletions", _DELETION_SECONDS, _EXPIRY_BATCH):
            self._delete_files([digest.decode() for digest in due])
        # Only a process that was told where the files are moves any, and each does so once.
        if self._own_files and not self._has_moved:
            for digest, _ in self._redis.zscan_iter(keys.RECEIPTS):
                self._move(files, digest.decode())
            self._has_moved = True

    def recover(self) -> int:
        """Record the files that Redis does not know of, after it lost data. Returns how many."""
        if (files := self._files()) is None:
            return 0
        recovered, remaining = 0, files.digests()
        while batch := list(islice(remaining, _EXPIRY_BATCH)):
            self._scripts.run("note_files", _folder(files))
            records = ((digest, receipt_key(digest)) for digest in batch)
            recovered += sum(self._scripts.run_each("restore_receipt", records))
        return recovered

    def _move(self, files: FileStore, sha256: str) -> None:
        if content := cast("bytes | None", self._redis.hget(keys.receipt(sha256), "content")):
            self._scripts.run("note_files", _folder(files))
            files.put(content)
            self._scripts.run("moved_receipt", sha256)

    def _delete_files(self, digests: Sequence[str]) -> None:
        self._required_files().delete(digests)
        self._redis.zrem(keys.RECEIPTS_TO_DELETE, *digests)

    def _files(self) -> FileStore | None:
        """This process's own, or else the folder that Redis names, if it is on this machine."""
        if self._own_files:
            return self._own_files
        folder: Any = self._redis.get(keys.FILES)
        is_here = folder and Path(folder.decode()).is_dir()
        return FileStore(folder.decode(), _KIND) if is_here else None

    def _required_files(self) -> FileStore:
        if files := self._files():
            return files
        raise FilesError("this Redis keeps its receipts elsewhere: set EXPENSECHECK_FILES_URL")


def require_room(redis: Redis, size: int, kind: str) -> None:
    used, limit = memory(redis)
    if 0 < _MOST_MEMORY_SHARE * limit < used + size:
        raise OutOfMemoryError(
            f"a new {kind} would take it past {_MOST_MEMORY_SHARE:.0%} of its maxmemory"
        )


def _folder(files: FileStore) -> str:
    return str(files.location) if isinstance(files.location, Path) else ""
