"""Lines that pass a limit only together: split purchases, daily totals and ceilings."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from evals.month.claims import CENT, DAY, MonthClaim, MonthLine, cents
from evals.month.firm import DISTANCES, Distance, Firm
from evals.month.key import Key
from evals.month.terms import FAX_CEILING

_PRINT = "courier-print"


def split_purchase(firm: Firm, key: Key) -> None:
    for where, claims in _groups(firm, other_claimants=True):
        days = [firm.random.randint(0, 1) for _ in claims]
        key.plant(f"a cent over, {where}", *_purchase(firm, claims, CENT, days))
    for where, claims in _groups(firm, other_claimants=True):
        key.near_miss(f"exactly the limit, {where}", *_purchase(firm, claims, Decimal(0)))
    for distance in DISTANCES:
        over = firm.amount(20, 150)
        lines = _purchase(firm, _pair(firm, distance), over, (1, 0))
        key.plant(f"the earlier day is claimed later, {distance}", *lines)
        lines = _purchase(firm, _pair(firm, distance), over, (0, 2))
        key.near_miss(f"two days apart, {distance}", *lines)
        lines = _purchase(firm, _pair(firm, distance, same_terms=False), Decimal(600))
        key.near_miss(f"other engagement, {distance}", *lines)
        first, second = _purchase(firm, _pair(firm, distance), over)
        second.merchant = f"New {first.merchant}"
        key.near_miss(f"look-alike merchant, {distance}", first, second)
        key.near_miss(f"withdrawn, {distance}", _after_withdrawal(firm, distance, _PRINT))
    for kind, excess in (("one is exactly the limit", 0), ("one is over the limit alone", CENT)):
        first, second = _purchase(firm, _pair(firm, "adjacent"), Decimal(0))
        first.amount = cents(first.claim.terms.split_limit + excess)
        (key.near_miss if excess else key.plant)(kind, first, second)
    lines = _purchase(firm, [firm.claim()] * 3, firm.amount(1, 50), (0, 1, 2))
    key.near_miss("over only in three days", *lines)


def daily_total(firm: Firm, key: Key) -> None:
    for where, claims in _groups(firm, other_claimants=False):
        key.plant(f"a cent over, {where}", *_meals(firm, claims, CENT))
    for where, claims in _groups(firm, other_claimants=False):
        key.near_miss(f"exactly the cap, {where}", *_meals(firm, claims, Decimal(0)))
    for distance in DISTANCES:
        over = firm.amount(5, 20)
        first, second = _pair(firm, distance, same_claimant=True)
        lines = _meals(firm, [first, second, second], over)
        key.plant(f"two lines in the later claim, {distance}", *lines)
        key.near_miss(f"other claimant, {distance}", *_meals(firm, _pair(firm, distance), over))
        claims = _pair(firm, distance, same_claimant=True, same_terms=False)
        key.near_miss(f"other engagement, {distance}", *_meals(firm, claims, Decimal(35)))
        lines = _meals(firm, _pair(firm, distance, same_claimant=True), over, (0, 1))
        key.near_miss(f"the next day, {distance}", *lines)
        key.near_miss(f"withdrawn, {distance}", _after_withdrawal(firm, distance, "meals"))
    for kind, excess in (("a cent over", CENT), ("exactly the cap", Decimal(0))):
        own, shared = _meals(firm, [firm.claim()] * 2, excess)
        shared.amount, shared.merchant = 3 * shared.amount, firm.rare_merchant("meals")
        shared.details |= {"units": 3, "attendees": firm.guests(3)}
        (key.plant if excess else key.near_miss)(f"{kind} with a share of a meal", own, shared)


def _pair(firm: Firm, distance: Distance, **relation: bool) -> list[MonthClaim]:
    first = firm.claim()
    return [first, firm.later_claim(first, distance, **relation)]


def _groups(firm: Firm, *, other_claimants: bool) -> Iterator[tuple[str, list[MonthClaim]]]:
    """The claim of each line of a group, in each way that a group can be spread."""
    yield "two lines of one claim", [firm.claim()] * 2
    yield "three lines of one claim", [firm.claim()] * 3
    for distance in DISTANCES:
        yield f"same claimant, {distance}", _pair(firm, distance, same_claimant=True)
        if other_claimants:
            yield f"other claimant, {distance}", _pair(firm, distance)
        alone = not other_claimants
        first, second = _pair(firm, distance, same_claimant=alone)
        third = firm.later_claim(second, "adjacent", same_claimant=alone)
        yield f"three claims, {distance}", [first, second, third]


def _shares(firm: Firm, total: Decimal, count: int) -> list[Decimal]:
    """Nearly equal, but no two the same, for those would be duplicates."""
    step = firm.amount(1, 3)
    shares = [cents(total / count) - n * step for n in range(1, count)]
    return [*shares, total - sum(shares)]


def _purchase(
    firm: Firm, claims: Sequence[MonthClaim], over: Decimal, days: Sequence[int] = (0, 0, 0)
) -> list[MonthLine]:
    merchant = firm.rare_merchant(_PRINT)
    shares = _shares(firm, claims[0].terms.split_limit + over, len(claims))
    return [
        firm.spend(claim, _PRINT, share, claim.start + n * DAY, merchant=merchant)
        for claim, share, n in zip(claims, shares, days, strict=False)
    ]


def _meals(
    firm: Firm, claims: Sequence[MonthClaim], over: Decimal, days: Sequence[int] = (0, 0, 0)
) -> list[MonthLine]:
    """They name no place, which leaves the per diem out of it."""
    shares = _shares(firm, claims[0].terms.meals_cap + over, len(claims))
    return [
        firm.spend(claim, "meals", share, claim.middle + n * DAY, attendees=[claim.claimant])
        for claim, share, n in zip(claims, shares, days, strict=False)
    ]


def _after_withdrawal(firm: Firm, distance: Distance, category: str) -> MonthLine:
    """The second line of a group whose first was taken back just before."""
    first = firm.claim()
    first.resent = firm.after(first.sent, distance)
    claims = [first, firm.later_claim(first, "adjacent", same_claimant=True)]
    withdrawn, remaining = (_purchase if category == _PRINT else _meals)(firm, claims, Decimal(9))
    withdrawn.only_in = "first"
    return remaining


def ceiling(firm: Firm, key: Key) -> None:
    """Each case is sent in one piece and ends in refunds, so the next finds the month unspent."""
    for where in ("in one claim", "in two claims"):
        for kind, excess in (("a cent over", CENT), ("at the limit", Decimal(0))):
            first = firm.claim()
            last = first if where == "in one claim" else firm.later_claim(first, "adjacent")
            opening = _fax(firm, first, firm.amount(160, 250))
            passing = _fax(firm, last, FAX_CEILING - opening.amount + excess)
            key.either(f"{kind}, {where}", passing, amount=excess)
            _fax(firm, last, -(FAX_CEILING + excess))


def _fax(firm: Firm, claim: MonthClaim, amount: Decimal) -> MonthLine:
    line = firm.spend(claim, _PRINT, amount, description="Fax")
    line.category = "fax"
    return line
