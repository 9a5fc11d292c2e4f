"""Claims as the service holds them: sending them, waiting for them and showing where they are."""

import datetime as dt
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from adapters.formats import Document, Limits
from policy.errors import ErrorCode
from policy.money import currency
from policy.results.result import Failure, Result
from worker.cli.output.report import Report
from worker.cli.output.terminal import note, plain, progress
from worker.cli.output.views import heading

if TYPE_CHECKING:
    from adapters.ledger import ClaimRecord, Store
    from tasks.submit.uploads import Sent

_WATCH_SECONDS = 0.5


def send(
    store: "Store", documents: Iterable[Document | Failure], limits: Limits
) -> list["Sent | Failure"]:
    from tasks.submit import uploads

    sent = []
    with progress("Submitting") as advance:
        for each in uploads.send(store, documents, limits):
            sent.append(each)
            advance(1)
    return sent


def matching(
    store: "Store",
    client: str | None,
    since: dt.datetime | None,
    until: dt.datetime | None,
    states: Sequence[str] = (),
    code: ErrorCode | None = None,
) -> Iterator["ClaimRecord"]:
    from adapters.ledger import ClaimFilter, State

    first, last = (moment.date() if moment else None for moment in (since, until))
    return store.claims.find(ClaimFilter(list(map(State, states)), client, first, last, code))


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


def status_of(record: "ClaimRecord") -> dict[str, object]:
    return {
        "claim_id": record.claim_id,
        "state": record.state,
        "reason": record.reason,
        "detail": record.detail,
        "revision": record.revision,
        "client": record.client,
        "updated_at": record.updated_at.isoformat(),
    }


def in_brief(record: "ClaimRecord") -> str:
    match record.result or record.failure:
        case Result(recommendation="QUERY") as result:
            return f"QUERY, {currency(result.currency).show(result.amount_at_issue_total)} at issue"
        case Result() as result:
            return "CLEAR, needs review" if result.needs_review else "CLEAR"
        case Failure() as failure:
            return failure.error.code
        case _:
            return ": ".join(filter(None, (record.reason, record.detail)))


def unfinished_view(record: "ClaimRecord") -> Group:
    state = Text(record.state.upper(), "bold yellow")
    return Group(
        heading(record.claim_id, state), plain(in_brief(record) or "Not finished yet."), ""
    )


def _finished(
    store: "Store", claim_id: str, deadline: float, watch: Callable[[], None]
) -> "ClaimRecord":
    from tasks.status import wait_for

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
