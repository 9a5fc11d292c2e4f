"""The line that takes an engagement's expenses past a limit, and each later one."""

from collections import defaultdict
from decimal import Decimal

from policy.audit.ceilings import CeilingCounting, CeilingTotal
from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.history.charges import engagement_of
from policy.audit.subject import Spend, Subject
from policy.money import Currency
from policy.terms.parameters import CeilingLimit, Ceilings
from policy.terms.share import percent
from policy.text import counted


def ceiling(subject: Subject, rule: Ceilings) -> Outcomes:
    rates = subject.sources.reference.exchange_rates
    counting = CeilingCounting(engagement_of(subject.claim), subject.terms, rates)
    spends = {spend.number: spend for spend in subject.spends}
    entries = [
        (spend, total, own.turn)
        for own in subject.history.own_billed()
        for spend in [spends[own.line]]
        for total in counting.totals_for(spend.finest_category, spend.date)
    ]
    earlier = {}
    if counting.engagement:
        wanted = ((each, turn) for _, total, turn in entries for each in (total, total.uncounted))
        earlier = subject.history.totals_before(counting, wanted)
    else:
        yield Gap("it names no engagement, matter or client, so other claims were not counted")
    so_far = defaultdict[CeilingTotal, Decimal](Decimal)
    for spend, total, turn in entries:
        limit = rule.limits[total.position]
        so_far[total] += spend.amount
        reached = earlier.get((total, turn), 0) + so_far[total]
        if uncounted := int(earlier.get((total.uncounted, turn), 0)):
            why = f"the total of {_named(limit, total)} lacks {counted(uncounted, 'earlier line')}"
            yield Gap(f"{why} with no exchange rate or no fine enough code", spend.number)
        if (allowed := counting.allowed(limit)) is None:
            yield Gap("a limit is a share of the fees, and the terms state no fees", spend.number)
        elif spend.amount > 0 and reached > allowed and not _has_consent(spend, limit):
            yield _found(spend, limit, total, reached, allowed, subject.money)


def _has_consent(spend: Spend, limit: CeilingLimit) -> bool:
    return limit.unless_approved and spend.line.approval is not None


def _named(limit: CeilingLimit, total: CeilingTotal) -> str:
    scope = f"in {total.period}" if total.period else f"for the {limit.per}"
    return f"{limit.category or 'expenses'} {scope}"


def _found(
    spend: Spend,
    limit: CeilingLimit,
    total: CeilingTotal,
    reached: Decimal,
    allowed: Decimal,
    money: Currency,
) -> Found:
    share = "" if limit.share_of_fees is None else f", {percent(limit.share_of_fees)} of the fees"
    return Found(
        lines=[spend.number],
        amount=min(spend.amount, reached - allowed),
        message=f"Line {spend.number} brings {_named(limit, total)} to {money.show(reached)}; "
        f"the ceiling is {money.show(allowed)}{share}.",
        details={
            "limit": allowed,
            "per": limit.per,
            "period": total.period or None,
            "category": limit.category,
            "total": money.round(reached),
        },
        basis=limit.basis,
    )
