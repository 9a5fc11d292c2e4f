"""Charges at one merchant, each within a limit, that pass it together."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.history import HistoryLine
from policy.audit.subject import Subject
from policy.claims.claim import Claim
from policy.dates import days_from
from policy.rules.reference import NoRateError
from policy.terms.parameters import SplitLimit
from policy.text import counted

_LOOK_BACK_DAYS = 90
_MOST_REPEATS_NAMED = 10
_MOST_LINES_NAMED = 5
"""Of each occasion."""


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


def split_purchase(subject: Subject, rule: SplitLimit) -> Outcomes:
    by_merchant: dict[str, list[HistoryLine]] = {}
    for spend in subject.costs():
        own = subject.history.own[spend.number]
        if own.charge.merchant is None:
            yield Gap("there is no merchant to compare", spend.number)
        elif spend.amount <= rule.limit and not spend.line.personal:
            by_merchant.setdefault(own.charge.merchant, []).append(own)
    visits = {
        (merchant, day)
        for merchant, lines in by_merchant.items()
        for each in lines
        for day in days_from(each.charge.date, 1 - rule.days, rule.days - 1)
    }
    earlier: dict[str | None, list[HistoryLine]] = {}
    for filed in subject.history.at_merchants(visits):
        earlier.setdefault(filed.charge.merchant, []).append(filed)
    for merchant, lines in by_merchant.items():
        groups = _groups_of(lines, earlier.get(merchant, []), subject, rule)
        try:
            for group in _largest(groups, rule.days):
                yield _found(group, _repeats(group, lines, subject, rule), subject, rule)
        except NoRateError as error:
            yield from (Gap(str(error), each.line) for each in lines)


def _groups_of(
    own: Sequence[HistoryLine], earlier: Sequence[HistoryLine], subject: Subject, rule: SplitLimit
) -> Iterator[_Group]:
    """Only those that this claim completes, so that the later submission is the one named."""
    for window in _windows([*earlier, *own], _starts_around(own, rule.days), rule.days):
        newest = max(x.turn for x in window if x.claim_id == subject.claim.claim_id)
        if group := _over_limit((x for x in window if x.turn <= newest), subject, rule):
            yield group


def _starts_around(lines: Iterable[HistoryLine], days: int) -> set[dt.date]:
    """The first day of each span that holds one of them."""
    return {start for x in lines for start in days_from(x.charge.date, 1 - days, 0)}


def _windows(
    lines: Iterable[HistoryLine], starts: Iterable[dt.date], days: int
) -> Iterator[list[HistoryLine]]:
    """The lines in each span of days, in order of date."""
    by_day: dict[dt.date, list[HistoryLine]] = {}
    for each in lines:
        by_day.setdefault(each.charge.date, []).append(each)
    for start in sorted(starts):
        yield [each for day in days_from(start, 0, days - 1) for each in by_day.get(day, ())]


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


def _repeats(
    group: _Group, own: Sequence[HistoryLine], subject: Subject, rule: SplitLimit
) -> list[_Group]:
    """Earlier occasions on which the same claimants passed the limit here.

    It takes all of them, so each is looked up only on the days that those before have left.
    """
    if None in (claimants := group.claimants):
        return []
    merchant, sender = own[0].charge.merchant, own[0].charge.claimant
    days = days_from(group.first_day, -_LOOK_BACK_DAYS, -1)
    starts, lines = set(days[: len(days) + 1 - rule.days]), list[HistoryLine]()
    for claimant in sorted(claimants, key=lambda each: (each != sender, each)):
        found = subject.history.of_claimant(claimant, days)
        theirs = [x for x in found if x.charge.merchant == merchant]
        theirs += own if claimant == sender else ()
        if not (starts := starts & _starts_around(theirs, rule.days)):
            return []
        lines += theirs
        days = sorted({day for start in starts for day in days_from(start, 0, rule.days - 1)})
    groups = (_over_limit(each, subject, rule) for each in _windows(lines, starts, rule.days))
    return _largest((each for each in groups if each and each.claimants == claimants), rule.days)


def _named(group: _Group, claim: Claim) -> list[HistoryLine]:
    return sorted(x for x in group.lines if x.claim_id != claim.claim_id)[:_MOST_LINES_NAMED]


def _found(group: _Group, repeats: Sequence[_Group], subject: Subject, rule: SplitLimit) -> Found:
    money, claim = subject.money, subject.claim
    own = sorted(x.line for x in group.lines if x.claim_id == claim.claim_id)
    merchant = next(line.merchant for line in claim.lines if line.line == own[0])
    latest = repeats[-_MOST_REPEATS_NAMED:]
    others = {x for each in (group, *latest) for x in each.lines if x.claim_id != claim.claim_id}
    related = list(dict.fromkeys(x for each in (group, *latest) for x in _named(each, claim)))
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
            **({"more_related": len(others) - len(related)} if len(others) > len(related) else {}),
        },
        related=related,
    )
