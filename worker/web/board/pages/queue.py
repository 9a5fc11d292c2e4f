"""The queue: which claims need a person, the largest amount at issue first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from fastapi import APIRouter, Request, Response

from adapters.archive.records import Totals
from adapters.exports import phrases
from adapters.ledger import ClaimRecord, State, Store
from policy.results.result import LineResult
from policy.review.concerns import CONCERNS, Concern, Total, concerns_among
from policy.review.items import ReviewItem
from policy.review.marks import Mark, Review, ReviewState
from policy.text import plain_name
from tasks.review.queue import reviews_of
from worker.web.board.budget import BudgetPanel
from worker.web.board.queue_view import View, WithView
from worker.web.board.rendering import claim_url, render
from worker.web.context import WithContext
from worker.web.sessions import Reviewer

router = APIRouter()

PAGE_SIZE = 50
_OTHER_STATES = {
    State.QUEUED: "Queued",
    State.RUNNING: "Running",
    State.WAITING: "Held up",
    State.FAILED: "Failed",
    State.WITHDRAWN: "Withdrawn",
}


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
    review: Review | None
    view: View
    cursor: str | None = None
    """None in a list that is not the queue's, such as a search."""

    @property
    def url(self) -> str:
        return claim_url(self.record.claim_id, queue=self.cursor and self.view.url(self.cursor))

    @property
    def items(self) -> list[ReviewItem]:
        """In the queue, those that are left to settle."""
        if self.review is None:
            return []
        in_queue = self.view.wanted.is_of_the_queue
        return [each.item for each in (self.review.unsettled if in_queue else self.review.items)]

    @property
    def concerns(self) -> list[Concern]:
        present = concerns_among(self.items)
        return [concern for concern in CONCERNS if concern in present]

    @property
    def total(self) -> Total:
        """Its part of the total beside the list."""
        return concerns_among(self.items).get(self.view.verdict, Total(1, 0, Decimal(0)))

    @property
    def once_mended(self) -> Decimal:
        lines = (x.about for x in self.items if self.view.verdict in (None, x.verdict))
        amounts = (x.at_issue_once_mended for x in lines if isinstance(x, LineResult))
        return sum(filter(None, amounts), Decimal(0))

    @property
    def kinds_of_finding(self) -> list[str]:
        return list(dict.fromkeys(phrases.title(x.check) for x in self.items if x.check))

    @property
    def marks(self) -> list[str]:
        marks = [each.mark for each in self.review.items] if self.review else []
        given = (mark for mark in Mark if mark in marks and mark is not Mark.OPEN)
        return [f"{marks.count(mark)} {mark.replace('-', ' ')}" for mark in given]


@router.get("/")
def queue(
    request: Request, context: WithContext, _: Reviewer, view: WithView, cursor: str = ""
) -> Response:
    store, worth = context.store, context.worth
    page = store.listings.page(view.wanted, cursor or None, PAGE_SIZE, worth)
    reviews, counts = reviews_of(store, page.records), store.claims.counts()
    still_open, waiting = (_totals(store, view, x) for x in (None, ReviewState.WAITING))
    totals = waiting if view.review is ReviewState.WAITING else still_open
    return render(
        request,
        "queue.html",
        view=view,
        in_queue=view.wanted.is_of_the_queue,
        workbook_url=replace(view, review=view.wanted.review).url(path="/workbook.xlsx"),
        tabs=_tabs(view, still_open, waiting, counts),
        clients=_choices(store.listings.clients(), view.client, plain_name),
        engagements=_choices(store.listings.engagements(), view.engagement, str.casefold),
        claimants=sorted({x.result.claimant or "" for x in reviews.values()} - {""}),
        concerns=CONCERNS,
        rows=[
            QueueRow(x, reviews.get(x.claim_id), view, page.cursors[x.claim_id])
            for x in page.records
        ],
        cursor=cursor,
        next_cursor=page.next_cursor,
        totals=totals.get(view.verdict, {}),
        worth=worth,
        waiting=_claims(waiting.get(None, {})),
        bars=_bars(view, totals),
        counts=counts,
        budget=BudgetPanel.today(context),
    )


def _totals(store: Store, view: View, review: ReviewState | None) -> Totals:
    return store.listings.totals(replace(view, state=None, review=review).wanted)


def _tabs(view: View, still_open: Totals, waiting: Totals, counts: dict[State, int]) -> list[Tab]:
    def tab(label: str, claims: int | None, shown: View) -> Tab:
        is_current = (shown.state, shown.review) == (view.state, view.review)
        return Tab(label, shown.url(), claims, is_current)

    queue = replace(view, state=None, review=None)
    others = replace(queue, verdict=None)
    # States are counted over all claims, so their counts would mislead beside a narrowed list.
    sizes = {} if others.narrowed_to else counts
    return [
        tab("Open", _claims(still_open.get(view.verdict, {})), queue),
        tab(
            "Waiting for a reply",
            _claims(waiting.get(view.verdict, {})),
            replace(queue, review=ReviewState.WAITING),
        ),
        tab("Closed today", None, replace(others, review=ReviewState.CLOSED)),
        tab("All finished", sizes.get(State.DONE), replace(others, state=State.DONE)),
        *(
            tab(label, sizes.get(state), replace(others, state=state))
            for state, label in _OTHER_STATES.items()
            if counts[state] or state is view.state
        ),
    ]


def _choices(listed: list[str], chosen: str | None, key: Callable[[str], str]) -> list[str]:
    """The chosen one stays on offer, in the spelling that the address has."""
    names = {key(name): name for name in (*listed, chosen) if name}
    return [names[each] for each in sorted(names)]


def _bars(view: View, totals: Totals) -> list[Bar]:
    """The chosen bar links back to the whole queue."""
    queue = view if view.wanted.is_of_the_queue else replace(view, state=None, review=None)
    bars = [
        Bar(
            concern,
            replace(queue, verdict=None if concern == view.verdict else concern).url(),
            _claims(totals[concern]),
            totals[concern],
        )
        for concern in CONCERNS
        if concern in totals
    ]
    return sorted(bars, key=lambda bar: -bar.claims)


def _claims(by_currency: dict[str, Total]) -> int:
    return sum(total.claims for total in by_currency.values())
