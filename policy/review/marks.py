"""What people have said of a result's items, and how far that leaves the claim from closed."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from policy.claims.state import State
from policy.money import Amount
from policy.results.result import Result
from policy.results.verdicts import Verdict
from policy.review.items import ItemKind, ReviewItem, items_of


class Mark(StrEnum):
    UPHELD = "upheld"
    SET_ASIDE = "set-aside"
    ASKED = "asked"
    OPEN = "open"

    @property
    def settles(self) -> bool:
        return self in (Mark.UPHELD, Mark.SET_ASIDE)

    @property
    def in_words(self) -> str:
        return self.replace("-", " ")


class ReviewState(StrEnum):
    OPEN = "open"
    WAITING = "waiting"
    CLOSED = "closed"


class Marking(BaseModel):
    """One person's mark on one item, with the item as it then stood."""

    model_config = ConfigDict(frozen=True)

    item: str
    kind: ItemKind
    line: int | None
    finding: str | None
    verdict: Verdict | None
    amount_at_issue: Amount
    currency: str
    revision: int
    mark: Mark
    reason: str | None
    by: str
    at: dt.datetime

    @property
    def item_name(self) -> str:
        return f"line {self.line}" if self.finding is None else f"the finding {self.finding}"

    @property
    def in_words(self) -> str:
        said = f"{self.mark.in_words} by {self.by} on {self.at:%Y-%m-%d}"
        return f"{said} ({self.reason})" if self.reason else said


class Withdrawal(BaseModel):
    """A claim was taken out of every total and check or, with `undone`, put back."""

    model_config = ConfigDict(frozen=True)

    undone: bool = False
    was: State
    reason: str | None
    by: str
    at: dt.datetime


@dataclass(frozen=True, slots=True)
class MarkedItem:
    item: ReviewItem
    marking: Marking | None
    """The latest, which may be an undoing."""
    stamp: str
    """Names the item as it now stands: it changes with the item, and with every mark on it."""

    @property
    def mark(self) -> Mark:
        return self.marking.mark if self.marking else Mark.OPEN


@dataclass(frozen=True, slots=True)
class Review:
    result: Result
    items: Sequence[MarkedItem]
    lapsed: Sequence[Marking]
    """Marks on items that have since changed or gone. They count for nothing."""

    @classmethod
    def of(cls, result: Result, markings: Iterable[Marking] = ()) -> "Review":
        """`markings` are all of the claim's, oldest first."""
        log = list(markings)
        latest, times = {x.item: x for x in log}, Counter(x.item for x in log)
        items = [
            MarkedItem(item, latest.pop(item.id, None), f"{item.id}.{times[item.id]}")
            for item in items_of(result)
        ]
        return cls(result, items, [x for x in latest.values() if x.mark is not Mark.OPEN])

    @property
    def unsettled(self) -> list[MarkedItem]:
        """Those that are open or asked."""
        return [each for each in self.items if not each.mark.settles]

    @property
    def state(self) -> ReviewState:
        left = {each.mark for each in self.unsettled}
        if Mark.OPEN in left:
            return ReviewState.OPEN
        return ReviewState.WAITING if left else ReviewState.CLOSED

    def of_line(self, number: int) -> MarkedItem | None:
        return next((each for each in self.items if each.item.line == number), None)
