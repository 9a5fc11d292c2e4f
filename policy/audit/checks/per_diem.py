"""Lodging and meals over the GSA's rate for the place and the date."""

import datetime as dt
from collections.abc import Iterator, Sequence
from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.claims.claim import Line
from policy.claims.details import Trip
from policy.rules.reference import NoRateError, PerDiem
from policy.terms.parameters import Parameters
from policy.terms.places import place_of
from policy.text import counted, line_numbers

_LODGING, _MEALS = "hotel", "meals"
_TRAVEL_DAY_SHARE = Decimal("0.75")


def per_diem(subject: Subject, _: Parameters) -> Outcomes:
    days: dict[dt.date, list[Spend]] = {}
    for spend in subject.spends:
        if spend.is_a(_MEALS) and not spend.line.personal:
            days.setdefault(spend.date, []).append(spend)
    for spend in subject.business_costs(_LODGING):
        try:
            yield from _lodging(subject, spend)
        except NoRateError as error:
            yield Gap(str(error), spend.number)
    for day, spends in days.items():
        yield from _meals(subject, day, spends)


def _lodging(subject: Subject, spend: Spend) -> Outcomes:
    """The GSA's lodging rates leave out tax."""
    nightly = {day: _rate(subject, spend, day) for day in _nights(spend, subject.claim.trip)}
    if not nightly:
        yield Gap("no night is covered", spend.number)
        return
    money, (first, rate) = subject.money, next(iter(nightly.items()))
    allowed = _from_dollars(subject, sum(each.lodging for each in nightly.values()), spend.date)
    charged = money.round(spend.amount - spend.converted(spend.line.tax or Decimal(0)))
    if charged > allowed:
        yield Found(
            lines=[spend.number],
            amount=charged - allowed,
            message=f"Line {spend.number} is {money.show(charged)}"
            f"{' before tax' if spend.line.tax else ''} for {counted(len(nightly), 'night')}, "
            f"taken to begin on {first}; {_named(rate)} allows {money.show(allowed)}."
            f"{_caveat(rate, spend)}",
            details=_details(_LODGING, first, rate, charged, allowed),
        )


def _nights(spend: Spend, trip: Trip | None) -> Iterator[dt.date]:
    """The line's date is the check-in, unless only a check-out keeps the stay within the trip."""
    first, count = spend.date.toordinal(), spend.units
    if trip and spend.date <= trip.end:
        overruns = first + count > trip.end.toordinal()
        if overruns and first - count >= trip.start.toordinal():
            first -= count
    return map(dt.date.fromordinal, range(first, first + count))


def _meals(subject: Subject, day: dt.date, spends: Sequence[Spend]) -> Outcomes:
    rated = []
    for spend in (each for each in spends if each.amount > 0):
        try:
            rated.append((_rate(subject, spend, day), spend))
        except NoRateError as error:
            yield Gap(str(error), spend.number)
    if not rated:
        return
    costs = [spend for _, spend in rated]
    if subject.claim.trip is None:
        why = "the claim has no trip dates, so a first or last day was allowed the full rate"
        yield from (Gap(why, spend.number) for spend in costs)
    # The claim does not say where a day in two places ended, so the higher rate stands.
    rate, dearest = max(rated, key=lambda pair: pair[0].meals)
    is_reduced = _is_travel_day(subject.claim.trip, day) and all(map(_is_of_one_day, costs))
    try:
        allowed = _from_dollars(subject, rate.meals * (_TRAVEL_DAY_SHARE if is_reduced else 1), day)
    except NoRateError as error:
        yield from (Gap(str(error), spend.number) for spend in costs)
        return

    counted_in = [*costs, *(spend for spend in spends if spend.amount < 0)]
    numbers, money = sorted(spend.number for spend in counted_in), subject.money
    share = sum(spend.amount / _person_days(spend) for spend in counted_in)
    if (total := money.round(share)) > allowed:
        is_shared = any(_person_days(spend) > 1 for spend in costs)
        yield Found(
            lines=numbers,
            amount=(share - allowed) * min(map(_person_days, costs)),
            message=f"Meals on {day} ({line_numbers(numbers)}) come to {money.show(total)}"
            f"{' a person-day' if is_shared else ''}; {_named(rate)} allows {money.show(allowed)}"
            f"{' on the first or last day of a trip' if is_reduced else ''}."
            f"{_caveat(rate, dearest)}",
            details=_details(_MEALS, day, rate, total, allowed),
        )


def _is_travel_day(trip: Trip | None, day: dt.date) -> bool:
    return trip is not None and day in (trip.start, trip.end)


def _is_of_one_day(spend: Spend) -> bool:
    """Three person-days may be three days, unless the line names or counts the people."""
    return spend.units <= max(len(spend.line.attendees) + 1, spend.line.attendee_count or 0)


def _person_days(spend: Spend) -> int:
    return spend.units or 1


def _rate(subject: Subject, spend: Spend, day: dt.date) -> PerDiem:
    if (published := subject.sources.reference.per_diem) is None:
        raise NoRateError("no GSA rates are configured")
    return published.rate(*_city_and_state(spend.line), day)


def _city_and_state(line: Line) -> tuple[str, str]:
    """With the country known, the gazetteer can tell the state. Perth, WA is not in Washington."""
    city, state = line.city, line.state
    if line.country:
        place = place_of(city, state, line.country)
        if place.country != "US":
            raise NoRateError("GSA rates are for the continental United States")
        city, state = city and city.partition(",")[0], place.state
    if not (city and state):
        raise NoRateError("a city and a state are needed")
    return city, state


def _from_dollars(subject: Subject, dollars: Decimal | int, day: dt.date) -> Decimal:
    return subject.money.round(subject.converted(Decimal(dollars), "USD", day))


def _named(rate: PerDiem) -> str:
    return f"the GSA rate for {rate.destination}" if rate.destination else "the GSA standard rate"


def _caveat(rate: PerDiem, spend: Spend) -> str:
    place = ", ".join(_city_and_state(spend.line))
    return "" if rate.destination else f" {place} is not listed, but may lie in a county that is."


def _details(
    category: str, day: dt.date, rate: PerDiem, total: Decimal, allowed: Decimal
) -> dict[str, str | dt.date | Decimal | None]:
    return {
        "category": category,
        "date": day,
        "destination": rate.destination,
        "total": total,
        "allowed": allowed,
    }
