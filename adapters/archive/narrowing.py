"""What claims can be narrowed by, and the conditions that do it."""

import datetime as dt
from collections.abc import Iterator, Mapping

from sqlalchemy import Column, ColumnElement, Connection, delete, func, select

from adapters.archive.database import upsert
from adapters.archive.records import ClaimFilter
from adapters.archive.tables import claim_days, claims, name_key, party_key
from policy.claims.state import State
from policy.results.result import Result

_DAY_SECONDS = 86_400


def index_days(connection: Connection, results: Mapping[str, Result | None]) -> None:
    connection.execute(delete(claim_days).where(claim_days.c.claim_id.in_(results)))
    days = {(x.claim_id, line.date) for x in results.values() if x for line in x.lines}
    upsert(connection, claim_days, [{"claim_id": x, "day": day.toordinal()} for x, day in days])


def conditions(wanted: ClaimFilter) -> Iterator[ColumnElement[bool]]:
    claim = claims.c
    yield claim.state.in_(wanted.wanted_states)
    equal = (
        (claim.client_key, wanted.client and party_key(wanted.client)),
        (claim.engagement_key, wanted.engagement and name_key(wanted.engagement)),
        (claim.claimant_key, wanted.claimant and party_key(wanted.claimant)),
        (claim.review, wanted.review),
        (claim.code, wanted.code),
        (claim.sender, wanted.sender),
    )
    yield from (column == value for column, value in equal if value is not None)
    if wanted.spent_from or wanted.spent_to:
        first, last = wanted.spent_from or dt.date.min, wanted.spent_to or dt.date.max
        in_range = claim_days.c.day.between(first.toordinal(), last.toordinal())
        yield select(claim_days).where(claim_days.c.claim_id == claim.claim_id, in_range).exists()
    if wanted.since:
        yield claim.updated >= midnight(wanted.since)
    if wanted.until:
        yield claim.updated < midnight(wanted.until) + _DAY_SECONDS
    if wanted.closed_since:
        yield claim.closed >= midnight(wanted.closed_since)
    if wanted.needs_review is False:
        yield (claim.state == State.DONE) & (claim.concerns == "")


def matches(claim_id: ColumnElement[str], wanted: ClaimFilter) -> ColumnElement[bool]:
    """As a subquery, so that the outer query's index decides what is read, and in what order."""
    return select(claims).where(claims.c.claim_id == claim_id, *conditions(wanted)).exists()


def midnight(day: dt.date) -> float:
    return dt.datetime.combine(day, dt.time(), dt.UTC).timestamp()


def clients(connection: Connection) -> list[str]:
    return _one_name_for_each(connection, claims.c.client_key, claims.c.client)


def engagements(connection: Connection) -> list[str]:
    return _one_name_for_each(connection, claims.c.engagement_key, claims.c.engagement)


def months(connection: Connection, engagement_id: str) -> list[dt.date]:
    """The first day of each month in which an engagement has expenses, the latest first."""
    theirs = select(claims.c.claim_id).filter_by(engagement_key=name_key(engagement_id))
    query = select(claim_days.c.day).where(claim_days.c.claim_id.in_(theirs)).distinct()
    days = map(dt.date.fromordinal, connection.scalars(query))
    return sorted({day.replace(day=1) for day in days}, reverse=True)


def _one_name_for_each(connection: Connection, key: Column[str], name: Column[str]) -> list[str]:
    """It leaps through the index from one key to the next, where DISTINCT would read them all."""
    keys = select(func.min(key).label("key")).where(key > "").cte(recursive=True)
    following = select(func.min(key)).where(key > keys.c.key).scalar_subquery()
    keys = keys.union_all(select(following).where(keys.c.key.is_not(None)))
    spelling = select(name).where(key == keys.c.key).limit(1).scalar_subquery()
    names = connection.scalars(select(spelling).select_from(keys))
    return sorted(filter(None, names), key=str.casefold)
