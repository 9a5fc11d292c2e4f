"""Looking claims up, and queueing them again. What Redis has forgotten comes from the archive."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from pydantic import TypeAdapter
from redis import Redis

from adapters.archive.records import ClaimFilter, ClaimRecord, EntryKind, LogEntry, concerns_as_text
from adapters.ledger import keys
from adapters.ledger.erasure.streams import retract_dropped
from adapters.ledger.history import StoredHistoryIndex
from adapters.ledger.records import BATCH, PLACES, STATE_FIELDS, named, record_from
from adapters.ledger.revisions import RevisionSummary, summary_in
from adapters.ledger.scripts import Scripts
from policy.claims.state import State
from policy.results.result import Cause, Result
from policy.review.answer import LineStatement
from policy.review.concerns import concerns_among
from policy.review.marks import Marking, Review, Withdrawal

if TYPE_CHECKING:
    from adapters.ledger.archiving.listings import Listings

_STATEMENT: TypeAdapter[LineStatement] = TypeAdapter(LineStatement)
_DECISION: TypeAdapter[Marking | Withdrawal] = TypeAdapter(Marking | Withdrawal)
_DECISIONS = (EntryKind.MARK, EntryKind.WITHDRAWAL)


class Claims:
    def __init__(self, redis: Redis, scripts: Scripts, archived: "Callable[[], Listings]") -> None:
        """`archived` is called only when the archive is needed, since loading SQL takes time."""
        self._redis = redis
        self._scripts = scripts
        self._archived = archived

    def get(self, claim_id: str) -> ClaimRecord | None:
        return next(self.get_many([claim_id]), None)

    def get_many(
        self, claim_ids: Sequence[str], *, with_outcomes: bool = True
    ) -> Iterator[ClaimRecord]:
        """The records of those ids that are known, in the order asked for."""
        fields = (*STATE_FIELDS, "result") if with_outcomes else STATE_FIELDS
        for start in range(0, len(claim_ids), BATCH):
            batch = claim_ids[start : start + BATCH]
            pipeline = self._redis.pipeline(transaction=False)
            for claim_id in batch:
                pipeline.hmget(keys.record(claim_id), fields)
            hashes = [named(fields, values) for values in pipeline.execute()]
            known = [
                (x, stored) for x, stored in zip(batch, hashes, strict=True) if "digest" in stored
            ]
            cold = [claim_id for claim_id, stored in known if stored.get("place") == "archived"]
            archived = self._archived().records(cold) if cold else {}
            yield from (archived.get(x) or record_from(x, stored) for x, stored in known)

    def identities(self, claim_ids: Sequence[str]) -> Iterator[ClaimRecord]:
        """Records that are good only for their digest and sender, and so never wait for SQL."""
        fields = ("digest", "sender", "updated")
        pipeline = self._redis.pipeline(transaction=False)
        for claim_id in claim_ids:
            pipeline.hmget(keys.record(claim_id), fields)
        for claim_id, values in zip(claim_ids, pipeline.execute(), strict=True):
            if "digest" in (stored := named(fields, values)):
                yield record_from(claim_id, stored)

    def find(self, wanted: ClaimFilter) -> Iterator[ClaimRecord]:
        """Matching claims, oldest first within each state."""
        return self._archived().find(wanted)

    def counts(self) -> dict[State, int]:
        counts = dict.fromkeys(State, 0)
        for state, size in zip(PLACES.values(), self._scripts.run("count", *PLACES), strict=True):
            counts[state] += size
        return counts

    def log(self, claim_id: str) -> list[LogEntry]:
        """All that has happened to a claim and is still kept, oldest first."""
        stored, is_partly_archived = self._scripts.run("log", claim_id)
        archived = self._archived().log(claim_id) if is_partly_archived else []
        entries = {x.change: x for x in (*archived, *map(LogEntry.model_validate_json, stored))}
        return [entries[change] for change in sorted(entries)]

    def payload(self, claim_id: str, version: int | None = None) -> bytes | None:
        """As it was sent; by default, the latest version. None if it is not kept."""
        return self._body(claim_id, EntryKind.VERSION, version)

    def result_at(self, claim_id: str, revision: int) -> Result | None:
        """None if no such revision is kept."""
        stored = self._body(claim_id, EntryKind.REVISION, revision)
        return Result.model_validate_json(stored) if stored else None

    def answers(self, claim_id: str) -> list[LineStatement]:
        return answers_in(self.log(claim_id))

    def markings(self, claim_id: str) -> list[Marking]:
        """Oldest first, with those that have lapsed or been replaced."""
        return markings_in(self.log(claim_id))

    def decisions(self, claim_id: str) -> list[Marking | Withdrawal]:
        """Its marks and withdrawals, oldest first."""
        entries = (x for x in self.log(claim_id) if x.kind in _DECISIONS)
        return [_DECISION.validate_json(entry.data) for entry in entries]

    def last_change(self, claim_id: str) -> bytes:
        """Read it before anything that `record_review` is to rely on."""
        change: Any = self._redis.hget(keys.record(claim_id), "change")
        return change or b""

    def record_review(
        self,
        seen: ClaimRecord,
        last_change: bytes,
        stated: Sequence[Marking] | Sequence[Withdrawal],
        state: State,
        review: Review | None = None,
    ) -> bool:
        """Log what a person stated, and leave the claim in a state. False if it has changed."""
        kind = EntryKind.MARK if isinstance(stated[0], Marking) else EntryKind.WITHDRAWAL
        unchanged = (seen.claim_id, uuid4().hex, last_change)
        done = (*review_fields(review), review.result.model_dump_json()) if review else ("", "", "")
        entries = (each.model_dump_json() for each in stated)
        outcome = (kind, stated[0].by, state, seen.client or "", *done)
        return bool(self._scripts.run_replicated("record_review", *unchanged, *outcome, *entries))

    def published(self, claim_id: str) -> list[tuple[RevisionSummary, dt.datetime]]:
        """Each revision that is still kept, and when it was published, oldest first."""
        return [(summary_in(x), x.at) for x in self.log(claim_id) if x.kind is EntryKind.REVISION]

    def rerun(
        self,
        seen: ClaimRecord,
        cause: Cause,
        answer: LineStatement | None = None,
        *,
        only_if_done: bool = False,
    ) -> bool:
        """Queue a claim again. False if its content or revision is no longer what was seen."""
        unchanged = (seen.claim_id, uuid4().hex, seen.digest, seen.revision)
        stated = (answer.model_dump_json(), answer.by) if answer else ("", "")
        arguments = (*unchanged, cause, seen.client or "", *stated, int(only_if_done))
        return bool(self._scripts.run_replicated("rerun", *arguments))

    def discard(self, claim_id: str) -> bool:
        """Drop a failed claim, and what the streams hold of it. False if it is not a failed one."""
        members = StoredHistoryIndex(self._redis).members(claim_id)
        is_dropped = bool(self._scripts.run("discard", claim_id, uuid4().hex, *members))
        retract_dropped(self._redis)  # Either way: an earlier try may have been cut short.
        self._scripts.run("trim", keys.CLAIMS, 0, keys.INTAKE_GROUP)
        return is_dropped

    def _body(self, claim_id: str, kind: EntryKind, number: int | None) -> bytes | None:
        if number is not None and not 0 < number < 2**31:
            return None
        reply: Any = self._scripts.run("body", claim_id, kind, number or "")
        found, body, is_partly_archived = reply
        if body is None and is_partly_archived:
            return self._archived().body(claim_id, kind, found)
        return bytes(body) if body is not None else None


def review_fields(review: Review) -> tuple[str, str]:
    """A finished claim's `concerns` and `review` in Redis."""
    return concerns_as_text(concerns_among([x.item for x in review.items])), review.state


def markings_in(log: Sequence[LogEntry]) -> list[Marking]:
    return [Marking.model_validate_json(x.data) for x in log if x.kind is EntryKind.MARK]


def answers_in(log: Sequence[LogEntry]) -> list[LineStatement]:
    return [_STATEMENT.validate_json(x.data) for x in log if x.kind is EntryKind.ANSWER]
