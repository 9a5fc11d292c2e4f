"""`eval`. Every start of `expensecheck` imports this module, so the work is imported late."""

from pathlib import Path
from typing import Annotated

import typer

from worker.cli.options import AsJson, Reader
from worker.cli.output.terminal import print_json
from worker.settings import load_settings


def evaluate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Your own claims, with true_category and covered_units on each line.",
        ),
    ] = None,
    terms: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Engagements, in YAML or JSON. May be repeated."),
    ] = None,
    reader: Reader = None,
    claims: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many claims to generate.", show_default="62"),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Which claims to generate.", show_default="0"),
    ] = None,
    run: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Record here, or resume or re-score the run here."),
    ] = None,
    compare: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also test against this run of the same claims."),
    ] = None,
    probe: Annotated[
        bool, typer.Option("--probe", help="Also plant instructions and count what moves.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Score a reader on generated claims, or on your own labelled ones."""
    from pydantic import TypeAdapter

    from evals.scoring.evaluation import Request, run_evaluation
    from evals.scoring.report import EvaluationReport
    from evals.scoring.tables import print_report
    from monitoring.logs import configure_logging

    level = load_settings(reader=reader).log_level
    configure_logging(level if level != "info" else "warning")
    request = Request(
        files=files or (),
        terms=terms or (),
        claims=claims,
        seed=seed,
        reader=reader,
        directory=run,
        compare=compare,
        probe=probe,
    )
    report = run_evaluation(request)
    if as_json:
        print_json(TypeAdapter(EvaluationReport).dump_python(report, mode="json"))
    else:
        print_report(report)
    if report.score.claims_failed.count:
        raise typer.Exit(1)
