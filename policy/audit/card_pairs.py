"""Which card transaction belongs to which line. Each belongs to one, unless lines name its id."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from policy.audit.history import Charge
from policy.audit.subject import Spend
from policy.rules.reference import CardTransaction


@dataclass(frozen=True, slots=True, eq=False)
class CardEntry:
    """A line, as far as a statement can confirm it."""

    date: dt.date
    amounts: Mapping[str | None, Decimal]
    """By currency. A statement that names none is held to the amount under None."""
    transaction_id: str | None
    spend: Spend | None
    """None for a line of an earlier claim."""
    may_be_card: bool

    @property
    def is_a_charge(self) -> bool:
        return any(amount > 0 for amount in self.amounts.values())


def earlier_entry(charge: Charge, usual_currency: str) -> CardEntry:
    """The history does not keep who paid, so any earlier line may account for a transaction."""
    amounts = {None: charge.amount, charge.currency or usual_currency: charge.amount}
    return CardEntry(charge.date, amounts, charge.card_transaction, None, may_be_card=True)


class Pairs(NamedTuple):
    by_id: list[tuple[CardTransaction, list[CardEntry]]]
    by_date_alone: list[CardEntry]
    """Their transactions are in a currency that they state no amount in."""
    entries_left: list[CardEntry]
    transactions_left: list[CardTransaction]


def pair_up(
    entries: Sequence[CardEntry],
    listed: Sequence[CardTransaction],
    with_id: Callable[[str], CardTransaction | None],
    days: int,
) -> Pairs:
    by_id: dict[CardTransaction, list[CardEntry]] = {}
    unnamed = []
    for entry in entries:
        if entry.transaction_id and (named := with_id(entry.transaction_id)):
            by_id.setdefault(named, []).append(entry)
        else:
            unnamed.append(entry)
    pool = _Pool(unnamed, [each for each in listed if each not in by_id], days)
    pool.pair_equal_amounts(lambda entry: entry.may_be_card)
    pool.pair_equal_amounts(lambda entry: not entry.may_be_card)
    by_date_alone = pool.pair_other_currencies()
    transactions = sorted(pool.transactions.values(), key=lambda each: each.date)
    return Pairs(list(by_id.items()), by_date_alone, list(pool.entries.values()), transactions)


class _Pool:
    """What is still unpaired, by position, because two fares on one day may be equal."""

    def __init__(
        self, entries: Sequence[CardEntry], transactions: Sequence[CardTransaction], days: int
    ) -> None:
        self.entries = dict(enumerate(entries))
        self.transactions = dict(enumerate(transactions))
        self._days = days

    def pair_equal_amounts(self, is_wanted: Callable[[CardEntry], bool]) -> None:
        if not (self.entries and self.transactions):
            return
        stating = defaultdict(list)
        for position, entry in self.entries.items():
            for money in entry.amounts.items() if is_wanted(entry) else ():
                stating[money].append(position)
        charging = defaultdict(list)
        for position, each in self.transactions.items():
            charging[each.currency, each.amount].append(position)
        for money, charges in charging.items():
            self._pair((x, y) for x in stating[money] if x in self.entries for y in charges)

    def pair_other_currencies(self) -> list[CardEntry]:
        return self._pair(
            (x, y)
            for x, entry in self.entries.items()
            if entry.may_be_card
            for y, each in self.transactions.items()
            if each.currency not in entry.amounts and (each.amount > 0) == entry.is_a_charge
        )

    def _pair(self, candidates: Iterable[tuple[int, int]]) -> list[CardEntry]:
        """The nearest dates go together, unless taking them in order of date pairs more."""
        near = [pair for pair in candidates if self._days_apart(pair) <= self._days]
        if not near:
            return []
        nearest = _one_to_one(sorted(near, key=self._days_apart))
        in_order = _one_to_one(sorted(near, key=self._dates))
        pairs = max(nearest, in_order, key=len)
        for position in pairs.values():
            del self.transactions[position]
        return [self.entries.pop(position) for position in pairs]

    def _dates(self, pair: tuple[int, int]) -> tuple[dt.date, dt.date]:
        return self.entries[pair[0]].date, self.transactions[pair[1]].date

    def _days_apart(self, pair: tuple[int, int]) -> int:
        spent, charged = self._dates(pair)
        return abs((charged - spent).days)


def _one_to_one(candidates: Iterable[tuple[int, int]]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    taken = set()
    for entry, transaction in candidates:
        if entry not in pairs and transaction not in taken:
            pairs[entry] = transaction
            taken.add(transaction)
    return pairs
