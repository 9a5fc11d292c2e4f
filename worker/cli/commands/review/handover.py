"""`handover` and `queries`: what leaves for billing, and for claimants."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from policy.errors import ExpenseCheckError, UsageError
from policy.money import currency
from policy.text import counted
from worker.cli.options import AsJson
from worker.cli.output.terminal import note, print_json, print_table, say
from worker.connection import connected
from worker.settings import load_settings

if TYPE_CHECKING:
    from tasks.handover.billing import Proposal
    from tasks.handover.history import HandoverSummary


def handover(
    engagement: Annotated[str, Option(metavar="ID", help="The engagement.")],
    file: Annotated[
        Path | None,
        Argument(
            metavar="FILE",
            help="The file to write: .csv, .xlsx, or .txt or .ledes for LEDES 1998B.",
            readable=False,
        ),
    ] = None,
    by: Annotated[str, Option(metavar="NAME", help="Who hands over. This is recorded.")] = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Write the file; record nothing.")] = False,
    again: Annotated[
        str | None, Option(metavar="ID", help="Write a recorded hand-over, or `last`, again.")
    ] = None,
    as_list: Annotated[bool, Option("--list", help="List the recorded hand-overs.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write the lines of closed claims for billing, less those that it already has."""
    from adapters.exports.destination import check_destination, write_file
    from adapters.exports.outgoing.formats import FORMAT_BY_SUFFIX, handover_file
    from tasks.handover.billing import Proposal, hand_over, propose
    from tasks.handover.history import HandoverSummary, recorded_handover
    from worker.wiring import limits

    if as_list == (file is not None) or dry_run + as_list + (again is not None) > 1:
        raise UsageError("give a FILE, with at most one of --dry-run and --again, or give --list")
    if file is None:
        _list(engagement, as_json)
        return
    check_destination(file, FORMAT_BY_SUFFIX)
    wanted, settings = FORMAT_BY_SUFFIX[file.suffix.lower()], load_settings()
    with connected(settings) as store:
        if again is not None:
            made = Proposal(recorded_handover(store, engagement, again))
        elif dry_run:
            made = propose(store, limits(settings), engagement)
        else:
            made = hand_over(store, limits(settings), engagement, by=by, fit_for=wanted)

    summary = HandoverSummary.of(made.handover)
    if summary.rows:  # An empty file must not take the place of the one written before.
        content = handover_file(made.handover, wanted).content
        try:
            write_file(file, lambda stream: stream.writelines([content]))
        except ExpenseCheckError:
            if not dry_run:
                note(f"The hand-over is recorded. Write it with --again {summary.handover_id}.")
            raise
    if as_json:
        written = str(file) if summary.rows else None
        print_json(made.report(is_recorded=not dry_run).model_dump(mode="json") | {"file": written})
    else:
        _tell(made, summary, file, dry_run=dry_run)


def queries(
    output: Annotated[
        Path, Option(metavar="FOLDER", help="The folder to write to.", readable=False)
    ],
    engagement: Annotated[str | None, Option(metavar="ID", help="Only this engagement.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write each claimant a message about their open lines, ready to send."""
    from tasks.handover.queries import claimant_messages, write_messages

    with connected(load_settings()) as store:
        messages = claimant_messages(store, engagement)
    write_messages(messages, output)
    if as_json:
        for each in messages:
            file = str(output / each.file_name)
            print_json({"claimant": each.claimant, "lines": each.lines, "file": file})
    elif messages:
        say(f"Wrote {counted(len(messages), 'message')} to {output}.")
    else:
        say("There is nothing to ask any claimant.")


def _tell(made: "Proposal", summary: "HandoverSummary", file: Path, *, dry_run: bool) -> None:
    if not summary.rows:
        say("There is nothing new to hand over, so no file was written.")
    else:
        outcome = "nothing is recorded" if dry_run else f"recorded as {summary.handover_id}"
        say(f"Wrote {_size(summary)} to {file}; {outcome}.")
    for code, total in summary.totals.items():
        amount, upheld, clear = map(
            currency(code).show, (total.amount, total.amount_upheld, total.amount_clear)
        )
        say(f"{code}: {amount}, of which {upheld} is upheld and {clear} is clear.")
    for line in made.handover.with_more_upheld:
        say(
            f"Before you bill {line.claim_id} line {line.line}: "
            f"nothing was taken off it for {line.also_upheld}, which was upheld."
        )
    if summary.claims_gone:
        say(f"It lacks {counted(summary.claims_gone, 'claim')}, since erased or past retention.")
    for held in made.held_back:
        say(f"Held back {held.claim_id}: {held.why}.")


def _list(engagement_id: str, as_json: bool) -> None:
    from tasks.handover.history import HandoverSummary, handed_over

    with connected(load_settings()) as store:
        summaries = [HandoverSummary.of(x) for x in handed_over(store, engagement_id).handovers]
    if as_json:
        for each in summaries:
            print_json(each)
    elif summaries:
        rows = (
            (x.handover_id, f"{x.at:%Y-%m-%d %H:%M}", x.by, _size(x), _clear(x)) for x in summaries
        )
        print_table(("Hand-over", "When (UTC)", "By", "Holds", "Clear"), rows)
    else:
        say(f"Nothing has been handed over for {engagement_id}.")


def _size(summary: "HandoverSummary") -> str:
    corrections = f" ({counted(summary.corrections, 'correction')})" if summary.corrections else ""
    return counted(summary.rows, "row") + corrections


def _clear(summary: "HandoverSummary") -> str:
    return ", ".join(currency(code).show(x.amount_clear) for code, x in summary.totals.items())
