"""`bands`. Every start of `expensecheck` imports this module, so the work is imported late."""

from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policy.errors import ExpenseCheckError, UsageError
from worker.cli.options import AsJson
from worker.cli.output.terminal import note, print_json, print_table, say
from worker.connection import connected
from worker.settings import load_settings

if TYPE_CHECKING:
    from monitoring.bands import Baseline


def bands(
    runs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="RUN_DIR", help="Runs recorded by `eval --run`, all of one reader."),
    ] = None,
    *,
    recent: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=10**9,
            help="Use the service's latest N results and failures. Runs then give only latency.",
        ),
    ] = None,
    output: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The rules, as .yml. The figures go beside it as .json."),
    ],
    as_json: AsJson = False,
) -> None:
    """Measure what is normal for a reader, and write the Prometheus rules that watch for drift."""
    if not runs and recent is None:
        raise UsageError("give a recorded run, or --recent N for the service's latest results")
    if output.suffix not in (".yml", ".yaml"):
        raise UsageError(f"--output must end in .yml or .yaml, and {output} does not")
    baseline = _measure(runs or [], recent)
    if as_json:
        print_json(baseline)
    else:
        _show(baseline)
    if not any(band.limits for band in baseline.bands.values()):
        raise ExpenseCheckError(f"no band could be measured, so {output} was not written")
    _write(baseline, output)


def _measure(runs: list[Path], recent: int | None) -> "Baseline":
    from evals.baseline import from_runs, from_service

    recorded = from_runs(runs)
    if recent is None:
        return recorded.baseline()
    with connected(load_settings()) as store:
        evidence = from_service(store.redis, recent)
    evidence.take_timings(recorded)
    return evidence.baseline()


def _show(baseline: "Baseline") -> None:
    say(f"Bands for {baseline.holds_for}, from {'; '.join(baseline.evidence)}.")
    rows = []
    for name, band in baseline.bands.items():
        usual, limits = "not measured", band.not_measured
        if found := band.limits:
            usual = f"{_figure(found.usual)} {name.unit}"
            limits = f"{_figure(found.low)} to {_figure(found.high)}"
        rows.append((name, usual, limits, f"{band.denominator:,} {band.counted}"))
    print_table(("Band", "Usual", "Limits", "Of"), rows)


def _figure(number: float) -> str:
    return f"{Decimal(str(number)).normalize():,f}"


def _write(baseline: "Baseline", output: Path) -> None:
    from monitoring.alarms.drift import band_rules
    from monitoring.alarms.rules import with_manifest

    files = with_manifest(output, band_rules(baseline))
    files[output.with_suffix(".json")] = baseline.model_dump_json(indent=2) + "\n"
    try:
        for path, text in files.items():
            path.write_text(text, "utf-8")
    except OSError as error:
        raise ExpenseCheckError(
            f"cannot write {error.filename or output}: {error.strerror}"
        ) from None
    note(f"Wrote {', '.join(map(str, files))}. Reload Prometheus to use the rules.")
