"""The tab and the filters in force. Every page that works through the queue reads the same."""

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from adapters.exports import phrases
from adapters.ledger import ClaimFilter, State
from policy.errors import UsageError
from policy.review.concerns import CONCERNS, Concern
from policy.review.marks import ReviewState
from worker.web.board import labels
from worker.web.board.rendering import link

_Choice = TypeVar("_Choice", bound=str)


@dataclass(frozen=True, slots=True)
class View:
    """With neither a state nor a review, it is of the open claims."""

    state: State | None = None
    review: ReviewState | None = None
    client: str | None = None
    engagement: str | None = None
    claimant: str | None = None
    verdict: Concern | None = None
    spent_from: dt.date | None = None
    spent_to: dt.date | None = None

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "View":
        state = _one_of(list(State), query, "state")
        review = None if state else _one_of(list(ReviewState), query, "review")
        verdict = _one_of(CONCERNS, query, "verdict")
        client, engagement, claimant = (
            query.get(name, "").strip() or None for name in ("client", "engagement", "claimant")
        )
        return cls(
            state,
            None if review is ReviewState.OPEN else review,
            client,
            engagement,
            claimant,
            # Only unsettled items are filed by verdict.
            None if state or review is ReviewState.CLOSED else verdict,
            _date(query, "spent_from"),
            _date(query, "spent_to"),
        )

    @property
    def wanted(self) -> ClaimFilter:
        today = dt.datetime.now(dt.UTC).date()
        return ClaimFilter(
            states=[self.state] if self.state else (),
            review=None if self.state else self.review or ReviewState.OPEN,
            closed_since=today if self.review is ReviewState.CLOSED else None,
            concern=self.verdict,
            client=self.client,
            engagement=self.engagement,
            claimant=self.claimant,
            spent_from=self.spent_from,
            spent_to=self.spent_to,
        )

    @property
    def narrowed_to(self) -> list[str]:
        """Each filter, in words."""
        told = (
            *(self.client, self.engagement, self.claimant),
            self.verdict and labels.verdict(self.verdict),
            self.spent_from and f"from {phrases.date(self.spent_from)}",
            self.spent_to and f"to {phrases.date(self.spent_to)}",
        )
        return [each for each in told if each]

    def url(self, cursor: str | None = None, path: str = "/") -> str:
        return link(path, **asdict(self), cursor=cursor)


def _one_of(choices: Collection[_Choice], query: Mapping[str, str], name: str) -> _Choice | None:
    chosen = query.get(name)
    if chosen and chosen not in choices:
        raise UsageError(f"the {name} must be one of {', '.join(choices)}")
    return next((choice for choice in choices if choice == chosen), None)


def _date(query: Mapping[str, str], name: str) -> dt.date | None:
    try:
        return dt.date.fromisoformat(query[name].strip()) if query.get(name) else None
    except ValueError:
        raise UsageError(f"the date in {name} must be like 2026-03-31") from None


def _view_in(request: Request) -> View:
    return View.of(request.query_params)


WithView = Annotated[View, Depends(_view_in)]
