"""`status`, `versions`, `search`, `results` and `failed`: looking claims up."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, cast

import typer

from policy.claims.state import State
from policy.errors import UsageError
from policy.results.result import Failure, Result
from policy.review.concerns import Concern
from policy.review.status import ReviewStatus
from policy.text import counted
from tasks import search as searching
from tasks.status import find_claims, look_up, overview, status_of
from worker.cli.options import (
    AsJson,
    Client,
    Code,
    InReview,
    OfClaimant,
    OfEngagement,
    Since,
    SpentFrom,
    SpentTo,
    Until,
    WithVerdict,
    claim_filter,
)
from worker.cli.output.overview import print_overview
from worker.cli.output.records import in_brief, review_view, unfinished_view
from worker.cli.output.report import Report, print_failure, show
from worker.cli.output.terminal import err, plain, print_json, print_table, say
from worker.cli.output.views import failure_view, result_view
from worker.connection import connected
from worker.settings import load_settings

if TYPE_CHECKING:
    from adapters.ledger import ClaimRecord, Store


def status(
    claim_id: Annotated[str | None, typer.Argument(metavar="ID", help="One claim.")] = None,
    state: Annotated[
        list[State] | None, typer.Option(help="List the claims in this state. May be repeated.")
    ] = None,
    client: Client = None,
    since: Since = None,
    until: Until = None,
    code: Code = None,
    as_json: AsJson = False,
    *,
    review: InReview = None,
    engagement: OfEngagement = None,
    claimant: OfClaimant = None,
    verdict: WithVerdict = None,
    spent_from: SpentFrom = None,
    spent_to: SpentTo = None,
) -> None:
    """Show the state of the service, of one claim, or of the claims that match."""
    wanted = replace(
        claim_filter(client, since, until, state or (), code),
        review=review,
        engagement=engagement,
        claimant=claimant,
        concern=cast("Concern | None", verdict),
        spent_from=spent_from,
        spent_to=spent_to,
    )
    filtered = any(asdict(wanted).values())
    if claim_id is not None and filtered:
        raise UsageError("Give a claim's id or filters, not both.")
    with connected(load_settings()) as store:
        if claim_id is not None:
            _print_claim(store, look_up(store, claim_id), as_json=as_json)
        elif filtered:
            _print_list(find_claims(store, wanted), as_json=as_json)
        else:
            print_overview(*overview(store), as_json=as_json)


def versions(
    claim_id: Annotated[str, typer.Argument(metavar="ID")],
    number: Annotated[
        int | None, typer.Argument(metavar="VERSION", help="Print this version as it was sent.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the versions of a claim that were sent, or print one."""
    from tasks.versions import versions as kept_versions
    from worker.wiring import limits

    settings = load_settings()
    with connected(settings) as store:
        found = kept_versions(store, limits(settings), claim_id, number)
    if as_json:
        for each in found:
            print_json(asdict(each) | {"sent_at": each.sent_at.isoformat()})
    elif number is not None:
        typer.echo(found[0].content)
    else:
        rows = [
            (str(x.version), f"{x.sent_at:%Y-%m-%d %H:%M}", x.sender, " ".join(x.notes))
            for x in found
        ]
        print_table(("Version", "Sent (UTC)", "Sender", "Notes"), rows)


def search(
    words: Annotated[
        list[str],
        typer.Argument(metavar="TEXT", help="An id, a name, a merchant, some words or an amount."),
    ],
    limit: Annotated[
        int, typer.Option(min=1, max=searching.LARGEST_LIMIT, help="The most claims to show.")
    ] = searching.USUAL_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Find the claims that hold every word of a text, the latest first."""
    with connected(load_settings()) as store:
        found = searching.search(store, " ".join(words), limit)
    _print_list(found.records, as_json=as_json)
    if found.has_more:
        err.print(f"More than {limit} claims match. Add a word, or raise --limit.")


def results(
    client: Client = None, since: Since = None, until: Until = None, as_json: AsJson = False
) -> None:
    """Show the latest result of each finished claim."""
    report = Report(as_json=as_json)
    with connected(load_settings()) as store:
        for record in find_claims(store, claim_filter(client, since, until, [State.DONE])):
            if result := record.result:
                report.add(result)
    report.finish()


def failed(
    client: Client = None,
    since: Since = None,
    until: Until = None,
    code: Code = None,
    as_json: AsJson = False,
) -> None:
    """Show the claims that could not be checked, and why."""
    with connected(load_settings()) as store:
        found = find_claims(store, claim_filter(client, since, until, [State.FAILED], code))
        failures = [failure for record in found if (failure := record.failure)]
    for failure in failures:
        print_failure(failure, as_json=as_json)
    if not as_json:
        say(f"{counted(len(failures), 'failed claim')}.")


def _print_claim(store: "Store", record: "ClaimRecord", *, as_json: bool) -> None:
    from tasks.review.marks import review_of
    from tasks.review.withdraw import withdrawal_of

    review, withdrawal = review_of(store, record), withdrawal_of(store, record)
    outcome = record.result or record.failure
    if as_json:
        result = outcome.model_dump(mode="json") if isinstance(outcome, Result) else None
        error = outcome.error.model_dump(mode="json") if isinstance(outcome, Failure) else None
        details: dict[str, object] = {"result": result, "error": error, "reply": record.reply}
        details["review"] = review and ReviewStatus.of(review).model_dump(mode="json")
        if withdrawal:
            details["withdrawal"] = withdrawal.model_dump(mode="json")
        print_json(status_of(record) | details)
    elif withdrawal:
        say(f"{record.claim_id} was withdrawn by {withdrawal.by}: {withdrawal.reason}")
    elif isinstance(outcome, Result):
        show(result_view(outcome))
        if review and (review.items or review.lapsed):
            show(review_view(review))
    elif isinstance(outcome, Failure):
        show(failure_view(outcome))
        if record.reply:
            show(plain(f"The model's reply: {record.reply}", "dim"))
    else:
        show(unfinished_view(record))


def _print_list(found: Iterable["ClaimRecord"], *, as_json: bool) -> None:
    if as_json:
        for record in found:
            print_json(status_of(record))
        return
    rows = [
        (x.claim_id, x.state, x.client, f"{x.updated_at:%Y-%m-%d %H:%M}", in_brief(x))
        for x in found
    ]
    if rows:
        print_table(("Claim", "State", "Client", "Changed (UTC)", "Outcome"), rows)
    else:
        say("No claims.")
