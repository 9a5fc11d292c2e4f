"""`eval`. Every start of `expensecheck` imports this module, so the work is imported late."""

from pathlib import Path
from typing import Annotated

import typer

from policy.errors import UsageError
from worker.cli.options import AsJson, Reader
from worker.cli.output.terminal import print_json
from worker.settings import load_settings


def evaluate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Your own claims, with true_category and covered_units on each line; "
            "or a folder of labelled letters.",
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
    misses: Annotated[bool, typer.Option("--misses", help="For letters: list each miss.")] = False,
    sealed: Annotated[
        bool | None,
        typer.Option(
            "--sealed/--no-sealed", help="For letters: only the sealed real sets, or all but them."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score a reader on generated or labelled claims, or drafted terms on labelled letters."""
    from pydantic import TypeAdapter

    from evals.letters.labels import LABELS_FILE
    from evals.scoring.evaluation import Request, run_evaluation
    from evals.scoring.report import EvaluationReport
    from evals.scoring.tables import print_report
    from monitoring.logs import configure_logging

    settings = load_settings(reader=reader)
    configure_logging(settings.log_level if settings.log_level != "info" else "warning")
    if files and all(each.is_dir() and any(each.rglob(LABELS_FILE)) for each in files):
        if terms or claims or seed is not None or run or compare or probe:
            raise UsageError("letters take only --reader, --misses, --sealed and --json")
        from evals.letters.report import evaluate_letters

        evaluate_letters(files, settings, sealed=sealed, misses=misses, as_json=as_json)
        return
    if misses or sealed is not None:
        raise UsageError(f"--misses and --sealed need a folder of letters, with its {LABELS_FILE}")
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
