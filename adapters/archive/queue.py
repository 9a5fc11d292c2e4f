"""The review queue: a row for each unsettled concern of a claim, and their running totals."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, delete, select

from adapters.archive.database import upsert
from adapters.archive.records import Totals
from adapters.archive.tables import name_key, queue, queue_totals
from policy.review.concerns import CONCERNS, Total, concerns_among
from policy.review.marks import Review

_Values = Mapping[Any, Any]


def refile(connection: Connection, reviews: Mapping[str, Review | None]) -> None:
    """File claims by their current reviews, and take out those that have none or are closed."""
    theirs = queue.c.claim_id.in_(reviews)
    leaving = connection.execute(select(queue).where(theirs)).mappings().all()
    entering = [row for review in reviews.values() if review for row in _rows(review)]
    if leaving:
        connection.execute(delete(queue).where(theirs))
    upsert(connection, queue, entering)
    if changes := [*((row, -1) for row in leaving), *((row, 1) for row in entering)]:
        names = {name_key(x.result.client): x.result.client for x in reviews.values() if x}
        _add_to_totals(connection, changes, names)


def totals(connection: Connection, client: str | None) -> Totals:
    query = select(queue_totals).filter_by(client_key=name_key(client)).order_by("currency")
    found: dict[str, dict[str, Total]] = {}
    for row in connection.execute(query):
        total = Total(row.claims, row.lines, Decimal(row.at_issue))
        found.setdefault(row.concern, {})[row.currency] = total
    return {each: found[each or ""] for each in (None, *CONCERNS) if (each or "") in found}


def clients(connection: Connection) -> list[str]:
    query = select(queue_totals.c.client_key, queue_totals.c.client).filter_by(concern="")
    names = {key: name for key, name in connection.execute(query) if key}
    return sorted(names.values(), key=str.casefold)


def _rows(review: Review) -> Iterator[_Values]:
    result, concerns = review.result, concerns_among([each.item for each in review.unsettled])
    for concern, total in concerns.items():
        yield {
            "claim_id": result.claim_id,
            "concern": concern or "",
            "client_key": name_key(result.client),
            "review": review.state,
            "rank": float(concerns[None].at_issue),
            "currency": result.currency,
            "lines": total.lines,
            "at_issue": f"{total.at_issue:f}",
        }


def _add_to_totals(
    connection: Connection, changes: Iterable[tuple[_Values, int]], names: Mapping[str, str | None]
) -> None:
    by_key: dict[tuple[str, str, str], list[tuple[_Values, int]]] = {}
    for row, sign in changes:
        for client_key in {"", row["client_key"]}:
            by_key.setdefault((client_key, row["concern"], row["currency"]), []).append((row, sign))
    affected = queue_totals.c.client_key.in_({client_key for client_key, *_ in by_key})
    before = {tuple(x[:3]): x for x in connection.execute(select(queue_totals).where(affected))}

    totals = []
    for key, signed in by_key.items():
        client_key, concern, currency = key
        client, claims, lines, at_issue = before[key][3:] if key in before else (None, 0, 0, "0")
        added = sum(sign * Decimal(row["at_issue"]) for row, sign in signed)
        totals.append(
            {
                "client_key": client_key,
                "concern": concern,
                "currency": currency,
                "client": names.get(client_key, client) if client_key else None,
                "claims": claims + sum(sign for _, sign in signed),
                "lines": lines + sum(sign * row["lines"] for row, sign in signed),
                "at_issue": f"{Decimal(at_issue) + added:f}",
            }
        )
    upsert(connection, queue_totals, totals)
    connection.execute(delete(queue_totals).where(affected).filter_by(claims=0))
