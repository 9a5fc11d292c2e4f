"""Reading claims and their logs from the archive."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from adapters.archive.records import ClaimRecord, EntryKind, LogEntry, concerns_from_text
from adapters.archive.tables import claim_log, claims
from policy.claims.state import State
from policy.errors import ErrorCode, WaitReason
from policy.review.marks import Marking, ReviewState

_WITH_RESULT = select(claims, claim_log.c.body).outerjoin(
    claim_log, claim_log.c.change == claims.c.result_change
)


def records(connection: Connection, claim_ids: Sequence[str]) -> list[ClaimRecord]:
    """Those of the ids that are here, in the order asked for."""
    rows = connection.execute(_WITH_RESULT.where(claims.c.claim_id.in_(claim_ids)))
    found = {row.claim_id: _record(row) for row in rows}
    return [found[claim_id] for claim_id in claim_ids if claim_id in found]


def log(connection: Connection, claim_id: str) -> list[LogEntry]:
    """Oldest first."""
    query = select(*(claim_log.c[name] for name in LogEntry.model_fields))
    rows = connection.execute(query.where(claim_log.c.claim_id == claim_id).order_by("change"))
    return [LogEntry.model_validate(row) for row in rows.mappings()]


def markings(connection: Connection, claim_ids: Sequence[str]) -> dict[str, list[Marking]]:
    """Of each of the claims, oldest first."""
    found: dict[str, list[Marking]] = {claim_id: [] for claim_id in claim_ids}
    query = select(claim_log.c.claim_id, claim_log.c.data).filter_by(kind=EntryKind.MARK)
    query = query.where(claim_log.c.claim_id.in_(claim_ids)).order_by(claim_log.c.change)
    for row in connection.execute(query):
        found[row.claim_id].append(Marking.model_validate_json(row.data))
    return found


def entries_after(
    connection: Connection, change: str, kind: EntryKind | None, most: int
) -> list[tuple[str, LogEntry, bytes]]:
    query = select(claim_log).where(claim_log.c.change > change).order_by("change").limit(most)
    rows = connection.execute(query.filter_by(kind=kind) if kind else query).mappings()
    return [(row["claim_id"], LogEntry.model_validate(row), row["body"] or b"") for row in rows]


def body(
    connection: Connection, claim_id: str, kind: EntryKind, number: int
) -> tuple[str, bytes] | None:
    """With its change. If a failover made Redis use a number again, the later entry stands."""
    entry = claim_log.c
    query = select(entry.change, entry.body).filter_by(claim_id=claim_id, kind=kind, number=number)
    found = connection.execute(query.order_by(entry.change.desc()).limit(1)).first()
    return (found.change, found.body) if found else None


def latest_payloads(connection: Connection, claim_ids: Sequence[str]) -> dict[str, bytes]:
    entry = claim_log.c
    latest = select(func.max(entry.change)).where(
        entry.kind == EntryKind.VERSION, entry.claim_id.in_(claim_ids)
    )
    query = select(entry.claim_id, entry.body).where(
        entry.change.in_(latest.group_by(entry.claim_id).correlate(None))
    )
    return {row.claim_id: row.body for row in connection.execute(query)}


def finished_ids(connection: Connection, engagement_id: str) -> list[str]:
    query = select(claims.c.claim_id).filter_by(engagement_id=engagement_id, state=State.DONE)
    return sorted(connection.scalars(query))


def payloads_and_results(
    connection: Connection, claim_ids: Sequence[str]
) -> list[tuple[bytes, bytes]]:
    """Of those that are done. One query, so that each result is that of its payload."""
    sent = claim_log.alias()
    versions = select(sent.c.body).filter_by(claim_id=claims.c.claim_id, kind=EntryKind.VERSION)
    payload = versions.order_by(sent.c.change.desc()).limit(1).scalar_subquery()
    query = _WITH_RESULT.with_only_columns(
        claims.c.claim_id, claims.c.state, payload.label("payload"), claim_log.c.body
    )
    rows = connection.execute(query.where(claims.c.claim_id.in_(claim_ids)))
    done = (row for row in sorted(rows) if row.state == State.DONE and row.body)
    return [(row.payload or b"", row.body) for row in done]


def closed_before(connection: Connection, seconds: float, most: int) -> list[tuple[str, str]]:
    """The id and the last change of claims that have had nothing open since then."""
    query = select(claims.c.claim_id, claims.c.change).where(claims.c.closed < seconds)
    return [(row.claim_id, row.change) for row in connection.execute(query.limit(most))]


def _record(row: Row[Any]) -> ClaimRecord:
    return ClaimRecord(
        claim_id=row.claim_id,
        state=State(row.state),
        reason=row.reason and WaitReason(row.reason),
        detail=row.detail,
        revision=row.revision,
        digest=row.digest,
        updated_at=dt.datetime.fromtimestamp(row.updated, dt.UTC),
        client=row.client,
        engagement_id=row.engagement_id,
        sender=row.sender,
        code=row.code and ErrorCode(row.code),
        concerns=concerns_from_text(row.concerns),
        expired=False,
        result_json=row.body and row.body.decode(),
        failure_json=row.failure,
        reply=row.reply,
        review_state=row.review and ReviewState(row.review),
    )
