"""`export`: the service's results as a workbook or a CSV file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policy.results.result import Failure, Result
from policy.text import counted
from worker.cli.options import AsJson, Client, Since, Until
from worker.cli.output.records import matching
from worker.cli.output.terminal import print_json, progress, say
from worker.connection import connected
from worker.settings import load_settings

if TYPE_CHECKING:
    from adapters.ledger import ClaimRecord

NeedsReview = Annotated[
    bool, typer.Option("--needs-review", help="Leave out the claims that need no review.")
]


def export(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="The .xlsx or .csv file to write.", readable=False),
    ],
    client: Client = None,
    since: Since = None,
    until: Until = None,
    needs_review: NeedsReview = False,
    as_json: AsJson = False,
) -> None:
    """Write the latest results, and the failures, to a workbook or a CSV file."""
    from adapters.exports import check_destination, write_report

    check_destination(file)
    tally = Counter(results=0, failures=0, unfinished=0)
    with connected(load_settings()) as store:
        # How many claims match a filter is known only once they have all been read.
        total = None if any((client, since, until)) else sum(store.claims.counts().values())
        found = matching(store, client, since, until)
        with progress("Exporting", total) as advance:
            write_report(_outcomes(found, tally, advance, needs_review=needs_review), file)

    if as_json:
        print_json({"file": str(file), **tally})
        return
    results, failures = counted(tally["results"], "result"), counted(tally["failures"], "failure")
    say(f"Wrote {results} and {failures} to {file}.")
    if unfinished := tally["unfinished"]:
        say(f"Left out {counted(unfinished, 'unfinished claim')}; see `expensecheck status`.")


def _outcomes(
    records: Iterable["ClaimRecord"],
    tally: Counter[str],
    advance: Callable[[int], None],
    *,
    needs_review: bool,
) -> Iterator[Result | Failure]:
    for record in records:
        advance(1)
        outcome = record.result or record.failure
        if outcome is None:
            tally["unfinished"] += 1
        elif isinstance(outcome, Failure):
            tally["failures"] += 1
            yield outcome
        elif outcome.needs_review or not needs_review:
            tally["results"] += 1
            yield outcome
