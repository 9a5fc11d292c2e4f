"""One cardholder's transactions, indexed by date and by amount."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from policy.rules.reference import CardTransaction, Period


class Card:
    def __init__(self, listed: Sequence[CardTransaction] = ()) -> None:
        self._listed = listed
        self._rows = sorted(range(len(listed)), key=lambda row: listed[row].date)
        self._by_date = [listed[row] for row in self._rows]
        self._dates = [each.date for each in self._by_date]
        self._days = sorted(set(self._dates))
        self._rows_of: dict[Decimal, list[int]] = defaultdict(list)
        for row, each in enumerate(listed):
            self._rows_of[each.amount].append(row)
        self.currencies = frozenset(each.currency for each in listed)

    def listed(self, period: Period, amounts: Iterable[Decimal] | None) -> list[CardTransaction]:
        if amounts is None:
            rows = self._rows[_within(self._dates, period)]
        else:
            rows = [row for amount in amounts for row in self._rows_of.get(amount, ())]
        return [self._listed[row] for row in sorted(rows) if self._listed[row].date in period]

    def by_date(self, period: Period) -> list[CardTransaction]:
        return self._by_date[_within(self._dates, period)]

    def days(self, period: Period) -> list[dt.date]:
        return self._days[_within(self._days, period)]


def _within(dates: Sequence[dt.date], period: Period) -> slice:
    return slice(bisect_left(dates, period.first), bisect_right(dates, period.last))
