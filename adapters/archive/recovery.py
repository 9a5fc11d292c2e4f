"""Reading the whole archive, to fill a Redis from it."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select

from adapters.archive.records import EntryKind, LogEntry
from adapters.archive.tables import claim_log, claims, terms_log


def changes_after(connection: Connection, claim_id: str, most: int) -> dict[str, str]:
    """The last change of each of the next claims, in the order of their ids."""
    query = select(claims.c.claim_id, claims.c.change).where(claims.c.claim_id > claim_id)
    rows = connection.execute(query.order_by(claims.c.claim_id).limit(most))
    return {row.claim_id: row.change for row in rows}


def versions(connection: Connection, claim_ids: Sequence[str]) -> list[tuple[str, LogEntry, bytes]]:
    """Each with its claim's id and its payload, oldest first."""
    query = select(claim_log).where(claim_log.c.claim_id.in_(claim_ids))
    rows = connection.execute(query.filter_by(kind=EntryKind.VERSION).order_by("change"))
    return [(row.claim_id, LogEntry.model_validate(row._mapping), row.body or b"") for row in rows]


def terms(connection: Connection) -> dict[str, list[LogEntry]]:
    logs = defaultdict(list)
    for row in connection.execute(select(terms_log)).mappings():
        logs[row["engagement_id"]].append(LogEntry.model_validate(row))
    return logs
