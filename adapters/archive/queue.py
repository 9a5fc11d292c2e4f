"""The review queue: a row for each unsettled concern of a claim, and their running totals."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, delete, literal, select

from adapters.archive.database import upsert
from adapters.archive.narrowing import matches
from adapters.archive.records import ClaimFilter, Totals
from adapters.archive.tables import party_key, queue, queue_totals
from policy.review.concerns import CONCERNS, Total, concerns_among
from policy.review.marks import Review

_Values = Mapping[Any, Any]
_KEY_OF_A_TOTAL = tuple(column.name for column in queue_totals.primary_key)


def refile(connection: Connection, reviews: Mapping[str, Review | None]) -> None:
    """File claims by their current reviews, and take out those that have none or are closed."""
    theirs = queue.c.claim_id.in_(reviews)
    leaving = connection.execute(select(queue).where(theirs)).mappings().all()
    entering = [row for review in reviews.values() if review for row in _rows(review)]
    if leaving:
        connection.execute(delete(queue).where(theirs))
    upsert(connection, queue, entering)
    if changes := [*((row, -1) for row in leaving), *((row, 1) for row in entering)]:
        _add_to_totals(connection, changes)


def totals(connection: Connection, wanted: ClaimFilter) -> Totals:
    """For every concern. Unless running totals are kept for the filter, the queue is added up."""
    wanted = replace(wanted, concern=None, needs_review=None)
    if wanted == ClaimFilter(client=wanted.client, review=wanted.review):
        query = select(queue_totals).filter_by(client_key=party_key(wanted.client))
        if wanted.review:
            query = query.filter_by(review=wanted.review)
    else:
        query = select(queue, literal(1).label("claims")).where(matches(queue.c.claim_id, wanted))
    found: dict[str, dict[str, Total]] = {}
    for row in connection.execute(query):
        by_currency = found.setdefault(row.concern, {})
        before = by_currency.get(row.currency, Total(0, 0, Decimal(0)))
        by_currency[row.currency] = Total(
            before.claims + row.claims,
            before.lines + row.lines,
            before.at_issue + Decimal(row.at_issue),
        )
    return {each: found[each or ""] for each in (None, *CONCERNS) if (each or "") in found}


def currencies(connection: Connection) -> list[str]:
    query = select(queue_totals.c.currency).filter_by(client_key="", concern="").distinct()
    return list(connection.scalars(query))


def _rows(review: Review) -> Iterator[_Values]:
    result, concerns = review.result, concerns_among([each.item for each in review.unsettled])
    for concern, total in concerns.items():
        yield {
            "claim_id": result.claim_id,
            "concern": concern or "",
            "client_key": party_key(result.client),
            "review": review.state,
            "rank": float(total.at_issue),
            "currency": result.currency,
            "lines": total.lines,
            "at_issue": f"{total.at_issue:f}",
        }


def _add_to_totals(connection: Connection, changes: Iterable[tuple[_Values, int]]) -> None:
    by_key: dict[tuple[str, ...], list[tuple[_Values, int]]] = {}
    for row, sign in changes:
        for client_key in {"", row["client_key"]}:
            key: tuple[str, ...] = (client_key, *(row[name] for name in _KEY_OF_A_TOTAL[1:]))
            by_key.setdefault(key, []).append((row, sign))
    affected = queue_totals.c.client_key.in_({client_key for client_key, *_ in by_key})
    before = {tuple(x[:4]): x[4:] for x in connection.execute(select(queue_totals).where(affected))}

    totals = []
    for key, signed in by_key.items():
        claims, lines, at_issue = before.get(key, (0, 0, "0"))
        added = sum(sign * Decimal(row["at_issue"]) for row, sign in signed)
        totals.append(
            {
                **dict(zip(_KEY_OF_A_TOTAL, key, strict=True)),
                "claims": claims + sum(sign for _, sign in signed),
                "lines": lines + sum(sign * row["lines"] for row, sign in signed),
                "at_issue": f"{Decimal(at_issue) + added:f}",
            }
        )
    upsert(connection, queue_totals, totals)
    connection.execute(delete(queue_totals).where(affected).filter_by(claims=0))
