"""Why a sum that does not come out may be the reader's fault, and not the receipt's."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from adapters.receipts.parsing.amounts import figures_in, is_share, rates_in, tidied
from adapters.receipts.parsing.bill import Bill
from adapters.receipts.parsing.entries import CHARGES, LabelledAmount
from adapters.receipts.parsing.labels import LabelKind, has_words, kind_of
from adapters.receipts.rows import PrintedRow

_USUAL_TIPS = tuple(map(Decimal, ("0.125", "0.15", "0.18", "0.2")))


def may_be_misread(
    bill: Bill, subtotal: LabelledAmount, total: LabelledAmount, rows: Sequence[PrintedRow]
) -> bool:
    return (
        not _is_legible(bill, subtotal, total, rows)
        or _is_printed_elsewhere(bill, subtotal, total, rows)
        or _has_other_base(bill, subtotal, total)
        or _is_a_stated_rate(bill, subtotal, total, rows)
        or (total.row.by_ocr and _may_lack_a_row(bill, subtotal, total))
    )


def _is_legible(
    bill: Bill, subtotal: LabelledAmount, total: LabelledAmount, rows: Sequence[PrintedRow]
) -> bool:
    entries = [subtotal, *bill.between(subtotal, total), total]
    if any(each.in_doubt for each in entries):
        return False
    unread = set(range(subtotal.position, total.position)) - {each.position for each in entries}
    return not any(_may_hide_an_amount(rows[each]) for each in unread)


def _may_hide_an_amount(row: PrintedRow) -> bool:
    kind = kind_of(row.text)
    if any(map(str.isdigit, row.text)):
        return True
    # "Payment" alone heads the means of payment.
    return kind not in CHARGES and (
        kind is not LabelKind.OTHER or (row.by_ocr and has_words(row.text))
    )


def _is_printed_elsewhere(
    bill: Bill, subtotal: LabelledAmount, total: LabelledAmount, rows: Sequence[PrintedRow]
) -> bool:
    """Whether what the sum lacks stands anywhere, under any label: a saving, a deposit, a tax."""
    ends = (subtotal.position, total.position)
    texts = (tidied(row.text) for position, row in enumerate(rows) if position not in ends)
    printed = {abs(x.value) for text in texts for x in figures_in(text, total.decimals)}
    printed |= {abs(each) for each in _group_sums(bill.before(subtotal))}
    printed |= {abs(each) for each in _group_sums(bill.after(total))}
    return any(abs(each) in printed for each in bill.shortfalls(subtotal, total))


def _group_sums(entries: Sequence[LabelledAmount]) -> Iterator[Decimal]:
    zero = Decimal(0)
    yield from accumulate(each.value for each in entries)
    yield sum((each.value for each in entries if each.value < 0), zero)
    yield sum((each.value for each in entries if each.kind is not LabelKind.OTHER), zero)
    yield from (sum((x.value for x in entries if x.kind is kind), zero) for kind in LabelKind)


def _has_other_base(bill: Bill, subtotal: LabelledAmount, total: LabelledAmount) -> bool:
    """Whether the sum comes out from the items: "Taxable" may be only some of them."""
    above = [each.value for each in bill.before(subtotal) if each.size != total.size]
    bases = {*above, *accumulate(reversed(above))}
    return any(subtotal.size + each in bases for each in bill.shortfalls(subtotal, total))


def _is_a_stated_rate(
    bill: Bill, subtotal: LabelledAmount, total: LabelledAmount, rows: Sequence[PrintedRow]
) -> bool:
    """As with "A service charge of 10% is added", and no amount."""
    counted = {each.position for each in bill.between(subtotal, total)}
    rates = {x for at, row in enumerate(rows) if at not in counted for x in rates_in(row.text)}
    return any(
        is_share(abs(shortfall), rate / 100, of=base)
        for shortfall in bill.shortfalls(subtotal, total)
        for base in (subtotal.size, total.size - shortfall)
        for rate in rates
    )


def _may_lack_a_row(bill: Bill, subtotal: LabelledAmount, total: LabelledAmount) -> bool:
    """OCR can lose a whole row: the only tax, a reduction, a tip, or a part of what was taxed."""
    steps = bill.between(subtotal, total)
    taxes = [each for each in steps if each.kind is LabelKind.TAX]
    if not taxes or total.size < subtotal.size + sum(each.size for each in taxes):
        return True
    shortfall = min(bill.shortfalls(subtotal, total), key=abs)
    if any(is_share(shortfall, each, of=subtotal.size) for each in _USUAL_TIPS):
        return True
    bases = list(accumulate((each.value for each in steps), initial=subtotal.size))
    return not all(
        any(is_share(tax.size, rate / 100, of=base) for base in bases)
        for tax in taxes
        for rate in rates_in(tax.row.text)
    )
