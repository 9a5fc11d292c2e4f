"""Judges a run from the public streams and the provider's count, never from the ledger."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import Any

from redis import Redis

from adapters.ledger import keys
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
    for breach, ids in culprits.items():
        if ids:
            yield f"{breach}: {len(ids)} ({', '.join(ids[:_EXAMPLES])})"


def budget_breaches(calls_by_day: Collection[int], budget: int) -> Iterator[str]:
    for day, calls in enumerate(calls_by_day, start=1):
        if calls > budget:
            yield f"budget exceeded: {calls} calls on day {day}, of {budget} allowed"
    if sum(calls_by_day) <= budget:
        yield "budget untested: the run never needed more than one day's calls"


def _is_right(result: Json, sent: dict[str, Stay]) -> bool:
    if not (claim := sent.get(result["claim_id"])):
        return False
    lines = [(Decimal(line["amount"]), line["covered_units"]) for line in result["lines"]]
    return (
        lines == [(claim.amount, claim.nights)]
        and Decimal(result["amount_at_issue_total"]) == claim.at_issue
        and result["recommendation"] == ("QUERY" if claim.at_issue else "CLEAR")
    )
