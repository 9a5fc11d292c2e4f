"""Published rates and card statements, as the checks see them."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Protocol

from policy.results.result import ExchangeRate
from policy.terms.choosing import Chooser
from policy.terms.when import When


class NoRateError(LookupError):
    """The message says which rate is missing. None is ever guessed."""


class ExchangeRates(Protocol):
    def rate(self, from_currency: str, to_currency: str, day: dt.date) -> ExchangeRate:
        """Raises `NoRateError`."""

    def latest_worth(self) -> Mapping[str, Decimal]:
        """Of one unit of each currency, on a common scale. For ranking, never for a sum."""


@dataclass(frozen=True, slots=True)
class PerDiem:
    """One day's allowances, in US dollars."""

    destination: str | None
    """None for the standard rate."""
    lodging: Decimal
    meals: Decimal


class PerDiemRates(Protocol):
    def rate(self, city: str, state: str, day: dt.date) -> PerDiem:
        """Raises `NoRateError`."""


@dataclass(frozen=True, slots=True)
class TableRate:
    """A row of one of the firm's own tables of rates."""

    when: When
    rate: Decimal
    currency: str | None = None
    """None if it is in the currency of the terms that name the table."""


@dataclass(frozen=True, slots=True)
class CardTransaction:
    id: str | None
    cardholder: str
    date: dt.date
    merchant: str
    amount: Decimal
    """Negative for a credit."""
    currency: str | None
    """None if the statement names none."""
    source: str = field(compare=False)
    """The statement and the row."""


@dataclass(frozen=True, slots=True, order=True)
class Period:
    first: dt.date
    last: dt.date

    def __contains__(self, day: dt.date) -> bool:
        return self.first <= day <= self.last


class CardStatements(Protocol):
    def of(
        self, cardholder: str, period: Period, amounts: Iterable[Decimal] | None = None
    ) -> Sequence[CardTransaction]:
        """In the statements' order. With amounts, only the transactions of those."""

    def by_date(self, cardholder: str, period: Period) -> Sequence[CardTransaction]: ...

    def days(self, cardholder: str, period: Period) -> Sequence[dt.date]:
        """Those with a transaction."""

    def currencies(self, cardholder: str) -> Set[str | None]: ...

    def with_id(self, transaction_id: str) -> CardTransaction | None: ...

    def periods(self, cardholder: str | None) -> Sequence[Period]:
        """When a purchase of theirs would be on a statement."""


@dataclass(frozen=True, slots=True)
class Reference:
    """Each is None if the user has supplied none."""

    exchange_rates: ExchangeRates | None = None
    per_diem: PerDiemRates | None = None
    statements: CardStatements | None = None
    tables: Mapping[str, Chooser[TableRate]] | None = None
    """By the name that a cap calls each."""


class RateBook:
    """The exchange rates of one claim. A rate that it has once been checked at is kept."""

    def __init__(self, published: ExchangeRates | None, kept: Iterable[ExchangeRate] = ()) -> None:
        self._published = published
        self._kept = {(each.from_currency, each.to_currency, each.date): each for each in kept}
        self._used: dict[tuple[str, str, dt.date], ExchangeRate] = {}

    def rate(self, from_currency: str, to_currency: str, day: dt.date) -> ExchangeRate:
        """Raises `NoRateError`."""
        wanted = (from_currency, to_currency, day)
        if wanted not in self._used:
            self._used[wanted] = self._kept.get(wanted) or self._look_up(*wanted)
        return self._used[wanted]

    @property
    def can_look_up(self) -> bool:
        return self._published is not None

    @property
    def used(self) -> tuple[ExchangeRate, ...]:
        return tuple(self._used[wanted] for wanted in sorted(self._used))

    def _look_up(self, from_currency: str, to_currency: str, day: dt.date) -> ExchangeRate:
        if self._published is None:
            raise NoRateError("no ECB rates are configured")
        return self._published.rate(from_currency, to_currency, day)
