"""Files that wait between their preview and its confirmation, and the columns chosen for them."""

import json
import secrets
import time
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import cast

from redis import Redis

from adapters.ledger import keys

LIFE_SECONDS = 30 * 60
MOST_WAITING = 20
_REMEMBERED_SECONDS = 400 * 86_400  # Longer than a year, for a file that comes once in one.
_LONGEST_TURN_SECONDS = 30


class WaitingUploads:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def add(self, contents: Sequence[bytes], choices: str, most_bytes: int) -> str:
        """The oldest uploads make way, so that those which are abandoned hold up nobody."""
        upload_id, size = secrets.token_urlsafe(16), sum(map(len, contents))
        with self._redis.lock(keys.UPLOADS_TURN, timeout=_LONGEST_TURN_SECONDS):
            total = size
            for count, (other, other_size) in enumerate(self._newest_first(), start=2):
                total += other_size
                if count > MOST_WAITING or total > most_bytes:
                    self.drop(other)
            together = self._redis.pipeline()
            together.rpush(keys.of_upload(upload_id, "files"), *contents)
            together.expire(keys.of_upload(upload_id, "files"), LIFE_SECONDS)
            together.set(keys.of_upload(upload_id, "choices"), choices, ex=LIFE_SECONDS)
            together.hset(keys.UPLOADS, upload_id, json.dumps([time.time(), size]))
            together.expire(keys.UPLOADS, LIFE_SECONDS)
            together.execute()
        return upload_id

    def get(self, upload_id: str) -> tuple[list[bytes], bytes] | None:
        together = self._redis.pipeline()
        together.lrange(keys.of_upload(upload_id, "files"), 0, -1)
        together.get(keys.of_upload(upload_id, "choices"))
        contents, choices = together.execute()
        return (contents, choices) if contents and choices else None

    def choose(self, upload_id: str, choices: str) -> None:
        self._redis.set(keys.of_upload(upload_id, "choices"), choices, xx=True, keepttl=True)

    def drop(self, upload_id: str) -> None:
        self._redis.delete(*(keys.of_upload(upload_id, what) for what in ("files", "choices")))
        self._redis.hdel(keys.UPLOADS, upload_id)

    def drop_all(self) -> None:
        for upload_id, _ in self._newest_first():
            self.drop(upload_id)

    def _newest_first(self) -> list[tuple[str, int]]:
        listed = cast("dict[bytes, bytes]", self._redis.hgetall(keys.UPLOADS))
        entries = sorted((*json.loads(x), name.decode()) for name, x in listed.items())
        return [(upload_id, size) for _, size, upload_id in reversed(entries)]


class RememberedColumns:
    """Which heading holds which field, for tables with the same headings in any order."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def get(self, headings: Sequence[str]) -> dict[str, str]:
        return dict(json.loads(self._redis.get(_key(headings)) or "{}"))

    def set(self, headings: Sequence[str], columns: Mapping[str, str]) -> None:
        if columns:
            self._redis.set(_key(headings), json.dumps(columns), ex=_REMEMBERED_SECONDS)
        else:
            self._redis.delete(_key(headings))


def _key(headings: Sequence[str]) -> str:
    spelt = json.dumps(sorted(each.casefold() for each in headings))
    return keys.columns(sha256(spelt.encode()).hexdigest())
