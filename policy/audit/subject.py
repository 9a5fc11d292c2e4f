"""What a check is given."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from policy.audit.history import Charge, History
from policy.claims.claim import Claim, Line
from policy.claims.receipt import Attachment
from policy.money import Currency
from policy.results.result import LineResult
from policy.rules.case import Case
from policy.rules.expense import Expense
from policy.rules.reference import Reference
from policy.terms.categories import lineage
from policy.terms.engagement import Engagement


@dataclass(frozen=True, slots=True)
class Sources:
    """What is known beyond the claim and its terms."""

    history: History
    reference: Reference = Reference()
    attachments: Sequence[Attachment] = ()
    """Read only if a check that is on needs them."""


@dataclass(frozen=True, slots=True)
class Spend:
    """A line as it was stated, in its own currency, and as it was checked."""

    line: Line
    checked: LineResult
    expense: Expense
    """What the rules looked at."""

    @property
    def number(self) -> int:
        return self.line.line

    @property
    def date(self) -> dt.date:
        return self.line.date

    @property
    def amount(self) -> Decimal:
        """In the currency of the terms."""
        return self.checked.amount

    @property
    def category(self) -> str | None:
        return self.checked.true_category

    @property
    def finest_category(self) -> str | None:
        return self.checked.finest_category or self.category

    def is_a(self, category: str) -> bool:
        """Whether it is of that category or of one below it."""
        return category in lineage(self.finest_category)

    @property
    def units(self) -> int:
        return self.checked.covered_units

    def converted(self, stated: Decimal) -> Decimal:
        """Another of the line's stated amounts, such as an item's, in the terms' currency."""
        conversion = self.checked.conversion
        return stated * conversion.rate if conversion else stated


@dataclass(frozen=True, slots=True)
class Subject:
    """A claim under audit."""

    case: Case
    spends: Sequence[Spend]
    sources: Sources

    @property
    def claim(self) -> Claim:
        return self.case.claim

    @property
    def terms(self) -> Engagement:
        return self.case.terms

    @property
    def money(self) -> Currency:
        """The currency of the terms, of a check's parameters and of a finding's amount."""
        return self.case.currency

    @property
    def history(self) -> History:
        return self.sources.history

    def currency_of(self, spend: Spend) -> Currency:
        """That of the amounts which the line states."""
        return self.case.currency_of(spend.line)

    def amount_of(self, charge: Charge) -> Decimal:
        """A charge to this engagement, in the currency of its terms. Raises `NoRateError`."""
        if charge.currency is None or charge.currency == self.money.code:
            return charge.amount
        return self.money.round(self.converted(charge.amount, charge.currency, charge.date))

    def converted(self, amount: Decimal, code: str, day: dt.date) -> Decimal:
        """Into the currency of the terms, unrounded. Raises `NoRateError`."""
        if code == self.money.code:
            return amount
        return amount * self.case.rates.rate(code, self.money.code, day).rate

    def costs(self, *categories: str) -> Iterator[Spend]:
        """The lines that are not refunds; with categories, only those read as one of them."""
        for spend in self.spends:
            if spend.amount > 0 and (not categories or any(map(spend.is_a, categories))):
                yield spend

    def business_costs(self, *categories: str) -> Iterator[Spend]:
        """The costs that the claimant has not marked as personal."""
        return (spend for spend in self.costs(*categories) if not spend.line.personal)
