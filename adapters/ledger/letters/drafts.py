"""Drafts of terms, kept until they are confirmed or discarded."""

from typing import cast

from redis import Redis
from redis.lock import Lock

from adapters.ledger import keys
from policy.letters.working import WorkingDraft

_LONGEST_CHANGE_SECONDS = 60
_SECONDS_BETWEEN_WAKE_UPS = 3


class StoredDrafts:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def alone(self, draft_id: str) -> Lock:
        """Held from reading a draft to saving it."""
        return Lock(self._redis, keys.of_draft(draft_id, "lock"), timeout=_LONGEST_CHANGE_SECONDS)

    def get(self, draft_id: str) -> WorkingDraft | None:
        stored = self._redis.hget(keys.DRAFTS, draft_id)
        return WorkingDraft.model_validate_json(stored) if stored else None

    def all(self) -> list[WorkingDraft]:
        """The newest first."""
        drafts = map(WorkingDraft.model_validate_json, self._redis.hvals(keys.DRAFTS))
        return sorted(drafts, key=lambda each: each.started, reverse=True)

    def save(self, draft: WorkingDraft) -> None:
        together = self._redis.pipeline()
        together.hset(keys.DRAFTS, draft.id, draft.model_dump_json())
        (together.sadd if draft.unread else together.srem)(keys.DRAFTS_TO_READ, draft.id)
        together.execute()

    def delete(self, draft_id: str) -> None:
        together = self._redis.pipeline()
        together.hdel(keys.DRAFTS, draft_id)
        together.srem(keys.DRAFTS_TO_READ, draft_id)
        together.execute()

    def lease(self, draft_id: str, seconds: float) -> Lock:
        """Held by the worker that reads its documents. Another thread renews it."""
        name = keys.of_draft(draft_id, "lease")
        return Lock(self._redis, name, timeout=seconds, blocking=False, thread_local=False)

    def to_wake(self) -> list[str]:
        """Those that wait to be read, with no worker on them and no recent wake-up."""
        waiting = cast("set[bytes]", self._redis.smembers(keys.DRAFTS_TO_READ))
        return [
            name
            for name in map(bytes.decode, waiting)
            if not self._redis.exists(keys.of_draft(name, "lease"))
            and self._redis.set(
                keys.of_draft(name, "woken"), 1, nx=True, ex=_SECONDS_BETWEEN_WAKE_UPS
            )
        ]
