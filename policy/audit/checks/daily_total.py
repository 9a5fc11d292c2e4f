"""Several lines of one claimant, category and day that pass a daily cap together."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal

from policy.audit.daily_caps import DAILY_UNITS, DayCap, has_daily_caps, scheduled_cap
from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.history import HistoryLine
from policy.audit.subject import Spend, Subject
from policy.rules.reference import NoRateError
from policy.terms.categories import lineage
from policy.terms.parameters import DailyCaps

_SHARED_UNITS = (*DAILY_UNITS, "night")


def daily_total(subject: Subject, rule: DailyCaps) -> Outcomes:
    terms = subject.terms
    yield from (Gap(f"{name} is not a category") for name in rule.caps if not terms.knows(name))
    if not (rule.caps or has_daily_caps(terms)):
        yield Gap("no category has a cap for a day")
    days: dict[tuple[dt.date, str], list[Spend]] = {}
    for spend in subject.spends:
        for category in () if spend.line.personal else lineage(spend.finest_category):
            days.setdefault((spend.date, category), []).append(spend)
    for (day, category), spends in days.items():
        try:
            if cap := _cap(rule, category, spends):
                yield from _over_cap(subject, day, category, cap, spends)
        except NoRateError as error:
            yield from (Gap(str(error), spend.number) for spend in spends)


def _cap(rule: DailyCaps, category: str, spends: Sequence[Spend]) -> DayCap | None:
    """The claim does not say where a day in two places ended, so the higher cap stands."""
    if category in rule.caps:
        return DayCap(rule.caps[category])
    caps = [cap for spend in spends if (cap := scheduled_cap(spend.expense, category))]
    return max(caps, key=lambda cap: cap.amount) if len(caps) == len(spends) else None


def _over_cap(
    subject: Subject, day: dt.date, category: str, cap: DayCap, spends: Sequence[Spend]
) -> Outcomes:
    if subject.claim.claimant is None:
        yield Gap("it names no claimant, so other claims were not counted")
    earlier = _earlier(subject, category, spends)
    charges = [
        *((_compared(spend, cap), spend.units) for spend in spends),
        *((subject.amount_of(each.charge), each.charge.units) for each in earlier),
    ]
    # Of a line for several days, nights or people, one share falls on this claimant's day.
    known = filter(None, map(subject.terms.categories.get, lineage(category)))
    is_shared = any(each.unit in _SHARED_UNITS for each in known)
    shares = [amount / units if is_shared and units else amount for amount, units in charges]
    money, count = subject.money, sum(share > 0 for share in shares)
    total, allowed = money.round(sum(shares)), money.round(cap.amount)
    if count > 1 and total > cap.amount and any(spend.amount > 0 for spend in spends):
        yield Found(
            lines=[spend.number for spend in spends],
            amount=total - cap.amount,
            message=f"{count} lines of {category} on {day} come to {money.show(total)} "
            f"for the day; the cap is {money.show(cap.amount)}.",
            details={"category": category, "date": day, "total": total, "cap": allowed},
            related=earlier,
            basis=cap.basis,
        )


def _compared(spend: Spend, cap: DayCap) -> Decimal:
    return spend.amount - (spend.expense.line.tax or 0) if cap.excludes_tax else spend.amount


def _earlier(subject: Subject, category: str, spends: Sequence[Spend]) -> list[HistoryLine]:
    """Another client's lunch does not count against this client's cap."""
    newest = max(subject.history.own[spend.number] for spend in spends)
    return [
        each
        for each in subject.history.of_claimant(newest.charge.claimant, [newest.charge.date])
        if each < newest
        and not each.charge.personal
        and category in lineage(subject.terms.finest_for(each.charge.category))
    ]
