"""Finding an engagement's hand-overs among the logs of its claims."""

import datetime as dt
from collections.abc import Sequence

from sqlalchemy import Connection, select, union

from adapters.archive.database import upsert
from adapters.archive.records import ClaimUpdate, EntryKind
from adapters.archive.tables import claim_log, claims, handed_claims, name_key
from policy.review.handover import HandoverPart, RecordedPart
from policy.review.marks import ReviewState


def index(connection: Connection, updates: Sequence[ClaimUpdate]) -> None:
    if gone := [each.claim_id for each in updates if each.record is None]:
        connection.execute(handed_claims.delete().where(handed_claims.c.claim_id.in_(gone)))
    pairs = {
        (name_key(HandoverPart.model_validate_json(entry.data).engagement_id), each.claim_id)
        for each in updates
        for entry, _ in each.entries
        if entry.kind is EntryKind.HANDOVER
    }
    upsert(connection, handed_claims, [{"engagement_key": x, "claim_id": y} for x, y in pairs])


def parts(connection: Connection, engagement_id: str) -> list[RecordedPart]:
    """Oldest first."""
    entry, key = claim_log.c, name_key(engagement_id)
    query = (
        select(entry.claim_id, entry.at, entry.by, entry.data)
        .join(handed_claims, handed_claims.c.claim_id == entry.claim_id)
        .where(handed_claims.c.engagement_key == key, entry.kind == EntryKind.HANDOVER)
    )
    found = (
        RecordedPart(
            claim_id,
            dt.datetime.fromtimestamp(at, dt.UTC),
            by,
            HandoverPart.model_validate_json(data),
        )
        for claim_id, at, by, data in connection.execute(query.order_by(entry.change))
    )
    return [each for each in found if name_key(each.part.engagement_id) == key]


def last_changes(connection: Connection, engagement_id: str) -> dict[str, str]:
    """Of the engagement's claims, and of those that were handed over for it before they moved."""
    handed = select(handed_claims.c.claim_id).filter_by(engagement_key=name_key(engagement_id))
    changes = select(claims.c.claim_id, claims.c.change)
    query = union(
        changes.filter_by(engagement_key=name_key(engagement_id)),
        changes.where(claims.c.claim_id.in_(handed)),
    )
    return dict(sorted((claim_id, change) for claim_id, change in connection.execute(query)))


def open_ids(connection: Connection, engagement_id: str | None) -> list[str]:
    query = select(claims.c.claim_id).filter_by(review=ReviewState.OPEN)
    if engagement_id is not None:
        query = query.filter_by(engagement_key=name_key(engagement_id))
    return sorted(connection.scalars(query))
