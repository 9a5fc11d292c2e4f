"""Clients' documents by content hash: in the file store, or in Redis where there is none."""

import hashlib
import zlib
from collections.abc import Collection
from typing import cast

from redis import Redis

from adapters.files import FileStore
from adapters.ledger import keys
from adapters.ledger.receipts import require_room
from policy.letters.document import ClientDocument

_READING_SECONDS = 30 * 86_400


class KeptDocuments:
    """The content never expires. A reading does, since it can be made again."""

    def __init__(self, redis: Redis, files_url: str | None) -> None:
        self._redis = redis
        self._files = FileStore(files_url, "documents") if files_url else None

    def keep(self, content: bytes) -> None:
        if self._files:
            self._files.put(content)
        else:
            require_room(self._redis, len(content), "document")
            self._redis.set(keys.document(hashlib.sha256(content).hexdigest()), content)

    def content(self, sha256: str) -> bytes | None:
        held = cast("bytes | None", self._redis.get(keys.document(sha256)))
        return self._files.get(sha256) if held is None and self._files else held

    def reading(self, sha256: str) -> ClientDocument | None:
        stored = cast("bytes | None", self._redis.get(keys.document_reading(sha256)))
        return ClientDocument.model_validate_json(zlib.decompress(stored)) if stored else None

    def save_reading(self, document: ClientDocument) -> None:
        packed = zlib.compress(document.model_dump_json().encode())
        self._redis.set(keys.document_reading(document.sha256), packed, ex=_READING_SECONDS)

    def delete(self, digests: Collection[str]) -> None:
        for sha256 in digests:
            self._redis.delete(keys.document(sha256), keys.document_reading(sha256))
        if self._files:
            self._files.delete(digests)
