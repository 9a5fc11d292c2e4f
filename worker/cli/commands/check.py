"""`check`: the service's pipeline, with no Redis."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer

from adapters.formats.source import ReadOptions, field_and_heading
from policy.errors import UsageError
from policy.results.result import Failure, Result
from worker.cli import options
from worker.cli.output.report import Report
from worker.cli.output.terminal import note, progress
from worker.settings import load_settings

# Less than this is checked before another process has started.
_LARGE_INPUT_BYTES = 200_000


def check(
    files: options.ClaimFiles,
    terms: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Engagements: YAML, JSON or a sheet. May be repeated."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a workbook (.xlsx) or a .csv; show only totals."),
    ] = None,
    reader: options.Reader = None,
    as_json: options.AsJson = False,
    columns: options.Columns = None,
    mapping: options.MappingName = None,
    date_order: options.DateOrder = None,
    decimal_mark: options.DecimalMark = None,
    encoding: options.Encoding = None,
    sheet: options.SheetName = None,
    engagement: options.EngagementId = None,
    ecb_rates: options.EcbRates = None,
    gsa_rates: options.GsaRates = None,
    card_statements: options.CardStatements = None,
    rate_tables: options.RateTables = None,
) -> None:
    """Check claims here and now, with no Redis."""
    from adapters.exports import check_destination, write_report
    from monitoring.logs import configure_logging
    from tasks.terms import read_terms
    from worker.assistant import collect_seldom
    from worker.checker import Checker
    from worker.wiring import limits

    settings = load_settings(
        reader=reader,
        ecb_rates=ecb_rates,
        gsa_rates=gsa_rates,
        card_statements=card_statements,
        rate_tables=rate_tables,
    )
    configure_logging(settings.log_level if settings.log_level != "info" else "warning")
    if output:
        check_destination(output)
        if output.resolve() in {path.resolve() for path in (*files, *(terms or ()))}:
            raise UsageError(f"--output {output} would overwrite an input.")
    reading = ReadOptions(
        limits=limits(settings),
        columns=dict(map(field_and_heading, columns or ())),
        mapping=mapping,
        date_order=date_order,
        decimal_mark=decimal_mark,
        encoding=encoding,
        sheet=sheet,
        engagement=engagement,
    )
    checker = Checker(settings, read_terms(terms or (), reading.limits))
    others = filter(None, (output, *(terms or ())))
    documents = checker.read(files, reading, besides=others, on_remark=note)
    report = Report(as_json=as_json, brief=output is not None)
    if is_large := _is_large(files):
        collect_seldom()
    checked = (checker.check_in_processes if is_large else checker.check)(documents)

    def outcomes() -> Iterator[Result | Failure]:
        with progress("Checking", beside_output=as_json or not output) as advance:
            for outcome, place in checked:
                report.add(outcome, place)
                advance(1)
                yield outcome

    with closing(checked):
        if output:
            write_report(outcomes(), output)
            note(f"Wrote {output}.")
        else:
            deque(outcomes(), maxlen=0)
    report.finish()


def _is_large(paths: Iterable[Path]) -> bool:
    """A file that cannot be read gives its failure later."""
    files = (file for path in paths for file in (path.rglob("*") if path.is_dir() else [path]))
    sizes = (file.stat().st_size for file in files if file.is_file())
    with suppress(OSError):
        return any(total > _LARGE_INPUT_BYTES for total in accumulate(sizes))
    return False
