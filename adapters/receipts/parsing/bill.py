"""A receipt's amounts in the order printed, and how they bear one another out."""

from collections.abc import Sequence
from decimal import Decimal

from adapters.receipts.parsing.entries import CHARGES, TOTALS, Entry
from adapters.receipts.parsing.labels import Kind
from policy.receipt import either_way, possible_sums

PAYMENTS = (*CHARGES, Kind.CASH, Kind.PREPAID)


class Bill:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries

    def of(self, *kinds: Kind) -> list[Entry]:
        return [each for each in self.entries if each.kind in kinds and each.value]

    def between(self, first: Entry, last: Entry) -> Sequence[Entry]:
        return self.entries[self.entries.index(first) + 1 : self.entries.index(last)]

    def before(self, last: Entry) -> Sequence[Entry]:
        return self.entries[: self.entries.index(last)]

    def after(self, first: Entry) -> Sequence[Entry]:
        return self.entries[self.entries.index(first) + 1 :]

    def leads_to(self, first: Entry, last: Entry) -> bool:
        """Whether the rows between two sums account for their difference."""
        steps = (_effects(each) for each in self.between(first, last))
        return last.size - first.size in possible_sums(steps)

    def is_paid(self, total: Entry) -> bool:
        change = sum(each.size for each in self.of(Kind.CHANGE))
        payments = [each.size for each in self.of(*PAYMENTS) if each is not total]
        return total.size in payments or total.size + change in (*payments, sum(payments))

    def adds_up(self, total: Entry) -> bool:
        before = self.before(total)
        if total.size == sum(each.value for each in before):
            return True
        sums = [each for each in before if each.kind in (Kind.SUBTOTAL, Kind.SUM, *TOTALS)]
        return any(self.leads_to(each, total) for each in sums[-3:])

    def is_confirmed(self, total: Entry) -> bool:
        repeats = [each for each in self.of(*TOTALS, Kind.SUM) if each.size == total.size]
        return any(x is not total for x in repeats) or self.is_paid(total) or self.adds_up(total)


def _effects(entry: Entry) -> Sequence[Decimal]:
    """A tax never lowers a bill, but may be in its prices already."""
    return (entry.size, Decimal(0)) if entry.kind is Kind.TAX else either_way(entry.value)
