"""The claims' logs as one sequence."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from adapters.archive.records import LogEntry
from adapters.archive.tables import claim_log
from adapters.archive.writing import progress_of


def settled_after(
    connection: Connection, change: str, kinds: Collection[str], most: int
) -> list[tuple[str, LogEntry, bytes | None]]:
    """Oldest first: each entry, after its claim's id and before its body.

    A claim is archived as it now stands, so some of its entries may be ahead of the archive's
    position. They are held back, since earlier ones of other claims are still to come.
    """
    entry = claim_log.c
    settled = entry.change <= progress_of(connection).position
    query = select(claim_log).where(entry.change > change, settled, entry.kind.in_(kinds))
    rows = connection.execute(query.order_by(entry.change).limit(most)).mappings()
    return [(row["claim_id"], LogEntry.model_validate(row), row["body"]) for row in rows]
