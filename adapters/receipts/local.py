"""The receipts of one run of `check`. They stay on disk, and only their paths are kept."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from adapters.receipts.files import ReceiptFile, ReceiptLeftOutError
from adapters.receipts.limits import ReceiptLimits
from policy.claims.receipt import Receipt

_REMEMBERED_READINGS = 1024


class LocalReceipts:
    def __init__(self, read: Callable[[bytes], Receipt], limits: ReceiptLimits) -> None:
        self._read = read
        self._limits = limits
        self._paths: dict[str, Path] = {}
        self._reading_at = lru_cache(_REMEMBERED_READINGS)(self._read_at)

    def keep(self, file: ReceiptFile) -> None:
        if file.path:
            self._paths.setdefault(file.sha256, file.path)

    def reading(self, sha256: str) -> Receipt:
        if path := self._paths.get(sha256):
            return self._reading_at(path, sha256)
        return Receipt.unread("no file of this run has that content")

    def _read_at(self, path: Path, sha256: str) -> Receipt:
        try:
            file = ReceiptFile.at(path, self._limits)
        except ReceiptLeftOutError as why:
            return Receipt.unread(str(why))
        if file.sha256 != sha256:
            return Receipt.unread("the file changed during the run")
        return self._read(file.content)
