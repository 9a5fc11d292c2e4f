"""Which of an engagement's ceilings a line counts towards, and how much of each is used."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from policy.audit.history import Charge
from policy.audit.history.tally import NEVER, Tallies
from policy.money import currency
from policy.rules.reference import ExchangeRates, NoRateError, RateBook
from policy.terms.categories import lineage
from policy.terms.engagement import Engagement
from policy.terms.parameters import CeilingLimit

_LETTERS_OF_A_DATE = {"engagement": 0, "year": 4, "month": 7, "claim": 0}


class CeilingTotal(NamedTuple):
    position: int
    """Of the limit, among those of the terms."""
    period: str
    """Such as "2026" or "2026-03". Empty for the whole engagement."""
    of_uncounted: bool = False
    """If so, it is not money but the number of lines that might belong and could not be added."""

    @property
    def uncounted(self) -> "CeilingTotal":
        return self._replace(of_uncounted=True)


@dataclass(frozen=True, slots=True)
class CeilingUse:
    """One limit in one period, in the currency of the terms."""

    limit: CeilingLimit
    period: str
    allowed: Decimal | None
    """None for a share of fees that the terms do not state."""
    used: Decimal
    uncounted_lines: int

    @property
    def left(self) -> Decimal | None:
        """Negative once the limit is passed."""
        return None if self.allowed is None else self.allowed - self.used


@dataclass(frozen=True, slots=True)
class CeilingCounting:
    engagement: str
    terms: Engagement = field(compare=False)
    rates: ExchangeRates | None
    terms_sha256: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms_sha256", self.terms.sha256)

    @property
    def limits(self) -> tuple[CeilingLimit, ...]:
        return self.terms.ceilings.limits if self.terms.ceilings else ()

    def allowed(self, limit: CeilingLimit) -> Decimal | None:
        amount, fees = limit.amount, self.terms.fees
        if limit.share_of_fees is not None and fees is not None:
            amount = limit.share_of_fees * fees
        return None if amount is None else currency(self.terms.currency).round(amount)

    def totals_for(self, category: str | None, day: dt.date) -> Iterator[CeilingTotal]:
        for position, limit in enumerate(self.limits):
            if limit.category in (None, *lineage(category)):
                yield self._total(position, day)

    def amounts(self, charge: Charge) -> Iterator[tuple[CeilingTotal, Decimal]]:
        """What a line adds for later claims. A limit for each claim starts again from nothing."""
        return (each for each in self._amounts(charge) if self._is_carried(each[0].position))

    def _is_carried(self, position: int) -> bool:
        return self.limits[position].per != "claim"

    def _amounts(self, charge: Charge) -> Iterator[tuple[CeilingTotal, Decimal]]:
        category, amount = self.terms.finest_for(charge.category), self._converted(charge)
        for total in self.totals_for(category, charge.date):
            yield (total.uncounted, Decimal(1)) if amount is None else (total, amount)
        for position, limit in enumerate(self.limits):
            if limit.category and category in (None, *lineage(limit.category)[1:]):
                yield self._total(position, charge.date).uncounted, Decimal(1)

    def use(self, tallies: Tallies) -> list[CeilingUse]:
        """Each limit, for each period that has lines. One that has none is listed once."""
        with tallies.up_to(self, NEVER) as tally:
            sums = {x: each for x, each in tally.totals().items() if isinstance(x, CeilingTotal)}
        money, uses = currency(self.terms.currency), []
        for position, limit in enumerate(self.limits):
            if not self._is_carried(position):
                continue
            periods = {x.period for x, each in sums.items() if x.position == position and each}
            for period in sorted(periods) or [""]:
                total = CeilingTotal(position, period)
                used, uncounted = money.round(sums.get(total, 0)), int(sums.get(total.uncounted, 0))
                uses.append(CeilingUse(limit, period, self.allowed(limit), used, uncounted))
        return uses

    def _total(self, position: int, day: dt.date) -> CeilingTotal:
        letters = _LETTERS_OF_A_DATE[self.limits[position].per]
        return CeilingTotal(position, day.isoformat()[:letters])

    def _converted(self, charge: Charge) -> Decimal | None:
        """Not with the claim's own book, whose result would list the whole engagement's rates."""
        money = currency(self.terms.currency)
        if charge.currency is None or charge.currency == money.code:
            return charge.amount
        try:
            published = RateBook(self.rates).rate(charge.currency, money.code, charge.date)
        except NoRateError:
            return None
        return money.round(charge.amount * published.rate)
