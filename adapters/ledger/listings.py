"""Claims a page at a time, and the totals of those that need review."""

import json
import math
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from redis import Redis

from adapters.ledger import keys, review
from adapters.ledger.claims import ClaimFilter, ClaimRecord, Claims, places_of
from policy.errors import UsageError

_MOST_SCANNED_AT_ONCE = 1000


@dataclass(frozen=True, slots=True)
class Page:
    records: list[ClaimRecord]
    next_cursor: str | None


class _Position(NamedTuple):
    """Unlike an offset, it keeps its meaning while claims come and go."""

    source: int
    score: float
    claim_id: str

    def as_cursor(self) -> str:
        return urlsafe_b64encode(json.dumps(self).encode()).decode().rstrip("=")

    @classmethod
    def from_cursor(cls, cursor: str) -> "_Position":
        try:
            match json.loads(urlsafe_b64decode(f"{cursor}==")):
                case [int(source), float(score), str(claim_id)] if math.isfinite(score):
                    return cls(source, score, claim_id.encode().decode())
        except (ValueError, RecursionError):
            pass
        raise UsageError("the cursor is not one that a listing gave")


class Listings:
    def __init__(self, redis: Redis, claims: Claims) -> None:
        self._redis = redis
        self._claims = claims

    def page(self, wanted: ClaimFilter, cursor: str | None = None, size: int = 50) -> Page:
        """Claims that need review come largest first, and others newest first within a state."""
        after = _Position.from_cursor(cursor) if cursor else None
        found = list(islice(self._matching(wanted, after, size + 1), size + 1))
        shown = found[:size]
        # A claim that moves on meanwhile can be met in two places.
        records = self._claims.get_many(list(dict.fromkeys(each.claim_id for each in shown)))
        return Page(
            records=[record for record in records if wanted.admits(record)],
            next_cursor=shown[-1].as_cursor() if len(found) > size else None,
        )

    def next_for_review(self, at_issue: Decimal, claim_id: str) -> str | None:
        """The claim that follows a place in the review queue, other than the one that held it."""
        place = _Position(0, float(at_issue), claim_id)
        ahead = self._matching(ClaimFilter(needs_review=True), place, 2)
        return next((each.claim_id for each in ahead if each.claim_id != claim_id), None)

    def totals(self, client: str | None = None) -> review.Totals:
        stored: Any = self._redis.hgetall(keys.review_totals(review.scope(client)))
        return review.totals_from(stored)

    def clients(self) -> list[str]:
        """Those that have a claim in need of review."""
        names: Any = self._redis.hvals(keys.REVIEW_CLIENTS)
        return sorted((name.decode() for name in names), key=str.casefold)

    def _matching(
        self, wanted: ClaimFilter, after: _Position | None, batch: int
    ) -> Iterator[_Position]:
        for source, name in enumerate(_sources(wanted)):
            if after and source < after.source:
                continue
            last = after if after and source == after.source else None
            while positions := self._following(source, name, last, batch):
                ids = [position.claim_id for position in positions]
                briefs = self._claims.get_many(ids, with_outcomes=False)
                admitted = {record.claim_id for record in briefs if wanted.admits(record)}
                yield from (each for each in positions if each.claim_id in admitted)
                last, batch = positions[-1], min(2 * batch, _MOST_SCANNED_AT_ONCE)

    def _following(
        self, source: int, name: str, last: _Position | None, count: int
    ) -> list[_Position]:
        top, skipped = (last.score, self._ties_passed(name, last)) if last else (math.inf, 0)
        while True:
            members: Any = self._redis.zrevrangebyscore(
                name, top, -math.inf, start=skipped, num=count, withscores=True
            )
            positions = [_Position(source, score, member.decode()) for member, score in members]
            ahead = [each for each in positions if last is None or each < last]
            if ahead or not positions:
                return ahead
            skipped += len(positions)

    def _ties_passed(self, name: str, last: _Position) -> int:
        """Thousands of claims have nothing at issue; this saves reading past them one by one."""
        reads: Any = self._redis.pipeline()
        reads.zscore(name, last.claim_id).zrevrank(name, last.claim_id)
        score, rank, higher = reads.zcount(name, f"({last.score!r}", "+inf").execute()
        return int(rank - higher) if score == last.score else 0


def _sources(wanted: ClaimFilter) -> Sequence[str]:
    """The smallest sorted sets that are sure to hold every match."""
    if wanted.needs_review or wanted.concern:
        return [keys.review(wanted.concern or "", review.scope(wanted.client))]
    if wanted.sender:
        return [keys.sent_by(wanted.sender)]
    return [keys.place(place) for place in places_of(wanted.states)]
