"""How far an engagement's month has got, from what was received to what was handed over."""

import calendar
import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from adapters.ledger import ClaimFilter, State, Store
from policy.audit.ceilings import CeilingUse
from policy.errors import UsageError
from policy.money import Amount
from policy.review.marks import ReviewState
from policy.rules.reference import ExchangeRates
from tasks.ceilings import ceilings_used
from tasks.handover.history import handed_over
from tasks.review.queue import find_reviews
from tasks.terms import UnknownTermsError

_NOT_CHECKED = (State.QUEUED, State.RUNNING, State.WAITING, State.FAILED)


@dataclass(slots=True)
class MonthPart:
    """Claims with an expense in the month, and those of their lines that are to be billed in it."""

    claims: int = 0
    lines: int = 0
    amounts: dict[str, Amount] = field(default_factory=dict)
    """By currency."""

    def add_claim(self, lines: Iterable[tuple[str, Decimal]]) -> None:
        self.claims += 1
        for code, amount in lines:
            self.lines += 1
            self.amounts[code] = self.amounts.get(code, Decimal(0)) + amount


@dataclass(frozen=True, slots=True)
class EngagementMonth:
    engagement_id: str
    client: str | None
    currency: str | None
    """That of its registered terms, and so of its ceilings."""
    first_day: dt.date
    last_day: dt.date
    months: list[dt.date]
    """The first day of each month that has expenses, the latest first."""
    received: MonthPart
    """The sum of the next three."""
    open: MonthPart
    waiting: MonthPart
    closed: MonthPart
    handed_over: MonthPart
    not_checked: int
    """Failed and unfinished claims. They have no dates, so they count in every month."""
    ceilings: list[CeilingUse]

    @property
    def parts(self) -> dict[str, MonthPart]:
        return {
            "Received": self.received,
            "Open": self.open,
            "Waiting for a reply": self.waiting,
            "Closed": self.closed,
            "Handed over": self.handed_over,
        }


def engagement_month(
    store: Store, engagement_id: str, month: str | None = None, rates: ExchangeRates | None = None
) -> EngagementMonth:
    """`month` is like 2026-03. Without one, it is that of the latest expense."""
    engagement_id = store.terms.as_registered(engagement_id)
    terms, months = store.terms.get(engagement_id), store.listings.months(engagement_id)
    unchecked = list(store.claims.find(ClaimFilter(_NOT_CHECKED, engagement=engagement_id)))
    if not (terms or months or unchecked):
        raise UnknownTermsError(f"engagement {engagement_id:.200} has no terms and no claims")
    today = dt.datetime.now(dt.UTC).date()
    first = _first_day(month) if month else max(months, default=today.replace(day=1))
    last = first.replace(day=calendar.monthrange(first.year, first.month)[1])

    client = terms.client if terms else None
    received, by_state = MonthPart(), {state: MonthPart() for state in ReviewState}
    wanted = ClaimFilter([State.DONE], engagement=engagement_id, spent_from=first, spent_to=last)
    for review in find_reviews(store, wanted):
        result = review.result
        client = client or result.client
        lines = [x for x in result.lines if first <= x.date <= last and not x.left_out]
        for part in (received, by_state[review.state]):
            part.add_claim((result.currency, line.amount) for line in lines)

    return EngagementMonth(
        engagement_id=engagement_id,
        client=client,
        currency=terms.currency if terms else None,
        first_day=first,
        last_day=last,
        months=months,
        received=received,
        open=by_state[ReviewState.OPEN],
        waiting=by_state[ReviewState.WAITING],
        closed=by_state[ReviewState.CLOSED],
        handed_over=_handed_over(store, engagement_id, first, last),
        not_checked=len(unchecked),
        ceilings=[
            use
            for use in ceilings_used(store, engagement_id, rates)
            if first.isoformat().startswith(use.period)
        ],
    )


def _first_day(month: str) -> dt.date:
    try:
        return dt.date.fromisoformat(f"{month.strip()}-01")
    except ValueError:
        raise UsageError("the month must be like 2026-03") from None


def _handed_over(store: Store, engagement_id: str, first: dt.date, last: dt.date) -> MonthPart:
    by_claim = defaultdict(list)
    for line in handed_over(store, engagement_id).lines:
        if first <= line.date <= last:
            by_claim[line.claim_id].append((line.currency, line.amount))
    part = MonthPart()
    for lines in by_claim.values():
        part.add_claim(lines)
    return part
