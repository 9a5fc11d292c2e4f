"""Registered engagements."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, cast

from redis import Redis
from redis.lock import Lock

from adapters.archive.records import LogEntry
from adapters.ledger import keys
from adapters.ledger.scripts import Scripts
from policy.terms.engagement import Engagement

_AS_WRITTEN = "as_written"
_DOCUMENTS = "documents"
_LONGEST_REGISTRATION_SECONDS = 60


class StoredTerms(NamedTuple):
    """They differ only for terms that extend guidelines. Claims are held to the first."""

    in_full: Engagement
    as_written: Engagement


@lru_cache(maxsize=1024)
def stored_terms(stored: bytes | str) -> StoredTerms:
    stated = json.loads(stored)
    written = stated.pop(_AS_WRITTEN, None)
    stated.pop(_DOCUMENTS, None)
    in_full = Engagement.model_validate(stated)
    return StoredTerms(in_full, Engagement.model_validate(written) if written else in_full)


def parse_terms(stored: bytes | str) -> Engagement:
    return stored_terms(stored).in_full


def documents_in(stored: bytes | str) -> dict[str, str]:
    """The digests of the documents that are kept with a version, by name."""
    return dict(json.loads(stored).get(_DOCUMENTS, {}))


class TermsRegistry:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def alone(self) -> Lock:
        """Held while registering, or an engagement could miss a change to its guidelines."""
        return Lock(self._redis, keys.TERMS_LOCK, timeout=_LONGEST_REGISTRATION_SECONDS)

    def add(
        self,
        engagement_id: str,
        terms: Engagement,
        by: str = "",
        written: Engagement | None = None,
        documents: Mapping[str, str] | None = None,
    ) -> int:
        """Register or replace an engagement. Returns how many waiting claims this woke.

        Unless it is given documents, it keeps those of the version before.
        """
        stored = terms.model_dump_json(exclude_unset=True)
        if written and written.extends:
            own = written.model_dump(mode="json", exclude_unset=True)
            stored = json.dumps(json.loads(stored) | {_AS_WRITTEN: own})
        if documents := documents or documents_in(
            self._redis.hget(keys.TERMS, engagement_id) or "{}"
        ):
            stored = json.dumps(json.loads(stored) | {_DOCUMENTS: documents})
        return int(self._scripts.run_replicated("register", engagement_id, stored, by))

    def as_registered(self, engagement_id: str) -> str:
        """The registered id that differs from this only in letter case, or else this."""
        if self._redis.hexists(keys.TERMS, engagement_id):
            return engagement_id
        # As bytes, so that only the letters that Lua knows are changed.
        found = self._redis.hmget(keys.TERMS_SPELLINGS, [engagement_id.encode().upper()])
        (spelling,) = cast("list[bytes | None]", found)
        return spelling.decode() if spelling else engagement_id

    def get(self, engagement_id: str | None) -> Engagement | None:
        stored = self._redis.hget(keys.TERMS, self.as_registered(engagement_id or ""))
        return parse_terms(stored) if stored else None

    def all(self) -> list[Engagement]:
        return [each.in_full for each in self.by_id().values()]

    def by_id(self) -> dict[str, StoredTerms]:
        stored = cast("dict[bytes, bytes]", self._redis.hgetall(keys.TERMS))
        return {name.decode(): stored_terms(stored[name]) for name in sorted(stored)}

    def ids(self) -> list[str]:
        return [name.decode() for name in cast("list[bytes]", self._redis.hkeys(keys.TERMS))]

    def history(self, engagement_id: str) -> list[LogEntry]:
        """Every version, oldest first, with who registered it and when."""
        stored = self._redis.lrange(keys.terms_log(engagement_id), 0, -1)
        return [LogEntry.model_validate_json(entry) for entry in stored]
