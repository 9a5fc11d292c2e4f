"""Registered engagements."""

from functools import lru_cache
from typing import cast

from redis import Redis

from adapters.archive.records import LogEntry
from adapters.ledger import keys
from adapters.ledger.scripts import Scripts
from policy.terms.engagement import Engagement


@lru_cache(maxsize=1024)
def parse_terms(stored: bytes) -> Engagement:
    return Engagement.model_validate_json(stored)


class TermsRegistry:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def add(self, engagement_id: str, terms: Engagement, by: str = "") -> int:
        """Register or replace an engagement. Returns how many waiting claims this woke."""
        stored = terms.model_dump_json(exclude_unset=True)
        return int(self._scripts.run_replicated("register", engagement_id, stored, by))

    def get(self, engagement_id: str | None) -> Engagement | None:
        stored = self._redis.hget(keys.TERMS, engagement_id or "")
        return parse_terms(stored) if stored else None

    def all(self) -> list[Engagement]:
        stored = cast("dict[bytes, bytes]", self._redis.hgetall(keys.TERMS))
        return [parse_terms(stored[engagement_id]) for engagement_id in sorted(stored)]

    def ids(self) -> list[str]:
        return [name.decode() for name in cast("list[bytes]", self._redis.hkeys(keys.TERMS))]

    def history(self, engagement_id: str) -> list[LogEntry]:
        """Every version, oldest first, with who registered it and when."""
        stored = self._redis.lrange(keys.terms_log(engagement_id), 0, -1)
        return [LogEntry.model_validate_json(entry) for entry in stored]
