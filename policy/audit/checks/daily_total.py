"""Several lines of one claimant, category and day that pass a daily cap together."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.history import HistoryLine
from policy.audit.subject import Spend, Subject
from policy.rules.reference import NoRateError
from policy.terms.engagement import Engagement
from policy.terms.parameters import DailyCaps

_DAILY_UNITS = ("day", "person-day")


def daily_total(subject: Subject, rule: DailyCaps) -> Outcomes:
    terms = subject.terms
    yield from (Gap(f"{name} is not a category") for name in rule.caps if not terms.knows(name))
    caps = _scheduled(terms) | rule.caps
    if not caps:
        yield Gap("no category has a cap for a day")
    days: dict[tuple[dt.date, str], list[Spend]] = {}
    for spend in subject.spends:
        if spend.category and spend.category in caps and not spend.line.personal:
            days.setdefault((spend.date, spend.category), []).append(spend)
    if days and subject.claim.claimant is None:
        yield Gap("it names no claimant, so other claims were not counted")
    for (day, category), spends in days.items():
        try:
            yield from _over_cap(subject, day, category, caps[category], spends)
        except NoRateError as error:
            yield from (Gap(str(error), spend.number) for spend in spends)


def _scheduled(terms: Engagement) -> dict[str, Decimal]:
    daily = (row for row in terms.schedule if terms.categories[row.category].unit in _DAILY_UNITS)
    return {row.category: row.cap for row in daily if isinstance(row.cap, Decimal)}


def _over_cap(
    subject: Subject, day: dt.date, category: str, cap: Decimal, spends: Sequence[Spend]
) -> Outcomes:
    earlier = _earlier(subject, category, spends)
    charges = [
        *((spend.amount, spend.units) for spend in spends),
        *((subject.amount_of(each.charge), each.charge.units) for each in earlier),
    ]
    # Of a line for several days, nights or people, one share falls on this claimant's day.
    known = subject.terms.categories.get(category)
    is_shared = known is not None and known.unit in (*_DAILY_UNITS, "night")
    shares = [amount / units if is_shared and units else amount for amount, units in charges]
    money, count = subject.money, sum(share > 0 for share in shares)
    total = money.round(sum(shares))
    if count > 1 and total > cap and any(spend.amount > 0 for spend in spends):
        yield Found(
            lines=[spend.number for spend in spends],
            amount=total - cap,
            message=f"{count} lines of {category} on {day} come to {money.show(total)} "
            f"for the day; the cap is {money.show(cap)}.",
            details={"category": category, "date": day, "total": total, "cap": money.round(cap)},
            related=earlier,
        )


def _earlier(subject: Subject, category: str, spends: Sequence[Spend]) -> list[HistoryLine]:
    """Another client's lunch does not count against this client's cap."""
    newest = max(subject.history.own[spend.number] for spend in spends)
    key = newest.charge.claimant_on(newest.charge.date)
    return [
        each
        for each in subject.history.earlier([key])[key]
        if each < newest
        and each.charge.engagement == newest.charge.engagement
        and not each.charge.personal
        and subject.terms.category_for(each.charge.category) == category
    ]
