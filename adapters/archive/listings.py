"""Which claims match a filter, and in what order."""

import json
import math
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import groupby, islice, product
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, literal, select, tuple_

from adapters.archive.claims import records
from adapters.archive.narrowing import conditions, matches, midnight
from adapters.archive.queue import currencies
from adapters.archive.records import ClaimFilter, Page
from adapters.archive.tables import AnyText, claims, party_key, queue
from policy.claims.state import State
from policy.errors import UsageError
from policy.review.marks import ReviewState

Worth = Mapping[str, Decimal]
"""Of one unit of each currency that has a reference rate."""

_ROUNDING = 1e-9


class _Source(NamedTuple):
    """A query for a number and an id, which an index serves in order.

    Groups are read in turn. Within one, sources are merged by their numbers times their weights.
    """

    group: int
    query: Select[Any, Any]
    weight: float = 1.0


class _Position(NamedTuple):
    """Unlike an offset, it keeps its meaning while claims come and go."""

    group: int
    score: float
    claim_id: str

    def as_cursor(self) -> str:
        return urlsafe_b64encode(json.dumps(self).encode()).decode().rstrip("=")

    @classmethod
    def from_cursor(cls, cursor: str) -> "_Position":
        try:
            match json.loads(urlsafe_b64decode(f"{cursor}==")):
                case [int(group), float(score), str(claim_id)] if math.isfinite(score):
                    return cls(group, score, claim_id.encode().decode())
        except (ValueError, RecursionError):
            pass
        raise UsageError("the cursor is not one that a listing gave")


def page(
    connection: Connection, wanted: ClaimFilter, cursor: str | None, size: int, worth: Worth
) -> Page:
    after = _Position.from_cursor(cursor) if cursor else None
    sources = _sources(connection, wanted, worth)
    found = list(islice(_following(connection, sources, after, size + 1), size + 1))
    # A claim that moves on meanwhile can be met in two states.
    cursors = {each.claim_id: each.as_cursor() for each in found[:size]}
    return Page(
        records=[x for x in records(connection, list(cursors)) if wanted.admits(x)],
        next_cursor=found[size - 1].as_cursor() if len(found) > size else None,
        cursors=cursors,
    )


def cursor_at(connection: Connection, claim_id: str, worth: Worth) -> str | None:
    """A claim's place in the whole queue, if it has one."""
    row = connection.execute(select(queue).filter_by(claim_id=claim_id, concern="")).first()
    if row is None:
        return None
    group, weight = _group_and_weight(row.currency, worth)
    return _Position(group, row.rank * weight, claim_id).as_cursor()


def matching_ids(connection: Connection, wanted: ClaimFilter) -> list[str]:
    """Oldest first within each state. One query, so that no claim is met twice or missed."""
    query = select(claims.c.claim_id, claims.c.state).where(*conditions(wanted))
    if wanted.is_of_the_queue:
        query = query.join(queue, queue.c.claim_id == claims.c.claim_id)
        query = query.where(queue.c.concern == (wanted.concern or ""))
    rows = connection.execute(query.order_by(claims.c.updated, claims.c.claim_id))
    order = {state: position for position, state in enumerate(State)}
    return [row.claim_id for row in sorted(rows, key=lambda row: order[row.state])]


def _following(
    connection: Connection, sources: list[_Source], after: _Position | None, most: int
) -> Iterator[_Position]:
    by_group = attrgetter("group")
    for group, alike in groupby(sorted(sources, key=by_group), by_group):
        if after is None or group >= after.group:
            start = after if after and group == after.group else None
            found = (each for source in alike for each in _read(connection, source, start, most))
            yield from sorted(found, reverse=True)[:most]


def _read(
    connection: Connection, source: _Source, after: _Position | None, most: int
) -> list[_Position]:
    group, query, weight = source
    number, claim_id = query.selected_columns
    if after:
        last = tuple_(literal(after.score), literal(after.claim_id, AnyText))
        # The first condition is for the index, and the second is exact.
        bound = (after.score + abs(after.score) * _ROUNDING) / weight
        query = query.where(number <= bound, tuple_(number * weight, claim_id) < last)
    rows = connection.execute(query.order_by(number.desc(), claim_id.desc()).limit(most))
    return [_Position(group, row[0] * weight, row[1]) for row in rows]


def _sources(connection: Connection, wanted: ClaimFilter, worth: Worth) -> list[_Source]:
    if wanted.is_of_the_queue:
        return list(_of_the_queue(connection, wanted, worth))
    if wanted.closed_since:
        recent = claims.alias().c
        since = recent.closed >= midnight(wanted.closed_since)
        query = select(recent.closed, recent.claim_id)
        return [_Source(0, query.where(since, matches(recent.claim_id, wanted)))]
    query = select(claims.c.updated, claims.c.claim_id).where(*conditions(wanted))
    states = (state for state in State if state in wanted.wanted_states)
    return [_Source(group, query.where(claims.c.state == x)) for group, x in enumerate(states)]


def _of_the_queue(connection: Connection, wanted: ClaimFilter, worth: Worth) -> Iterator[_Source]:
    query = select(queue.c.rank, queue.c.claim_id).filter_by(concern=wanted.concern or "")
    if wanted.client is not None:
        query = query.filter_by(client_key=party_key(wanted.client))
    query = query.where(matches(queue.c.claim_id, wanted))
    reviews = [wanted.review] if wanted.review else [ReviewState.OPEN, ReviewState.WAITING]
    for code, review in product(currencies(connection), reviews):
        group, weight = _group_and_weight(code, worth)
        yield _Source(group, query.filter_by(currency=code, review=review), weight)


def _group_and_weight(code: str, worth: Worth) -> tuple[int, float]:
    """Currencies that have a rate share the first group. Each other has its own, in ABC order."""
    return (0, float(worth[code])) if code in worth else (int.from_bytes(code.encode()), 1.0)
