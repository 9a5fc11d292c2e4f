"""Charges at one merchant, each within a limit, that pass it together."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.history import History, HistoryLine
from policy.audit.subject import Subject
from policy.dates import days_from
from policy.rules.reference import NoRateError
from policy.terms.parameters import SplitLimit
from policy.text import counted

_LOOK_BACK_DAYS = 90
_MOST_REPEATS_NAMED = 10


@dataclass(frozen=True, slots=True)
class _Group:
    lines: frozenset[HistoryLine]
    total: Decimal

    @property
    def first_day(self) -> dt.date:
        return min(each.charge.date for each in self.lines)

    @property
    def claimants(self) -> set[str | None]:
        return {each.charge.claimant for each in self.lines}


class _Till:
    """The lines at one merchant, in this claim and in earlier ones. A day is looked up once."""

    def __init__(self, own: Sequence[HistoryLine], history: History, days: int) -> None:
        self.own = own
        self._history = history
        self._days = days
        self._own_on: dict[dt.date, list[HistoryLine]] = {}
        for each in own:
            self._own_on.setdefault(each.charge.date, []).append(each)
        self._earlier_on: dict[dt.date, list[HistoryLine]] = {}

    def windows(self, starts: Iterable[dt.date]) -> Iterator[list[HistoryLine]]:
        """The lines in each span of days."""
        spans = [days_from(start, 0, self._days - 1) for start in starts]
        new = set().union(*spans) - self._earlier_on.keys()
        keys = {day: self.own[0].charge.merchant_on(day) for day in new}
        earlier = self._history.earlier(key for each in keys.values() for key in each)
        for day, of_the_day in keys.items():
            self._earlier_on[day] = sorted({x for key in of_the_day for x in earlier[key]})
        for span in spans:
            yield [x for day in span for x in (*self._earlier_on[day], *self._own_on.get(day, ()))]


def split_purchase(subject: Subject, rule: SplitLimit) -> Outcomes:
    by_merchant: dict[str, list[HistoryLine]] = {}
    for spend in subject.costs():
        own = subject.history.own[spend.number]
        if own.charge.merchant is None:
            yield Gap("there is no merchant to compare", spend.number)
        elif spend.amount <= rule.limit and not spend.line.personal:
            by_merchant.setdefault(own.charge.merchant, []).append(own)
    for lines in by_merchant.values():
        till = _Till(lines, subject.history, rule.days)
        try:
            for group in _largest(_groups_at(till, subject, rule), rule.days):
                yield _found(group, _repeats(group, till, subject, rule), subject, rule)
        except NoRateError as error:
            yield from (Gap(str(error), each.line) for each in lines)


def _groups_at(till: _Till, subject: Subject, rule: SplitLimit) -> Iterator[_Group]:
    """Only those that this claim completes, so that the later submission is the one named."""
    starts = {day for x in till.own for day in days_from(x.charge.date, 1 - rule.days, 0)}
    for window in till.windows(sorted(starts)):
        newest = max(x.turn for x in window if x.claim_id == subject.claim.claim_id)
        if group := _over_limit((x for x in window if x.turn <= newest), subject, rule):
            yield group


def _over_limit(lines: Iterable[HistoryLine], subject: Subject, rule: SplitLimit) -> _Group | None:
    amounts = {x: subject.amount_of(x.charge) for x in lines if not x.charge.personal}
    within = {x: amount for x, amount in amounts.items() if 0 < amount <= rule.limit}
    total = sum(within.values(), Decimal(0))
    return _Group(frozenset(within), total) if total > rule.limit else None


def _largest(groups: Iterable[_Group], days: int) -> list[_Group]:
    """A part of a group is not a group of its own. In order of date, only neighbours overlap."""
    distinct = list(dict.fromkeys(groups))
    return [
        group
        for at, group in enumerate(distinct)
        if not any(group.lines < other.lines for other in distinct[max(at - days, 0) : at + days])
    ]


def _repeats(group: _Group, till: _Till, subject: Subject, rule: SplitLimit) -> list[_Group]:
    """Earlier occasions on which the same claimants passed the limit here."""
    if None in (claimants := group.claimants):
        return []
    starts = days_from(group.first_day, -_LOOK_BACK_DAYS, -rule.days)
    theirs = (
        _over_limit((x for x in window if x.charge.claimant in claimants), subject, rule)
        for window in filter(None, till.windows(starts))
    )
    return _largest((each for each in theirs if each and each.claimants == claimants), rule.days)


def _found(group: _Group, repeats: Sequence[_Group], subject: Subject, rule: SplitLimit) -> Found:
    money, claim = subject.money, subject.claim
    own = sorted(x.line for x in group.lines if x.claim_id == claim.claim_id)
    merchant = next(line.merchant for line in claim.lines if line.line == own[0])
    latest = repeats[-_MOST_REPEATS_NAMED:]
    involved = (filed for each in (group, *latest) for filed in sorted(each.lines))
    who = "claimant" if len(group.claimants) == 1 else f"{len(group.claimants)} claimants"
    again = f" The same {who} passed it here on {counted(len(repeats), 'earlier occasion')}."
    return Found(
        lines=own,
        amount=group.total,
        message=f"{len(group.lines)} charges at {merchant} from {group.first_day} are each within "
        f"{money.show(rule.limit)}, and add up to {money.show(group.total)}."
        + (again if repeats else ""),
        details={
            "merchant": merchant,
            "limit": money.round(rule.limit),
            "claimants": len(group.claimants),
            "repeats": [
                {
                    "date": each.first_day,
                    "total": money.round(each.total),
                    "claims": sorted({filed.claim_id for filed in each.lines}),
                }
                for each in latest
            ],
        },
        related=[x for x in dict.fromkeys(involved) if x.claim_id != claim.claim_id],
    )
