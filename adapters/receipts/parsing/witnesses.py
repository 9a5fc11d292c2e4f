"""What a receipt's figures say of its total, each relation on its own, whatever the labels say."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, pairwise

from adapters.receipts.parsing.amounts import (
    figures_in,
    is_share,
    one_digit_apart,
    rates_in,
    without_noise,
)
from adapters.receipts.parsing.bill import PAYMENTS, SUMS, Bill
from adapters.receipts.parsing.entries import CHARGES, TOTALS, LabelledAmount
from adapters.receipts.parsing.labels import LabelKind
from adapters.receipts.parsing.rounding import follows_rounding, is_same_in_cash

RELATION = 2
"""The weight of a relation, or of a clear row that says "total". A mere repetition has 1."""

_NO_TOTALS = (LabelKind.CHANGE, LabelKind.TIP, LabelKind.PREPAID)
_MOST_CANDIDATES = 20


class Witnesses:
    def __init__(self, bill: Bill) -> None:
        self._bill = bill
        self._paid = {each for each in _amounts_paid(bill) if each > 0}
        self._taxed = {each for each in _amounts_taxed(bill) if each > 0}

    def candidates(self) -> list[LabelledAmount]:
        """For each amount that closes the bill or is called a total, its plainest row."""
        stated = (x for x in self._bill.entries if x.value and x.kind not in _NO_TOTALS)
        fitting = [x for x in stated if x.kind in TOTALS or self.closes(x)][-_MOST_CANDIDATES:]
        ranked = sorted(fitting, key=lambda x: (x.kind in TOTALS, x.kind in SUMS, -x.position))
        return list({each.size: each for each in ranked}.values())

    def closes(self, total: LabelledAmount) -> bool:
        """Whether the payment, the table of taxes or the rounding shows it to be the whole."""
        return _agrees(total, self._paid | self._taxed) or follows_rounding(self._bill, total)

    def is_paid(self, total: LabelledAmount) -> bool:
        return _agrees(total, self._paid)

    def is_taxed(self, total: LabelledAmount) -> bool:
        return _agrees(total, self._taxed)

    def is_miscopied(self, total: LabelledAmount) -> bool:
        """Whether the table of taxes comes to it but for one digit of its whole units."""
        return any(one_digit_apart(x, total.size) and abs(x - total.size) >= 1 for x in self._taxed)

    def relations(self, total: LabelledAmount) -> int:
        is_sum = any(_is_sum_of_rows(self._bill, each) for each in self._prints(total)[:3])
        return self.is_paid(total) + self.is_taxed(total) + is_sum

    def weight(self, total: LabelledAmount) -> int:
        stated = [x for x in self._prints(total) if x.kind not in (*PAYMENTS, *_NO_TOTALS)]
        is_named = any(x.kind in TOTALS and not x.in_doubt for x in stated)
        is_last = any(follows_rounding(self._bill, x) for x in stated)
        return RELATION * self.relations(total) + min(len(stated), 2) + is_named + is_last

    def _prints(self, total: LabelledAmount) -> list[LabelledAmount]:
        return [each for each in self._bill.entries if is_same_in_cash(each.size, total.size)]


def with_lost_total(bill: Bill) -> Bill:
    """Where OCR lost the total's figure: the cash less the change, if another relation agrees."""
    for cash, change in pairwise(bill.entries):
        value = cash.size - change.size
        is_payment = cash.kind in PAYMENTS and change.kind is LabelKind.CHANGE and value > 0
        if is_payment and cash.row.by_ocr and all(x.size != value for x in bill.entries):
            row = replace(cash.row, text=f"{cash.row.text}; {change.row.text}")
            lost = replace(cash, kind=LabelKind.SUM, value=value, row=row, in_doubt=True)
            whole = Bill([*bill.before(cash), lost, cash, *bill.after(cash)])
            is_stated = any(is_same_in_cash(x.size, value) for x in bill.of(*TOTALS))
            return whole if not is_stated and Witnesses(whole).relations(lost) > 1 else bill
    return bill


def _agrees(total: LabelledAmount, amounts: Iterable[Decimal]) -> bool:
    return any(is_same_in_cash(total.size, each) for each in amounts)


def _amounts_paid(bill: Bill) -> Iterator[Decimal]:
    """The change is printed under the cash, so the label of either will do."""
    for above, below in pairwise(bill.entries):
        is_change = below.kind is LabelKind.CHANGE and above.kind in (*PAYMENTS, LabelKind.OTHER)
        is_cash = above.kind is LabelKind.CASH and below.kind in (LabelKind.OTHER, LabelKind.DUE)
        if is_change or (is_cash and below.position == above.position + 1):
            yield above.size - below.size
    change = sum({each.size for each in bill.of(LabelKind.CHANGE)})
    payments = [each.size for each in bill.of(LabelKind.CASH, *CHARGES)]
    yield from (each - change for each in (*payments, sum(payments, Decimal(0))))


def _amounts_taxed(bill: Bill) -> Iterator[Decimal]:
    """A table of taxes has a net amount and its tax for each rate, and perhaps their sums."""
    by_rate = Decimal(0)
    for entry in {each.position: each for each in bill.entries}.values():
        found = figures_in(without_noise(entry.row.text), entry.decimals)
        pairs = pairwise(abs(each.value) for each in found if each.is_regular)
        gross = [net + tax for net, tax in pairs if _is_tax_on(entry, net, tax)][-1:]
        if entry.kind in SUMS:
            yield from gross
        else:
            by_rate += sum(gross)
    yield by_rate


def _is_tax_on(entry: LabelledAmount, net: Decimal, tax: Decimal) -> bool:
    if entry.in_tax_table:
        return tax < net / 3
    return entry.kind is LabelKind.TAX and any(
        is_share(tax, rate / 100, of=net) for rate in rates_in(entry.row.text)
    )


def _is_sum_of_rows(bill: Bill, entry: LabelledAmount) -> bool:
    """Whether a subtotal and what follows it come to it, or else the items above it."""
    before = bill.before(entry)
    sums = [x for x in before if x.kind in SUMS and not is_same_in_cash(x.size, entry.size)]
    items = [x.value for x in before if x.value and x.kind not in (*SUMS, *PAYMENTS)]
    runs = list(accumulate(reversed(items)))
    is_run = entry.size in runs[1:] and entry.size != runs[0]
    return is_run or any(bill.leads_to(each, entry) for each in sums[-3:])
