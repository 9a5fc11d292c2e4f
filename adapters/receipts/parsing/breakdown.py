"""The rows that lead up to a total."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from adapters.receipts.parsing.bill import PAYMENTS, Bill
from adapters.receipts.parsing.entries import TOTALS, Entry
from adapters.receipts.parsing.labels import Kind, kind_of
from adapters.receipts.rows import Row


@dataclass(frozen=True, slots=True)
class Breakdown:
    subtotal: Entry | None = None
    tax: Entry | None = None
    tip: Entry | None = None
    tax_rows: tuple[Decimal, ...] = ()
    other_rows: tuple[Decimal, ...] = ()
    is_doubtful: bool = False


def break_down(bill: Bill, total: Entry, rows: Sequence[Row]) -> Breakdown:
    """The subtotal is left out where a misread or missed row could make the sum look wrong."""
    subtotals = [each for each in bill.before(total) if each.kind is Kind.SUBTOTAL and each.value]
    fitting = [each for each in subtotals if bill.leads_to(each, total)]
    if not subtotals:
        return Breakdown(tax=_sum(_taxes(bill.entries)), tip=_sum(bill.of(Kind.TIP)))
    subtotal = (fitting or subtotals)[-1]
    steps = [each for each in bill.between(subtotal, total) if each.kind not in TOTALS]
    taxes = _taxes(steps) or _taxes(bill.after(total))
    tips = [each for each in steps if each.kind is Kind.TIP]
    others = [each for each in steps if each.kind not in (Kind.TAX, Kind.TIP)]
    if not fitting:
        others += _listed_above(bill, subtotal, total)
    is_trusted = bool(fitting) or (len(subtotals) == 1 and _is_legible(bill, subtotal, total, rows))
    return Breakdown(
        subtotal=subtotal if is_trusted else None,
        tax=_sum(taxes, is_confirmed=bool(fitting)),
        tip=_sum(tips, is_confirmed=bool(fitting)),
        tax_rows=tuple(each.value for each in taxes),
        other_rows=tuple(-x.size if x.kind in PAYMENTS else x.value for x in others if x.value),
        is_doubtful=not is_trusted,
    )


def _listed_above(bill: Bill, subtotal: Entry, total: Entry) -> list[Entry]:
    """A discount or a fee that is printed above the subtotal, if the sum needs it."""
    above = (x for x in bill.before(subtotal) if x.kind in (Kind.DISCOUNT, Kind.FEE))
    moved = (Bill([subtotal, each, *bill.after(subtotal)]) for each in above)
    return [each.entries[1] for each in moved if each.leads_to(subtotal, total)][:1]


def _taxes(entries: Sequence[Entry]) -> list[Entry]:
    """The rows of tax, or only their own total where that is printed too."""
    taxes = [each for each in entries if each.kind is Kind.TAX]
    whole = sum(each.value for each in taxes)
    totals = [x for x in taxes if x.value * 2 == whole and (len(taxes) > 2 or _says_total(x))]
    return totals[-1:] or taxes


def _says_total(entry: Entry) -> bool:
    return "total" in entry.row.text.casefold()


def _sum(entries: Sequence[Entry], *, is_confirmed: bool = False) -> Entry | None:
    if not entries or (any(each.in_doubt for each in entries) and not is_confirmed):
        return None
    row = replace(entries[0].row, text="; ".join(dict.fromkeys(x.row.text for x in entries)))
    return replace(entries[0], value=sum((each.value for each in entries), Decimal(0)), row=row)


def _is_legible(bill: Bill, subtotal: Entry, total: Entry, rows: Sequence[Row]) -> bool:
    entries = [subtotal, *bill.between(subtotal, total), total]
    if any(each.in_doubt for each in entries):
        return False
    unread = set(range(subtotal.position, total.position)) - {each.position for each in entries}
    return not any(
        kind_of(rows[each].text) is not Kind.OTHER or any(map(str.isdigit, rows[each].text))
        for each in unread
    )
