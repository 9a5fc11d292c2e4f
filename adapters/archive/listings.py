"""Which claims match a filter, and in what order."""

import datetime as dt
import json
import math
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, literal, select, tuple_

from adapters.archive.claims import records
from adapters.archive.records import ClaimFilter, Page
from adapters.archive.tables import AnyText, claims, name_key, queue
from policy.claims.state import State
from policy.errors import UsageError

_DAY_SECONDS = 86_400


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


def page(connection: Connection, wanted: ClaimFilter, cursor: str | None, size: int) -> Page:
    after = _Position.from_cursor(cursor) if cursor else None
    found = list(islice(_following(connection, wanted, after, size + 1), size + 1))
    shown = found[:size]
    # A claim that moves on meanwhile can be met in two states.
    current = records(connection, list(dict.fromkeys(each.claim_id for each in shown)))
    return Page(
        records=[record for record in current if wanted.admits(record)],
        next_cursor=shown[-1].as_cursor() if len(found) > size else None,
    )


def next_for_review(connection: Connection, at_issue: Decimal, claim_id: str) -> str | None:
    place = _Position(0, float(at_issue), claim_id)
    ahead = _following(connection, ClaimFilter(needs_review=True), place, 2)
    return next((each.claim_id for each in ahead if each.claim_id != claim_id), None)


def matching_ids(connection: Connection, wanted: ClaimFilter) -> list[str]:
    """Oldest first within each state. One query, so that no claim is met twice or missed."""
    query = select(claims.c.claim_id, claims.c.state).where(*_conditions(wanted))
    if wanted.needs_review or wanted.concern:
        query = query.join(queue, queue.c.claim_id == claims.c.claim_id)
        query = query.where(queue.c.concern == (wanted.concern or ""))
    rows = connection.execute(query.order_by(claims.c.updated, claims.c.claim_id))
    order = {state: position for position, state in enumerate(State)}
    return [row.claim_id for row in sorted(rows, key=lambda row: order[row.state])]


def _following(
    connection: Connection, wanted: ClaimFilter, after: _Position | None, most: int
) -> Iterator[_Position]:
    for source, query in enumerate(_sources(wanted)):
        if after and source < after.source:
            continue
        score, claim_id = query.selected_columns
        if after and source == after.source:
            last = tuple_(literal(after.score), literal(after.claim_id, AnyText))
            query = query.where(tuple_(score, claim_id) < last)
        rows = connection.execute(query.order_by(score.desc(), claim_id.desc()).limit(most)).all()
        yield from (_Position(source, *row) for row in rows)


def _sources(wanted: ClaimFilter) -> list[Select[Any, Any]]:
    """Queries for a score and an id, to be read in turn. Each is served in order by an index."""
    if not (wanted.needs_review or wanted.concern):
        query = select(claims.c.updated, claims.c.claim_id).where(*_conditions(wanted))
        states = (state for state in State if state in wanted.wanted_states)
        return [query.where(claims.c.state == state) for state in states]
    query = select(queue.c.rank, queue.c.claim_id).where(queue.c.concern == (wanted.concern or ""))
    if wanted.client is not None:
        query = query.where(queue.c.client_key == name_key(wanted.client))
    matches = select(claims).where(claims.c.claim_id == queue.c.claim_id, *_conditions(wanted))
    return [query.where(matches.exists())]


def _conditions(wanted: ClaimFilter) -> Iterator[ColumnElement[bool]]:
    claim = claims.c
    yield claim.state.in_(wanted.wanted_states)
    if wanted.client is not None:
        yield claim.client_key == name_key(wanted.client)
    if wanted.since:
        yield claim.updated >= _midnight(wanted.since)
    if wanted.until:
        yield claim.updated < _midnight(wanted.until) + _DAY_SECONDS
    if wanted.code:
        yield claim.code == wanted.code
    if wanted.sender is not None:
        yield claim.sender == wanted.sender
    if wanted.needs_review is False:
        yield (claim.state == State.DONE) & (claim.concerns == "")


def _midnight(day: dt.date) -> float:
    return dt.datetime.combine(day, dt.time(), dt.UTC).timestamp()
