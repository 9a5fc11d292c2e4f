"""`sample`: a random sample of checked lines, as an audit workpaper."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policy.errors import UsageError
from policy.money import currency
from policy.review.sampling import CONFIDENCE, Projection, Sample
from worker.cli.options import AsJson, Client, NeedsReview, Since, Until, claim_filter
from worker.cli.output.terminal import print_json, progress, say
from worker.connection import connected
from worker.settings import load_settings

if TYPE_CHECKING:
    from adapters.exports.method import Scope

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
    from adapters.exports import check_destination
    from tasks.sample import write_sample

    check_destination(output, suffixes=[".xlsx"])
    if files and (since or until):
        raise UsageError("--since and --until need the service: a saved result has no time.")
    with (
        nullcontext(files) if files else connected(load_settings()) as source,
        progress("Sampling") as advance,
    ):
        wanted = claim_filter(client, since, until)
        drawn, scope = write_sample(
            source,
            wanted,
            output,
            size=size,
            seed=seed,
            needs_review=needs_review,
            advance=advance,
        )
    (_print_summary if as_json else _say_summary)(drawn, scope, output)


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
