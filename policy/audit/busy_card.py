"""Pairing on a card that many claims share, one amount at a time and only as far as is asked.

Where the card and all lines are in one currency, only equal amounts and ids pair. What becomes of
one amount then does not depend on any other.
"""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from policy.audit.card_pairs import CardEntry, Pairs, earlier_entry, pair_up
from policy.audit.subject import Subject
from policy.dates import days_from
from policy.rules.reference import CardStatements, CardTransaction, Period


class BusyCard:
    def __init__(
        self, subject: Subject, statements: CardStatements, holder: str, nearby: Period, days: int
    ) -> None:
        self._code = subject.money.code
        self._statements = statements
        self._holder = holder
        self._nearby = nearby
        self._days = days
        self._earlier = subject.history.on_busy_days(self._days_of_interest())

    def _days_of_interest(self) -> set[dt.date]:
        charged = self._statements.days(self._holder, self._nearby)
        return {day for each in charged for day in days_from(each, -self._days, self._days)}

    def is_in_one_currency(self, own: Sequence[CardEntry]) -> bool:
        charged = self._statements.currencies(self._holder)
        others = [x for x in self._earlier.currencies() if not charged <= {None, x or self._code}]
        is_own_stated = all(charged <= x.amounts.keys() for x in own if x.may_be_card)
        return is_own_stated and not self._earlier.having(others)

    def pair(
        self, own: Sequence[CardEntry], period: Period
    ) -> tuple[Pairs, Iterator[CardTransaction]]:
        """What became of the claim's lines, and the period's unpaired charges, latest first."""
        ids = [entry.transaction_id for entry in own if entry.transaction_id]
        amounts = {amount for entry in own for amount in entry.amounts.values()}
        amounts.update(each.amount for each in map(self._statements.with_id, ids) if each)
        pairs = self._pair(own, amounts, ids)
        return pairs, self._unpaired(period, amounts, pairs.transactions_left)

    def _unpaired(
        self, period: Period, paired: set[Decimal], left: Sequence[CardTransaction]
    ) -> Iterator[CardTransaction]:
        unpaired = set(map(id, left))  # Two fares on one day may be equal.
        for each in reversed(self._statements.by_date(self._holder, period)):
            if each.amount > 0 and each.amount not in paired:
                paired.add(each.amount)
                unpaired.update(map(id, self._pair([], [each.amount], []).transactions_left))
            if each.amount > 0 and id(each) in unpaired:
                yield each

    def _pair(
        self, own: Sequence[CardEntry], amounts: Collection[Decimal], ids: Sequence[str]
    ) -> Pairs:
        listed = self._statements.of(self._holder, self._nearby, amounts)
        found = self._earlier.having([*amounts, *ids, *(each.id for each in listed if each.id)])
        entries = [*own, *(earlier_entry(each.charge, self._code) for each in found)]
        return pair_up(entries, listed, self._statements.with_id, self._days)
