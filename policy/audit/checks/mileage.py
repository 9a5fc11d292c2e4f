"""More miles than the route allows, or more money than the miles earn."""

from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.money import Currency
from policy.terms.categories import STANDARD
from policy.terms.parameters import DatedRate, MileageRules
from policy.terms.share import percent
from policy.text import normalise

_NOT_DRIVING = STANDARD.keys() - {"ground-transport"}


def mileage(subject: Subject, rule: MileageRules) -> Outcomes:
    for spend in filter(_is_mileage, subject.costs()):
        if (miles := _miles(spend)) is None:
            yield Gap("the miles driven are not stated", spend.number)
            continue
        yield from _over_route(spend, miles, rule.tolerance)
        if rule.rates or not _has_a_rate(spend):
            yield from _over_rate(spend, miles, rule.rate_on(spend.date), subject.money)


def _is_mileage(spend: Spend) -> bool:
    line = spend.line
    if line.personal or any(map(spend.is_a, _NOT_DRIVING)):
        return False
    has_distance = line.miles is not None or line.route_miles is not None
    return has_distance or _has_a_rate(spend) or "mileage" in normalise(line.category)


def _has_a_rate(spend: Spend) -> bool:
    """Whether the schedule pays it by the distance."""
    row = spend.expense.row
    return row is not None and row.measure in ("mile", "km")


def _miles(spend: Spend) -> Decimal | None:
    if spend.line.miles is None and spend.checked.unit == "mile":
        return spend.checked.quantity
    return spend.line.miles


def _over_route(spend: Spend, miles: Decimal, tolerance: Decimal) -> Outcomes:
    if (route := spend.line.route_miles) is None:
        yield Gap("there is no route distance to compare the miles with", spend.number)
    elif miles > (allowed := (route * (1 + tolerance)).normalize()):
        yield Found(
            lines=[spend.number],
            amount=spend.amount * (miles - allowed) / miles,
            message=f"Line {spend.number} is for {miles:f} miles; the route is {route:f}, "
            f"or {allowed:f} with the tolerance of {percent(tolerance)}.",
            details={"miles": miles, "route_miles": route, "allowed_miles": allowed},
        )


def _over_rate(spend: Spend, miles: Decimal, dated: DatedRate | None, money: Currency) -> Outcomes:
    if dated is None:
        yield Gap("no mileage rate is in force on the date of the expense", spend.number)
        return
    # A product beyond the line's amount may have too many digits to round.
    earned = money.round(min(miles * dated.rate, spend.amount))
    if spend.amount > earned:
        yield Found(
            lines=[spend.number],
            amount=spend.amount - earned,
            message=f"Line {spend.number} is {money.show(spend.amount)}; {miles:f} miles at "
            f"{money.code} {dated.rate:f} a mile come to {money.show(earned)}.",
            details={
                "miles": miles,
                "rate": dated.rate,
                "rate_from": dated.start,
                "allowed_amount": earned,
            },
        )
