"""The total of a receipt that has no label for it, found by where it stands in the bill."""

from adapters.receipts.parsing.bill import Bill
from adapters.receipts.parsing.entries import LabelledAmount
from adapters.receipts.parsing.labels import LabelKind, is_included

ADDITIONS = (LabelKind.TAX, LabelKind.TIP, LabelKind.FEE)


def implied_total(bill: Bill) -> LabelledAmount | None:
    """With no label that says so: the last amount that stands where a total would."""
    named = bill.of(LabelKind.PAID) or bill.of(LabelKind.CARD)
    fitting = (x for x in reversed(bill.entries) if x.value and _acts_as_total(bill, x))
    likely = [x for x in fitting if all(each.size == x.size for each in named)]
    # A table of taxes often follows the bill, and its net amounts add up too.
    return next(filter(bill.is_paid, likely), likely[0]) if likely else None


def _acts_as_total(bill: Bill, entry: LabelledAmount) -> bool:
    before = [
        each for each in bill.before(entry) if each.kind not in (LabelKind.CASH, LabelKind.CHANGE)
    ]
    grows = any(x.size > entry.size and bill.leads_to(entry, x) for x in bill.after(entry))
    added = {each.kind for each in bill.after(entry) if is_added(each)}
    is_added_to = grows or bool(added - {LabelKind.TAX} if bill.holds_tax(entry) else added)
    is_largest = all(each.size <= entry.size for each in before)
    match entry.kind:
        case LabelKind.OTHER | LabelKind.TAX | LabelKind.FEE if entry.in_tax_table:
            return False
        case LabelKind.OTHER if any(_is_net_total(bill, x) and x.size > entry.size for x in before):
            return False
        case LabelKind.SUBTOTAL if _is_net_total(bill, entry):
            return True
        case LabelKind.PAID:
            return not bill.of(LabelKind.CASH, LabelKind.CHANGE) or bill.is_confirmed(entry)
        case LabelKind.CARD | LabelKind.SUM:
            is_of_bill = entry.kind is LabelKind.SUM or bool(
                bill.of(LabelKind.SUBTOTAL, LabelKind.TAX)
            )
            is_likely = (is_largest and is_of_bill) or len(bill.entries) == 1
            return bill.is_paid(entry) or (not is_added_to and (is_likely or bill.adds_up(entry)))
        case LabelKind.OTHER | LabelKind.SUBTOTAL | LabelKind.FEE if is_largest and bill.is_paid(
            entry
        ):
            return True
        case LabelKind.CHANGE | LabelKind.DISCOUNT | LabelKind.TIP:
            return False
        case _:
            return not is_added_to and _closes_bill(bill, entry)


def _is_net_total(bill: Bill, entry: LabelledAmount) -> bool:
    """In much of Asia, "Net total" is what is left to pay once the tax has been added."""
    earlier = [x for x in bill.before(entry) if x.kind in (LabelKind.SUBTOTAL, LabelKind.SUM)]
    return (
        entry.kind is LabelKind.SUBTOTAL
        and not any(
            each.size > entry.size and bill.leads_to(entry, each) for each in bill.after(entry)
        )
        and any(
            x.size < entry.size
            and bill.leads_to(x, entry)
            and any(step.kind is LabelKind.TAX and step.value for step in bill.between(x, entry))
            for x in earlier
        )
    )


def _closes_bill(bill: Bill, entry: LabelledAmount) -> bool:
    """Whether the arithmetic alone shows it to be the total, under a label that does not."""
    before = bill.before(entry)
    subtotals = [x for x in before if x.kind is LabelKind.SUBTOTAL and bill.leads_to(x, entry)]
    is_sum = entry.size == sum(each.value for each in before)
    tax = sum(each.size for each in before if each.kind is LabelKind.TAX)
    untaxed = Bill([*(each for each in before if each.kind is not LabelKind.TAX), entry])
    if tax and (is_sum or any(tax in untaxed.shortfalls(each, entry) for each in subtotals)):
        return True
    if entry.kind is LabelKind.OTHER and subtotals:
        return True
    is_last = all(x.kind in (LabelKind.TAX, LabelKind.SUBTOTAL) for x in bill.after(entry))
    if entry.kind is LabelKind.CASH:
        return is_last and is_sum
    return is_last and (is_sum or not before) and bill.holds_tax(entry)


def is_added(entry: LabelledAmount) -> bool:
    is_apart = entry.in_tax_table or is_included(entry.row.text)
    return entry.kind in ADDITIONS and bool(entry.value) and not is_apart
