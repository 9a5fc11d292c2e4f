"""Reading the service's receipts. Each is read once, so a replay gives the same findings."""

import threading
from collections.abc import Callable

from adapters.ledger.receipts import StoredReceipts
from policy.claims.receipt import Receipt


class ReadOnce:
    def __init__(self, receipts: StoredReceipts, read: Callable[[bytes], Receipt]) -> None:
        self._receipts = receipts
        self._read = read
        # A worker has many threads, and the memory for one OCR process.
        self._one_at_a_time = threading.Lock()

    def __call__(self, sha256: str) -> Receipt:
        if saved := self._receipts.reading(sha256):
            return saved
        with self._one_at_a_time:
            return self._receipts.reading(sha256) or self._read_and_save(sha256)

    def _read_and_save(self, sha256: str) -> Receipt:
        content = self._receipts.content(sha256)
        if content is None:
            return Receipt.unread("no file with that content has been uploaded", may_change=True)
        reading = self._read(content)
        return reading if reading.may_change else self._receipts.save_reading(sha256, reading)
