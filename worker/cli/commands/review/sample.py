"""`sample`: a random sample of checked lines, as an audit workpaper."""

import secrets
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policy.errors import ExpenseCheckError, UsageError
from policy.money import currency
from policy.results.result import Failure, Result
from policy.review.sampling import CONFIDENCE, Projection, Sample, draw
from worker.cli.commands.review.export import NeedsReview
from worker.cli.options import AsJson, Client, Since, Until
from worker.cli.output.records import matching
from worker.cli.output.terminal import print_json, progress, say
from worker.connection import connected
from worker.settings import load_settings

if TYPE_CHECKING:
    from adapters.exports.method import Scope

_SEEDS = 10**9

SavedResults = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Results saved with --json; - is standard input. By default, the service's.",
        readable=False,
    ),
]
Seed = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="Gives the same sample again. By default, a new one."),
]


def sample(
    files: SavedResults = None,
    size: Annotated[int, typer.Option(min=1, metavar="N", help="How many lines to draw.")] = 25,
    seed: Seed = None,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="The .xlsx file to write.", readable=False)
    ] = Path("sample.xlsx"),
    client: Client = None,
    since: Since = None,
    until: Until = None,
    needs_review: NeedsReview = False,
    as_json: AsJson = False,
) -> None:
    """Draw a reproducible random sample of checked lines into an audit workpaper."""
    from adapters.exports.destination import check_destination, write_file
    from adapters.exports.method import Scope
    from adapters.exports.workpaper import write_workpaper

    check_destination(output, suffixes=[".xlsx"])
    if files and (since or until):
        raise UsageError("--since and --until need the service: a saved result has no time.")
    days = {name: str(day.date()) for name, day in (("since", since), ("until", until)) if day}
    filters: dict[str, str | bool] = {"client": client or "", **days, "needs_review": needs_review}
    scope = Scope([str(each) for each in files or ()], {k: v for k, v in filters.items() if v})

    outcomes = _saved(files, client) if files else _served(client, since, until)
    results = (each for each in _results(outcomes, scope) if each.needs_review or not needs_review)
    drawn = draw(results, size=size, seed=secrets.randbelow(_SEEDS) if seed is None else seed)
    if not drawn.drawn:
        matching = " that matches the filters" if scope.filters else ""
        raise ExpenseCheckError(f"There is no checked line{matching} to draw from.")
    write_file(output, partial(write_workpaper, drawn, scope))
    (_print_summary if as_json else _say_summary)(drawn, scope, output)


def _saved(files: list[Path], client: str | None) -> Iterator[Result | Failure]:
    """A saved failure names no client, so it may be anyone's."""
    from adapters.exports.saved import latest_outcomes

    for outcome in latest_outcomes(files):
        named = (outcome.client or "") if isinstance(outcome, Result) else client or ""
        if not client or named.casefold() == client.casefold():
            yield outcome


def _served(client: Client, since: Since, until: Until) -> Iterator[Result | Failure | None]:
    with connected(load_settings()) as store:
        for record in matching(store, client, since, until):
            yield record.result or record.failure


def _results(outcomes: Iterable[Result | Failure | None], scope: "Scope") -> Iterator[Result]:
    with progress("Sampling") as advance:
        for outcome in outcomes:
            advance(1)
            if isinstance(outcome, Result):
                yield outcome
            else:
                scope.left_out["failures" if outcome else "unfinished"] += 1


def _say_summary(drawn: Sample, scope: "Scope", output: Path) -> None:
    from adapters.exports import method

    size, lines = len(drawn.drawn), drawn.population.lines
    say(f"Drew {size:,} of {lines:,} checked lines with seed {drawn.seed} into {output}.")
    say(f"Exceptions: {method.exceptions(drawn.exceptions, size)}.")
    say(f"Upper limit: {method.limit(drawn)}.")
    for projection in drawn.projections:
        say(f"Error in {projection.currency}: {method.projected(projection)}.")
    if left_out := method.left_out(scope):
        say(f"Left out {left_out}.")


def _print_summary(drawn: Sample, scope: "Scope", output: Path) -> None:
    from adapters.exports import method

    population = drawn.population
    print_json(
        {
            "file": str(output),
            "seed": drawn.seed,
            "filters": scope.filters,
            "population": {
                "claims": population.claims,
                "lines": population.lines,
                "exceptions": population.exceptions,
                "digest": population.digest,
            },
            "failures": scope.left_out["failures"],
            "unfinished": scope.left_out["unfinished"],
            "lines": [{"claim_id": x.result.claim_id, "line": x.line.line} for x in drawn.drawn],
            "exceptions": drawn.exceptions,
            "exception_rate": float(method.rate(drawn.exceptions, len(drawn.drawn))),
            "upper_limit": float(method.upper_rate(drawn)),
            "confidence": float(CONFIDENCE),
            "currencies": {each.currency: _amounts(each) for each in drawn.projections},
        }
    )


def _amounts(projection: Projection) -> dict[str, object]:
    money, whole, part = currency(projection.currency), projection.population, projection.sample
    return {
        "lines": whole.lines,
        "value": money.round(whole.value),
        "at_issue": money.round(whole.at_issue),
        "sampled_lines": part.lines,
        "sampled_at_issue": money.round(part.at_issue),
        "projected_error": projection.error,
    }
