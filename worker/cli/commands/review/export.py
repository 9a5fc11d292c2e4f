"""`export`: the service's results as a workbook or a CSV file."""

from pathlib import Path
from typing import Annotated

import typer

from policy.text import counted
from worker.cli.options import AsJson, Client, NeedsReview, Since, Until, claim_filter
from worker.cli.output.terminal import print_json, progress, say
from worker.connection import connected
from worker.settings import load_settings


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
    from adapters.exports import check_destination
    from tasks.export import export_file

    check_destination(file)
    with connected(load_settings()) as store:
        # How many claims match a filter is known only once they have all been read.
        total = None if any((client, since, until)) else sum(store.claims.counts().values())
        wanted = claim_filter(client, since, until)
        with progress("Exporting", total) as advance:
            tally = export_file(store, wanted, file, needs_review=needs_review, advance=advance)

    if as_json:
        print_json({"file": str(file), **tally})
        return
    results, failures = counted(tally["results"], "result"), counted(tally["failures"], "failure")
    say(f"Wrote {results} and {failures} to {file}.")
    if unfinished := tally["unfinished"]:
        say(f"Left out {counted(unfinished, 'unfinished claim')}; see `expensecheck status`.")
