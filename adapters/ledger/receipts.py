"""Receipts by content hash. Each is a hash of its content and, once it is read, its reading."""

from typing import Any, cast

from redis import OutOfMemoryError, Redis

from adapters.ledger import keys
from adapters.ledger.scripts import Scripts
from adapters.receipts.files import ReceiptFile
from policy.audit.history.charges import receipt_key
from policy.claims.receipt import Receipt

# Below the share at which intake pauses, so that receipts alone can never stop claims.
_MOST_MEMORY_SHARE = 0.75
_EXPIRY_BATCH = 100


class StoredReceipts:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def keep(self, file: ReceiptFile) -> None:
        """Store a file, or renew one that is here. Raises `OutOfMemoryError` for want of room."""
        if self._scripts.run("renew_receipt", file.sha256):
            return
        memory = self._redis.info("memory")
        if 0 < _MOST_MEMORY_SHARE * memory["maxmemory"] < memory["used_memory"] + len(file.content):
            raise OutOfMemoryError(
                f"a new receipt would take it past {_MOST_MEMORY_SHARE:.0%} of its maxmemory"
            )
        self._scripts.run("keep_receipt", file.sha256, receipt_key(file.sha256), file.content)

    def content(self, sha256: str) -> bytes | None:
        return cast("bytes | None", self._redis.hget(keys.receipt(sha256), "content"))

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
