"""A reproducible random sample of checked lines, as an audit workpaper."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from adapters.exports.destination import write_file
from adapters.exports.method import Scope
from adapters.exports.saved import latest_outcomes
from adapters.exports.workpaper import write_workpaper
from adapters.ledger import ClaimFilter, Store
from policy.errors import ExpenseCheckError
from policy.results.result import Failure, Result
from policy.review.sampling import Sample, draw
from policy.text import plain_name
from tasks.status import find_claims

_SEEDS = 10**9


def write_sample(
    source: Store | Sequence[Path],
    wanted: ClaimFilter,
    output: Path,
    *,
    size: int,
    seed: int | None = None,
    needs_review: bool = False,
    advance: Callable[[int], None] = lambda _: None,
) -> tuple[Sample, Scope]:
    """Draw from the service, or from saved results, which can be filtered only by client."""
    stated = {"client": wanted.client, "since": wanted.since, "until": wanted.until}
    filters: dict[str, str | bool] = {name: str(value) for name, value in stated.items() if value}
    if needs_review:
        filters["needs_review"] = True
    outcomes: Iterable[Result | Failure | None]
    if isinstance(source, Store):
        files, outcomes = [], (each.result or each.failure for each in find_claims(source, wanted))
    else:
        files, outcomes = list(map(str, source)), _saved(source, wanted.client)
    scope = Scope(files, filters)
    results = (x for x in _results(outcomes, scope, advance) if x.needs_review or not needs_review)
    sample = draw(results, size=size, seed=secrets.randbelow(_SEEDS) if seed is None else seed)
    if not sample.drawn:
        matching = " that matches the filters" if filters else ""
        raise ExpenseCheckError(f"There is no checked line{matching} to draw from.")
    write_file(output, partial(write_workpaper, sample, scope))
    return sample, scope


def _saved(files: Sequence[Path], client: str | None) -> Iterator[Result | Failure]:
    """A saved failure names no client, so it may be anyone's."""
    for outcome in latest_outcomes(files):
        named = (outcome.client or "") if isinstance(outcome, Result) else client or ""
        if not client or plain_name(named) == plain_name(client):
            yield outcome


def _results(
    outcomes: Iterable[Result | Failure | None], scope: Scope, advance: Callable[[int], None]
) -> Iterator[Result]:
    for outcome in outcomes:
        advance(1)
        if isinstance(outcome, Result):
            yield outcome
        else:
            scope.left_out["failures" if outcome else "unfinished"] += 1
