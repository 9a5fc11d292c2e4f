"""Putting the ledger's changes into the archive. Doing so twice changes nothing."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select, update

from adapters.archive import claims as stored
from adapters.archive import handovers, narrowing, search, sheets
from adapters.archive.database import upsert
from adapters.archive.queue import refile
from adapters.archive.records import ClaimRecord, ClaimUpdate, EntryKind, LogEntry, concerns_as_text
from adapters.archive.tables import (
    claim_log,
    claims,
    metadata,
    name_key,
    party_key,
    progress,
    terms_log,
)
from adapters.archive.words import words_of
from policy.claims.state import State
from policy.results.result import Result
from policy.review.concerns import concerns_among
from policy.review.marks import Review, ReviewState


class Progress(NamedTuple):
    archive_id: str
    ledger_id: str
    """Empty until the archive is first filled."""
    position: str
    needs_sweep: bool


def progress_of(connection: Connection) -> Progress:
    return Progress(*connection.execute(select(progress)).one())


def advance(connection: Connection, ledger_id: str, position: str) -> None:
    connection.execute(update(progress).values(ledger_id=ledger_id, position=position))


def empty(connection: Connection) -> None:
    for table in reversed(metadata.sorted_tables):
        if table is not progress and connection.execute(delete(table)).rowcount:
            connection.execute(update(progress).values(needs_sweep=True))


def sweep(connection: Connection) -> None:
    search.drop_removed_words(connection)
    connection.execute(update(progress).values(needs_sweep=False))


def last_changes(connection: Connection, claim_ids: Sequence[str]) -> dict[str, str]:
    query = select(claims.c.claim_id, claims.c.change).where(claims.c.claim_id.in_(claim_ids))
    return {row.claim_id: row.change for row in connection.execute(query)}


def put_terms(connection: Connection, engagement_id: str, versions: Iterable[LogEntry]) -> None:
    rows = [_entry_row(each, engagement_id=engagement_id) for each in versions]
    upsert(connection, terms_log, rows)


def put_claims(connection: Connection, updates: Sequence[ClaimUpdate]) -> None:
    for each in updates:
        if each.record is None or each.purged:
            _purge(connection, each)
    entries = [
        _entry_row(entry, claim_id=each.claim_id, body=body)
        for each in updates
        for entry, body in each.entries
    ]
    upsert(connection, claim_log, entries)
    handovers.index(connection, updates)

    rows = []
    results: dict[str, Result | None] = {}
    reviews: dict[str, Review | None] = {}
    markings = stored.markings(connection, [each.claim_id for each in updates])
    for each in updates:
        result_change, result = _current_result(connection, each)
        results[each.claim_id] = result
        reviews[each.claim_id] = Review.of(result, markings[each.claim_id]) if result else None
        if each.record:
            row = _claim_row(each.record, reviews[each.claim_id])
            rows.append(row | {"change": each.change, "result_change": result_change})
    upsert(connection, claims, rows)
    refile(connection, reviews)
    narrowing.index_days(connection, results)
    reworded = [each for each in updates if each.entries or each.record is None]
    payloads = _latest_payloads(connection, reworded)
    words = {
        x.claim_id: words_of(x.record, payloads[x.claim_id], results[x.claim_id])
        if x.record
        else None
        for x in reworded
    }
    search.index(connection, words)
    sheets.index(connection, payloads)


def _purge(connection: Connection, claim: ClaimUpdate) -> None:
    entries = delete(claim_log).filter_by(claim_id=claim.claim_id)
    if claim.record:
        entries = entries.where(claim_log.c.change < claim.purged)
    else:
        connection.execute(delete(claims).filter_by(claim_id=claim.claim_id))
    if connection.execute(entries).rowcount:
        connection.execute(update(progress).values(needs_sweep=True))


def _current_result(
    connection: Connection, claim: ClaimUpdate
) -> tuple[str, Result] | tuple[None, None]:
    if claim.record is None or claim.record.state is not State.DONE:
        return None, None
    new = [(x.change, body) for x, body in claim.entries if x.kind is EntryKind.REVISION and body]
    revision = claim.record.revision
    found = (
        new[-1] if new else stored.body(connection, claim.claim_id, EntryKind.REVISION, revision)
    )
    return (found[0], Result.model_validate_json(found[1])) if found else (None, None)


def _latest_payloads(
    connection: Connection, updates: Sequence[ClaimUpdate]
) -> dict[str, bytes | None]:
    kept = [each for each in updates if each.record]
    found = {
        each.claim_id: body
        for each in kept
        for entry, body in each.entries
        if entry.kind is EntryKind.VERSION
    }
    if earlier := [each.claim_id for each in kept if each.claim_id not in found]:
        found.update(stored.latest_payloads(connection, earlier))
    return {each.claim_id: found.get(each.claim_id) for each in updates}


def _entry_row(entry: LogEntry, **more: object) -> dict[str, Any]:
    return {**vars(entry), "at": entry.at.timestamp(), **more}


def _claim_row(record: ClaimRecord, review: Review | None) -> dict[str, Any]:
    updated = record.updated_at.timestamp()
    result = review.result if review else None
    marked = [x.marking.at.timestamp() for x in review.items if x.marking] if review else []
    state = review.state if review else record.review_state
    concerns = concerns_among([x.item for x in review.items]) if review else {}
    client = result.client if result else record.client  # Redis may have forgotten it.
    engagement = result.engagement_id if result else record.engagement_id
    return {
        "claim_id": record.claim_id,
        "state": record.state,
        "reason": record.reason,
        "detail": record.detail,
        "revision": record.revision,
        "digest": record.digest,
        "updated": updated,
        "closed": max([updated, *marked]) if state is ReviewState.CLOSED else None,
        "review": state,
        "client": client,
        "client_key": party_key(client),
        "claimant_key": party_key(result.claimant if result else None),
        "engagement": engagement,
        "engagement_key": name_key(engagement),
        "engagement_id": record.engagement_id,
        "sender": record.sender,
        "code": record.code,
        "failure": record.failure_json,
        "reply": record.reply,
        "concerns": concerns_as_text(concerns),
    }
