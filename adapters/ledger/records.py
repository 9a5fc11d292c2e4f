"""A claim's hash in Redis, as a record."""

import datetime as dt
from collections.abc import Iterator, Sequence

from redis import Redis

from adapters.archive.records import ClaimRecord, concerns_from_text
from adapters.ledger import keys
from policy.claims.state import State
from policy.errors import ErrorCode, WaitReason
from policy.review.marks import ReviewState

# Each place is a sorted set of its own, so that nothing urgent stands behind a backlog.
PLACES = {
    "ready": State.QUEUED,
    "suspect": State.QUEUED,
    "sent": State.QUEUED,
    "running": State.RUNNING,
    "parked": State.WAITING,
    "unregistered": State.WAITING,
    "done": State.DONE,
    "review": State.DONE,
    "archived": State.DONE,
    "failed": State.FAILED,
    "withdrawn": State.WITHDRAWN,
}
STATE_FIELDS = (
    *("place", "reason", "detail", "revision", "digest", "updated"),
    *("client", "engagement", "sender", "code", "concerns", "review", "error", "reply"),
)
BATCH = 100
_REVIEW_BY_PLACE = {"done": ReviewState.CLOSED, "review": ReviewState.OPEN}


def named(fields: Sequence[str], values: Sequence[bytes | None]) -> dict[str, str]:
    return {name: value.decode() for name, value in zip(fields, values, strict=True) if value}


def all_claim_ids(redis: Redis) -> Iterator[str]:
    """Of every hash, expired and dropped claims included. An id may come twice."""
    prefix = keys.record("")
    for name in redis.scan_iter(f"{prefix}*", count=1000):
        yield name.decode().removeprefix(prefix)


def record_from(claim_id: str, stored: dict[str, str]) -> ClaimRecord:
    expired = "place" not in stored
    state = State.DONE if expired else PLACES[stored["place"]]
    if state is State.WITHDRAWN:  # Its failure is kept only in case that is undone.
        stored = {name: x for name, x in stored.items() if name not in ("code", "error", "reply")}
    # A claim that was migrated from format 1 has no marks, and no such field.
    review = stored.get("review") or _REVIEW_BY_PLACE.get(stored.get("place", ""))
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
        concerns=concerns_from_text(stored.get("concerns", "")),
        expired=expired,
        result_json=stored.get("result") if state is State.DONE else None,
        failure_json=stored.get("error"),
        reply=stored.get("reply"),
        review_state=ReviewState(review) if review else None,
    )
