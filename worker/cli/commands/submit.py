"""`submit`: sending claims to the service, and waiting for their results."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.formats.source import ReadOptions, field_and_heading
from policy.results.result import Failure
from tasks.status import status_of, wait_for
from worker.cli import options
from worker.cli.options import AsJson, ClaimFiles
from worker.cli.output.records import in_brief, unfinished_view
from worker.cli.output.report import Report, print_failure
from worker.cli.output.terminal import note, print_json, print_table, progress
from worker.connection import connected
from worker.settings import Settings, load_settings

if TYPE_CHECKING:
    from tenacity import Retrying

    from adapters.ledger import ClaimRecord, Store
    from adapters.receipts.attaching import MissingReceipt
    from tasks.submit.claims import Sent


_WATCH_SECONDS = 0.5


def submit(
    files: ClaimFiles,
    wait: Annotated[bool, typer.Option("--wait", help="Wait, and show the results.")] = False,
    timeout: Annotated[
        float,
        typer.Option(min=0, metavar="SECONDS", help="The longest wait for room, and for results."),
    ] = 600,
    corrections: Annotated[
        bool | None,
        typer.Option(
            "--corrections/--no-corrections",
            help="Whether mended rows with no claim id replace the stored ones, or are new.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how the files are read, and store nothing.")
    ] = False,
    as_json: AsJson = False,
    columns: options.Columns = None,
    mapping: options.MappingName = None,
    date_order: options.DateOrder = None,
    decimal_mark: options.DecimalMark = None,
    encoding: options.Encoding = None,
    sheet: options.SheetName = None,
    engagement: options.EngagementId = None,
) -> None:
    """Send claims to the running service."""
    from worker.wiring import limits

    settings = load_settings()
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
    with connected(settings) as store:
        if dry_run:
            raise typer.Exit(
                _preview(store, settings, files, reading, corrections, as_json=as_json)
            )
        sent = send_files(store, settings, files, reading, timeout=timeout, corrections=corrections)
        if wait:
            _print_notes(sent)
            taken = [each for each in sent if not _is_held(each)]
            report_when_finished(store, taken, as_json=as_json, timeout=timeout)
        else:
            _print_sent(sent, as_json=as_json)
    if any(map(_is_held, sent)):
        raise typer.Exit(1)


def _preview(
    store: "Store",
    settings: Settings,
    paths: Sequence[Path],
    reading: ReadOptions,
    corrections: bool | None,
    *,
    as_json: bool,
) -> int:
    """Returns the exit status that sending would have."""
    from tasks.submit.files import read_whole_files
    from tasks.submit.plan import Planner
    from tasks.submit.preview import preview, without_keeping
    from worker.cli.output.preview import print_preview
    from worker.wiring import attacher

    attaching = without_keeping(attacher(settings, store.receipts))
    planner = Planner(store, reading.limits, corrections=corrections)
    status = 0
    for read in read_whole_files(paths, reading, attaching, note):
        print_preview(shown := preview(planner, read), as_json=as_json)
        if shown.fault or shown.refused or any(map(_is_held, shown.claims)):
            status = 1
    note("Nothing was stored.")
    return status


def send_files(
    store: "Store",
    settings: Settings,
    paths: Sequence[Path],
    reading: ReadOptions,
    *,
    timeout: float,
    corrections: bool | None = None,
) -> list["Sent | Failure"]:
    from tasks.submit.claims import Delivery, send
    from tasks.submit.files import read_by_file
    from tasks.submit.plan import Planner
    from worker.wiring import attacher

    patiently = _waiting_for_room(timeout)
    attaching = attacher(settings, store.receipts)
    attaching = replace(attaching, keep=patiently.wraps(attaching.keep))
    missing: list[MissingReceipt] = []
    files = read_by_file(
        paths, reading, attaching, on_remark=note, on_missing_receipt=missing.append
    )
    planner = Planner(store, reading.limits, corrections=corrections)
    sent = []
    with progress("Submitting") as advance:
        for each in send(planner, map(list, files), Delivery(attempt=patiently)):
            sent.append(each)
            advance(1)
    for remark in map(planner.in_view_of_plan, missing):
        note(f"{remark.place}: {remark.message}")
    return sent


def _waiting_for_room(timeout: float) -> "Retrying":
    from redis import OutOfMemoryError
    from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

    explain_once = cache(note)
    return Retrying(
        retry=retry_if_exception_type(OutOfMemoryError),
        wait=wait_fixed(_WATCH_SECONDS),
        stop=stop_after_delay(timeout),
        before_sleep=lambda _: explain_once(
            "Redis is nearly full: waiting for workers to make room."
        ),
        reraise=True,
    )


def report_when_finished(
    store: "Store",
    sent: Sequence["Sent | Failure"],
    *,
    as_json: bool,
    timeout: float,
    watch: Callable[[], None] = lambda: None,
) -> None:
    """Show each outcome in the order sent. `watch` may raise to end a wait that is hopeless."""
    report = Report(as_json=as_json)
    deadline = time.monotonic() + timeout
    with progress("Checking", len(sent), beside_output=True) as advance:
        for each in sent:
            if isinstance(each, Failure):
                report.add(each)
            else:
                record = _finished(store, each.claim_id, deadline, watch)
                if outcome := record.result or record.failure:
                    report.add(outcome, each.source)
                else:
                    report.add_unfinished(status_of(record), unfinished_view(record))
            advance(1)
    report.finish()


def _finished(
    store: "Store", claim_id: str, deadline: float, watch: Callable[[], None]
) -> "ClaimRecord":
    explained = False
    while True:
        left = deadline - time.monotonic()
        (record,) = wait_for(store, [claim_id], min(left, _WATCH_SECONDS))
        if record.state.is_final or left <= _WATCH_SECONDS:
            return record
        if record.reason and not explained:
            note(f"{claim_id} is waiting ({in_brief(record)}).")
            explained = True
        watch()


def _is_held(sent: "Sent | Failure") -> bool:
    return not isinstance(sent, Failure) and sent.outcome == "held"


def _print_notes(sent: Sequence["Sent | Failure"]) -> None:
    for each in sent:
        if not isinstance(each, Failure):
            for text in each.notes:
                note(f"{each.source}: {each.claim_id}: {text}")
    if any(map(_is_held, sent)):
        note("For mended rows, add --corrections to replace, or --no-corrections to keep both.")


def _print_sent(sent: Sequence["Sent | Failure"], *, as_json: bool) -> None:
    for each in sent:
        if isinstance(each, Failure):
            print_failure(each, as_json=as_json)
        elif as_json:
            print_json({name: value for name, value in asdict(each).items() if value != ()})
    taken = [each for each in sent if not isinstance(each, Failure)]
    if taken and not as_json:
        print_table(
            ("Claim", "Outcome", "From"), ((x.claim_id, x.outcome, x.source) for x in taken)
        )
        _print_notes(sent)
    if len(taken) < len(sent):
        raise typer.Exit(1)
