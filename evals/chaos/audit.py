"""Judges a run from the public streams, the archive and the provider's count, not the ledger."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from redis import Redis
from sqlalchemy import Connection, select

from adapters.archive import tables
from adapters.archive.records import EntryKind
from adapters.ledger import State, keys
from evals.chaos.workload import POISON, Stay
from evals.provider import Json
from policy.errors import ErrorCode

_EXAMPLES = 5


def published(redis: Redis) -> tuple[list[Json], list[Json]]:
    """All results, and all failures."""

    def read(stream: str, field: bytes) -> list[Json]:
        entries: Any = redis.xrange(stream)
        return [json.loads(fields[field]) for _, fields in entries]

    return read(keys.RESULTS, b"result"), read(keys.FAILED, b"error")


def delivery_breaches(
    claims: Sequence[Stay], results: Sequence[Json], failures: Sequence[Json]
) -> Iterator[str]:
    """Each claim must have one right result, and the poison claim one `worker-lost` failure."""
    sent = {claim.claim_id: claim for claim in claims}
    outcomes = Counter(each["claim_id"] for each in (*results, *failures))
    culprits = {
        "lost": [claim_id for claim_id in (*sent, POISON) if claim_id not in outcomes],
        "published twice": [claim_id for claim_id, count in outcomes.items() if count > 1],
        "wrong result": [r["claim_id"] for r in results if not _is_right(r, sent)],
        "wrongly failed": [
            f"{failure['claim_id']} as {failure['error']['code']}"
            for failure in failures
            if (failure["claim_id"], failure["error"]["code"]) != (POISON, ErrorCode.WORKER_LOST)
        ],
    }
    return _named(culprits)


def archive_breaches(
    archive: Connection, results: Sequence[Json], failures: Sequence[Json]
) -> Iterator[str]:
    """The archive must hold what was published, once each, and list each claim in that state."""
    logged: dict[str, list[Json]] = {}
    log = tables.claim_log
    outcomes = log.c.kind.in_([EntryKind.REVISION, EntryKind.FAILURE])
    for row in archive.execute(select(log).where(outcomes)):
        logged.setdefault(row.claim_id, []).append(json.loads(row.body or row.data))
    listed = {row.claim_id: row.state for row in archive.execute(select(tables.claims))}
    streamed = {
        each["claim_id"]: (state, [each])
        for state, stream in ((State.DONE, results), (State.FAILED, failures))
        for each in stream
    }
    culprits = {
        "not archived": [x for x in streamed if x not in listed],
        "archived but never published": [x for x in listed | logged if x not in streamed],
        "archived differently": [
            x for x in streamed if x in listed and streamed[x] != (listed[x], logged.get(x))
        ],
    }
    return _named(culprits)


def budget_breaches(calls_by_day: Collection[int], budget: int) -> Iterator[str]:
    for day, calls in enumerate(calls_by_day, start=1):
        if calls > budget:
            yield f"budget exceeded: {calls} calls on day {day}, of {budget} allowed"
    if sum(calls_by_day) <= budget:
        yield "budget untested: the run never needed more than one day's calls"


def _named(culprits: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for breach, ids in culprits.items():
        if ids:
            yield f"{breach}: {len(ids)} ({', '.join(ids[:_EXAMPLES])})"


def _is_right(result: Json, sent: dict[str, Stay]) -> bool:
    if not (claim := sent.get(result["claim_id"])):
        return False
    lines = [(Decimal(line["amount"]), line["covered_units"]) for line in result["lines"]]
    return (
        lines == [(claim.amount, claim.nights)]
        and Decimal(result["amount_at_issue_total"]) == claim.at_issue
        and result["recommendation"] == ("QUERY" if claim.at_issue else "CLEAR")
    )
