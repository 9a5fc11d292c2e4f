"""Charges at one merchant, each within a limit, that pass it together."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from pydantic import Field

from policy.audit.check import Found, Gap, Outcomes
from policy.audit.subject import Subject
from policy.dates import days_from
from policy.history import Filed
from policy.money import NonNegative
from policy.reference import NoRateError
from policy.terms import Parameters
from policy.wording import counted

_LOOK_BACK_DAYS = 90


class SplitLimit(Parameters):
    limit: NonNegative
    days: int = Field(default=2, ge=1, le=7, description="How many days a group may span.")


@dataclass(frozen=True, slots=True)
class _Group:
    lines: frozenset[Filed]
    total: Decimal

    @property
    def first_day(self) -> dt.date:
        return min(each.charge.date for each in self.lines)

    @property
    def claimants(self) -> set[str | None]:
        return {each.charge.claimant for each in self.lines}


def split_purchase(subject: Subject, rule: SplitLimit) -> Outcomes:
    by_merchant: dict[str, list[Filed]] = {}
    for spend in subject.costs():
        own = subject.history.own[spend.number]
        if own.charge.merchant is None:
            yield Gap("there is no merchant to compare", spend.number)
        elif spend.amount <= rule.limit and not spend.line.personal:
            by_merchant.setdefault(own.charge.merchant, []).append(own)
    for lines in by_merchant.values():
        try:
            for group in _largest(_groups_with(lines, subject, rule)):
                yield _found(group, subject, rule)
        except NoRateError as error:
            yield from (Gap(str(error), each.line) for each in lines)


def _groups_with(own: Sequence[Filed], subject: Subject, rule: SplitLimit) -> Iterator[_Group]:
    """Only those that this claim completes, so that the later submission is the one named."""
    starts = {day for x in own for day in days_from(x.charge.date, 1 - rule.days, 0)}
    candidates = set(own)
    for window in _windows(own[0], sorted(starts), subject, rule):
        newest = max(each.turn for each in candidates.intersection(window))
        if group := _over_limit((x for x in window if x.turn <= newest), subject, rule):
            yield group


def _windows(
    like: Filed, starts: Sequence[dt.date], subject: Subject, rule: SplitLimit
) -> Iterator[list[Filed]]:
    """The lines at the same merchant in each span of days."""
    spans = [
        [like.charge.merchant_on(day) for day in days_from(start, 0, rule.days - 1)]
        for start in starts
    ]
    filed = subject.history.with_own(key for span in spans for key in span)
    return ([each for key in span for each in filed[key]] for span in spans)


def _over_limit(lines: Iterable[Filed], subject: Subject, rule: SplitLimit) -> _Group | None:
    amounts = {x: subject.amount_of(x.charge) for x in lines if not x.charge.personal}
    within = {x: amount for x, amount in amounts.items() if 0 < amount <= rule.limit}
    total = sum(within.values(), Decimal(0))
    return _Group(frozenset(within), total) if total > rule.limit else None


def _largest(groups: Iterable[_Group]) -> list[_Group]:
    """Spans of days overlap, and a part of a group is not a group of its own."""
    distinct = list(dict.fromkeys(groups))
    return [x for x in distinct if not any(x.lines < other.lines for other in distinct)]


def _repeats(group: _Group, subject: Subject, rule: SplitLimit) -> list[_Group]:
    """Earlier occasions on which the same claimants passed the limit here."""
    starts = days_from(group.first_day, -_LOOK_BACK_DAYS, -rule.days)
    theirs = (
        _over_limit((x for x in window if x.charge.claimant in group.claimants), subject, rule)
        for window in _windows(min(group.lines), starts, subject, rule)
    )
    return _largest(each for each in theirs if each and each.claimants == group.claimants)


def _found(group: _Group, subject: Subject, rule: SplitLimit) -> Found:
    money, claim = subject.money, subject.claim
    own = sorted(x.line for x in group.lines if x.claim_id == claim.claim_id)
    merchant = next(line.merchant for line in claim.lines if line.line == own[0])
    repeats = [] if None in group.claimants else _repeats(group, subject, rule)
    involved = (filed for each in (group, *repeats) for filed in sorted(each.lines))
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
                for each in repeats
            ],
        },
        related=[x for x in dict.fromkeys(involved) if x.claim_id != claim.claim_id],
    )
