"""Caps that an outside table gives: the GSA's, or one of the firm's own."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

from policy.rules.reference import NoRateError, RateBook, Reference
from policy.terms.categories import lineage
from policy.terms.when import Fact, Facts

GSA = "gsa"
_NOWHERE_LISTED = ("?", "KS")
"""Gives the GSA's standard rate, which is its lowest."""


@dataclass(frozen=True, slots=True)
class DailyRate:
    amount: Decimal
    """The least that it could be, if it turns on facts that are not known."""
    turns_on: tuple[Fact, ...] = ()


@dataclass(frozen=True, slots=True)
class OutsideTables:
    reference: Reference
    exchange_rates: RateBook
    currency: str
    """That of the terms, in which rates are given."""

    def rate(
        self, table: str, category: str, city: str | None, facts: Facts, day: dt.date
    ) -> DailyRate:
        """`city` is as the line spells it. Raises `NoRateError`."""
        if table == GSA:
            rate, code = self._gsa(category, city, facts, day), "USD"
        else:
            rate, code = self._own(table, facts, day)
        if code == self.currency:
            return rate
        exchange = self.exchange_rates.rate(code, self.currency, day)
        return DailyRate(rate.amount * exchange.rate, rate.turns_on)

    def _gsa(self, category: str, city: str | None, facts: Facts, day: dt.date) -> DailyRate:
        if self.reference.per_diem is None:
            raise NoRateError("no GSA rates are configured")
        if facts.get("country") not in (None, "US"):
            raise NoRateError("GSA rates are for the continental United States")
        if (kind := lineage(category)[-1]) not in ("hotel", "meals"):
            raise NoRateError("GSA rates are for lodging and meals")
        state = facts.get("state")
        place = (city.partition(",")[0], str(state)) if city and state else _NOWHERE_LISTED
        per_diem = self.reference.per_diem.rate(*place, day)
        missing: tuple[Fact, ...] = ("city",) if not city else () if state else ("state",)
        return DailyRate(per_diem.lodging if kind == "hotel" else per_diem.meals, missing)

    def _own(self, table: str, facts: Facts, day: dt.date) -> tuple[DailyRate, str]:
        if (chooser := (self.reference.tables or {}).get(table)) is None:
            raise NoRateError(f"no table of rates is named {table}")
        choices = chooser.choose(facts, [day])
        rows = [each.row for each in (choices.known, *choices.others) if each.row]
        if not rows:
            raise NoRateError(f"the table {table} has no rate for that place on {day}")
        turns_on = tuple(dict.fromkeys(fact for each in choices.others for fact in each.turns_on))
        if len({row.currency for row in rows}) > 1 or choices.known.row is None:
            return DailyRate(Decimal(0), turns_on), self.currency
        rates = {row.rate for row in rows}
        return DailyRate(min(rates), turns_on if len(rates) > 1 else ()), rows[
            0
        ].currency or self.currency
