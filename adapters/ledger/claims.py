"""Looking claims up in the ledger, and queueing them again."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, cast
from uuid import uuid4

from redis import Redis

from adapters.ledger import keys, review, revisions
from adapters.ledger.connection import Scripts
from policy.claims.state import State
from policy.errors import ErrorCode, WaitReason
from policy.results.result import Cause, Failure, Result
from policy.review.answer import Answer
from policy.review.concerns import Concern

_BATCH = 200


# Each place is a sorted set of its own, so that nothing urgent stands behind a backlog.
_PLACES = {
    "ready": State.QUEUED,
    "suspect": State.QUEUED,
    "sent": State.QUEUED,
    "running": State.RUNNING,
    "parked": State.WAITING,
    "unregistered": State.WAITING,
    "done": State.DONE,
    "failed": State.FAILED,
}
_BRIEF_FIELDS = (
    *("place", "reason", "detail", "revision", "digest", "updated"),
    *("client", "engagement", "sender", "code", "listing"),
)
_FIELDS = (*_BRIEF_FIELDS, "result", "error", "reply")


def places_of(states: Collection[State]) -> list[str]:
    """No state means every state."""
    return [place for place, state in _PLACES.items() if not states or state in states]


@dataclass(frozen=True, slots=True)
class ClaimRecord:
    claim_id: str
    state: State
    reason: WaitReason | None
    detail: str | None
    revision: int
    digest: str
    updated_at: dt.datetime
    client: str | None
    engagement_id: str | None
    sender: str | None
    """The submitter that owns the id; None if it came from a party that may send any id."""
    code: ErrorCode | None
    concerns: frozenset[str]
    """Empty unless the claim needs review."""
    expired: bool
    """Past its retention: only the digest and the revision counter are left."""
    result_json: str | None = field(repr=False)
    """None unless the claim is done: an earlier revision's result is not the claim's result."""
    failure_json: str | None = field(repr=False)
    reply: str | None = field(repr=False)

    @property
    def needs_review(self) -> bool | None:
        """None if the claim has no result to say so."""
        return bool(self.concerns) if self.state is State.DONE and not self.expired else None

    @property
    def result(self) -> Result | None:
        return Result.model_validate_json(self.result_json) if self.result_json else None

    @property
    def failure(self) -> Failure | None:
        return Failure.model_validate_json(self.failure_json) if self.failure_json else None


@dataclass(frozen=True, slots=True)
class ClaimFilter:
    """Dates are UTC days of the last change of state, both ends included."""

    states: Collection[State] = ()
    client: str | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    code: ErrorCode | None = None
    needs_review: bool | None = None
    concern: Concern | None = None
    sender: str | None = None

    def admits(self, record: ClaimRecord) -> bool:
        day = record.updated_at.date()
        return (
            (not self.states or record.state in self.states)
            and (self.client is None or self.client.casefold() == (record.client or "").casefold())
            and (self.since or day) <= day <= (self.until or day)
            and self.code in (None, record.code)
            and self.needs_review in (None, record.needs_review)
            and (self.concern is None or self.concern in record.concerns)
            and self.sender in (None, record.sender)
        )


class Claims:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def get(self, claim_id: str) -> ClaimRecord | None:
        return next(self.get_many([claim_id]), None)

    def get_many(
        self, claim_ids: Sequence[str], *, with_outcomes: bool = True
    ) -> Iterator[ClaimRecord]:
        """The records of those ids that are known, in the order asked for."""
        fields = _FIELDS if with_outcomes else _BRIEF_FIELDS
        for start in range(0, len(claim_ids), _BATCH):
            batch = claim_ids[start : start + _BATCH]
            pipeline = self._redis.pipeline(transaction=False)
            for claim_id in batch:
                pipeline.hmget(keys.record(claim_id), fields)
            for claim_id, values in zip(batch, pipeline.execute(), strict=True):
                stored = {k: v.decode() for k, v in zip(fields, values, strict=True) if v}
                if "digest" in stored:
                    yield _record(claim_id, stored)

    def find(self, wanted: ClaimFilter) -> Iterator[ClaimRecord]:
        """Matching claims, oldest first within each state."""
        snapshot = self._redis.pipeline()
        for place in places_of(wanted.states):
            snapshot.zrange(keys.place(place), 0, -1)
        claim_ids = [claim_id.decode() for place in snapshot.execute() for claim_id in place]
        return filter(wanted.admits, self.get_many(claim_ids))

    def counts(self) -> dict[State, int]:
        snapshot = self._redis.pipeline()
        for place in _PLACES:
            snapshot.zcard(keys.place(place))
        counts = dict.fromkeys(State, 0)
        for state, size in zip(_PLACES.values(), snapshot.execute(), strict=True):
            counts[state] += size
        return counts

    def payload(self, claim_id: str) -> bytes | None:
        return cast("bytes | None", self._redis.hget(keys.record(claim_id), "payload"))

    def answers(self, claim_id: str) -> list[Answer]:
        stored = self._redis.lrange(keys.answers(claim_id), 0, -1)
        return [Answer.model_validate_json(answer) for answer in stored]

    def published(self, claim_id: str) -> list[tuple[revisions.RevisionSummary, dt.datetime]]:
        """Each revision that is still kept, and when it was published, oldest first."""
        stored: Any = self._redis.hget(keys.record(claim_id), "published")
        return revisions.published_in(stored or b"")

    def result_at(self, claim_id: str, revision: int) -> Result | None:
        """None if no such revision is kept."""
        snapshot: Any = self._redis.pipeline()
        snapshot.hmget(keys.record(claim_id), "revision", "result").llen(keys.revisions(claim_id))
        (latest, stored), earlier = snapshot.execute()
        if back := int(latest or 0) - revision:
            if not 0 < back <= earlier:
                return None
            # Counted from the oldest, which a result published meanwhile does not move.
            stored = self._redis.lindex(keys.revisions(claim_id), earlier - back)
        return Result.model_validate_json(stored) if stored else None

    def rerun(
        self,
        seen: ClaimRecord,
        cause: Cause,
        answer: Answer | None = None,
        *,
        only_if_done: bool = False,
    ) -> bool:
        """Queue a claim again. False if its content or revision is no longer what was seen."""
        stated = answer.model_dump_json() if answer else ""
        arguments = (seen.claim_id, uuid4().hex, seen.digest, seen.revision, cause, stated)
        return bool(self._scripts.run("rerun", *arguments, "done" if only_if_done else ""))

    def discard(self, claim_id: str) -> bool:
        """Drop a failed claim. False if it is not a failed one."""
        return bool(self._scripts.run("discard", claim_id, uuid4().hex))


def _record(claim_id: str, stored: dict[str, str]) -> ClaimRecord:
    expired = "place" not in stored
    state = State.DONE if expired else _PLACES[stored["place"]]
    return ClaimRecord(
        claim_id=claim_id,
        state=state,
        reason=WaitReason(stored["reason"]) if "reason" in stored else None,
        detail="the result is past its retention" if expired else stored.get("detail"),
        revision=int(stored.get("revision", 0)),
        digest=stored["digest"],
        updated_at=dt.datetime.fromtimestamp(float(stored["updated"]), dt.UTC),
        client=stored.get("client"),
        engagement_id=stored.get("engagement"),
        sender=stored.get("sender"),
        code=ErrorCode(stored["code"]) if "code" in stored else None,
        concerns=review.concerns_in(stored.get("listing")),
        expired=expired,
        result_json=stored.get("result") if state is State.DONE else None,
        failure_json=stored.get("error"),
        reply=stored.get("reply"),
    )
