"""The queue: which claims need a person, the largest amount at issue first."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TypeVar

from fastapi import APIRouter, Request, Response

from adapters.archive.records import Totals
from adapters.exports import phrases
from adapters.ledger import ClaimFilter, ClaimRecord, State
from policy.errors import UsageError
from policy.results.result import Result
from policy.review.concerns import CONCERNS, Concern, Total
from worker.web.board.budget import BudgetPanel
from worker.web.board.rendering import link, render
from worker.web.context import WithContext
from worker.web.sessions import Reviewer

router = APIRouter()

_Choice = TypeVar("_Choice", bound=str)

PAGE_SIZE = 50
_TABS: dict[State | None, str] = {
    None: "Needs review",
    State.DONE: "All finished",
    State.QUEUED: "Queued",
    State.RUNNING: "Running",
    State.WAITING: "Waiting",
    State.FAILED: "Failed",
}


@dataclass(frozen=True, slots=True)
class View:
    """The filters in force. No state means the claims that need review."""

    state: State | None
    client: str | None
    verdict: Concern | None

    @property
    def wanted(self) -> ClaimFilter:
        if self.state:
            return ClaimFilter(states=[self.state], client=self.client)
        return ClaimFilter(needs_review=True, client=self.client, concern=self.verdict)

    def url(self, cursor: str | None = None) -> str:
        return link("/", state=self.state, client=self.client, verdict=self.verdict, cursor=cursor)


@dataclass(frozen=True, slots=True)
class Tab:
    label: str
    url: str
    claims: int | None
    is_current: bool


@dataclass(frozen=True, slots=True)
class Bar:
    """Its length counts claims, since amounts in different currencies share no scale."""

    concern: Concern
    url: str
    claims: int
    by_currency: dict[str, Total]


@dataclass(frozen=True, slots=True)
class QueueRow:
    record: ClaimRecord
    result: Result | None

    @property
    def concerns(self) -> list[Concern]:
        return [concern for concern in CONCERNS if concern in self.record.concerns]

    @property
    def kinds_of_finding(self) -> list[str]:
        return phrases.kinds_of_finding(self.result) if self.result else []


@router.get("/")
def queue(
    request: Request,
    context: WithContext,
    _: Reviewer,
    state: str = "",
    client: str = "",
    verdict: str = "",
    cursor: str = "",
) -> Response:
    store = context.store
    view = View(
        _one_of(list(State), state, "state"),
        client or None,
        # Only a claim that needs review is filed by verdict.
        None if state else _one_of(CONCERNS, verdict, "verdict"),
    )
    page = store.listings.page(view.wanted, cursor or None, PAGE_SIZE)
    totals, counts = store.listings.totals(view.client), store.claims.counts()
    return render(
        request,
        "queue.html",
        view=view,
        tabs=_tabs(view, totals, counts),
        clients=_clients(store.listings.clients(), view.client),
        concerns=CONCERNS,
        rows=[QueueRow(record, record.result) for record in page.records],
        cursor=cursor,
        next_cursor=page.next_cursor,
        totals=totals.get(view.verdict, {}),
        bars=_bars(view, totals),
        counts=counts,
        budget=BudgetPanel.today(context),
    )


def _one_of(choices: Collection[_Choice], chosen: str, name: str) -> _Choice | None:
    if chosen and chosen not in choices:
        raise UsageError(f"the {name} must be one of {', '.join(choices)}")
    return next((choice for choice in choices if choice == chosen), None)


def _tabs(view: View, totals: Totals, counts: dict[State, int]) -> list[Tab]:
    # States are counted over all clients, so their counts would mislead beside one client's list.
    sizes: dict[State | None, int] = {None: _claims(totals.get(None, {}))}
    if not view.client:
        sizes.update(counts.items())
    return [
        Tab(label, View(state, view.client, None).url(), sizes.get(state), state == view.state)
        for state, label in _TABS.items()
    ]


def _clients(listed: list[str], chosen: str | None) -> list[str]:
    """The chosen client stays on offer after its last claim has left the queue."""
    names = {name.casefold(): name for name in (*listed, chosen) if name}
    return [names[key] for key in sorted(names)]


def _bars(view: View, totals: Totals) -> list[Bar]:
    """The chosen bar links back to the whole queue."""
    bars = [
        Bar(
            concern,
            replace(view, state=None, verdict=None if concern == view.verdict else concern).url(),
            _claims(totals[concern]),
            totals[concern],
        )
        for concern in CONCERNS
        if concern in totals
    ]
    return sorted(bars, key=lambda bar: -bar.claims)


def _claims(by_currency: dict[str, Total]) -> int:
    return sum(total.claims for total in by_currency.values())
