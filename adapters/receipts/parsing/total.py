"""Which of a receipt's amounts is its total, and whether that can be trusted."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from adapters.receipts.parsing.bill import PAYMENTS, Bill
from adapters.receipts.parsing.entries import CHARGES, TOTALS, LabelledAmount
from adapters.receipts.parsing.labels import LabelKind, is_included
from adapters.receipts.parsing.rounding import after_rounding, before_rounding
from policy.claims.receipt import possible_sums

_ADDITIONS = (LabelKind.TAX, LabelKind.TIP, LabelKind.FEE)


def find_total(bill: Bill, *, is_whole: bool) -> LabelledAmount | None:
    total = _labelled_total(bill) if bill.of(*TOTALS) else _implied_total(bill)
    if total is None:
        return None
    total = after_rounding(bill, _with_later_additions(bill, total))
    if total.in_doubt and _is_gainsaid(bill, total):
        return None
    if bill.is_confirmed(total):
        return total
    if total.in_doubt:
        twins = (
            x for x in bill.of(LabelKind.SUBTOTAL, LabelKind.SUM) if _one_digit_apart(total, x)
        )
        return next((x for x in twins if not x.in_doubt and bill.is_paid(x)), None)
    return total if is_whole and not _is_disputed(bill, total) else None


def other_totals(bill: Bill, total: LabelledAmount) -> Iterator[Decimal]:
    tips = [each.size for each in bill.of(LabelKind.TIP)]
    yield from (each.size for each in bill.of(*TOTALS))
    yield from before_rounding(bill, total)
    yield from (total.size + each.size for each in bill.after(total) if each.kind is LabelKind.TIP)
    yield from (total.size - tip for tip in tips if tip < total.size)
    yield from (
        total.size + x.size for x in bill.of(LabelKind.PREPAID) if x.position < total.position
    )
    has_change = bool(bill.of(LabelKind.CHANGE))
    yield from (x.size for x in bill.of(*CHARGES) if x.size < total.size or not has_change)


def _labelled_total(bill: Bill) -> LabelledAmount | None:
    first, *later = bill.of(*TOTALS)
    contenders = [first]
    for each in later:
        if any(each.size == other.size for other in contenders):
            contenders = [each if _repeats(bill, x, each) else x for x in contenders]
        elif each.size == sum(other.size for other in contenders):
            contenders = [each]
        elif _replaces(bill, contenders[-1], each) or after_rounding(bill, contenders[-1]) is each:
            contenders[-1] = each
        elif not _follows_from(bill, contenders[-1], each):
            contenders.append(each)
    tests = (lambda _: True, lambda x: x.kind is LabelKind.GRAND_TOTAL, bill.is_paid)
    fitting = ([each for each in contenders if test(each)] for test in tests)
    return next((each[0] for each in fitting if len(each) == 1), None)


def _repeats(bill: Bill, earlier: LabelledAmount, later: LabelledAmount) -> bool:
    """Whether a total at the head of the page is printed again under its sum."""
    has_sum = any(each.kind is LabelKind.SUBTOTAL for each in bill.between(earlier, later))
    is_headline = not any(each.position < earlier.position for each in bill.of(LabelKind.SUBTOTAL))
    return earlier.size == later.size and has_sum and is_headline


def _replaces(bill: Bill, earlier: LabelledAmount, later: LabelledAmount) -> bool:
    """Whether a later total is the earlier one with a tip, a tax, a fee or a discount."""
    kinds = {each.kind for each in bill.between(earlier, later) if each.value}
    if _in_other_currency(earlier, later):
        return False
    if any(
        x.kind is LabelKind.SUM and earlier.size + x.size == later.size for x in bill.before(later)
    ):
        return True  # They are the totals of two parts of the bill.
    if later.size > earlier.size:
        is_same_bill = kinds.isdisjoint({LabelKind.OTHER, LabelKind.SUBTOTAL, *TOTALS})
        return bool(kinds & set(_ADDITIONS)) and (is_same_bill or bill.leads_to(earlier, later))
    is_reduced = bool(kinds & {LabelKind.DISCOUNT, LabelKind.FEE}) and kinds.isdisjoint(PAYMENTS)
    return is_reduced and bill.leads_to(earlier, later)


def _follows_from(bill: Bill, earlier: LabelledAmount, later: LabelledAmount) -> bool:
    """Whether a later sum is the earlier one's balance, change, net amount or conversion."""
    parts = [x.size for x in bill.between(earlier, later) if x.kind in (LabelKind.TAX, *PAYMENTS)]
    is_rest = earlier.size - later.size in possible_sums((each, Decimal(0)) for each in parts)
    is_change = any(x.size == earlier.size + later.size for x in bill.of(LabelKind.CASH))
    return is_rest or is_change or _in_other_currency(earlier, later)


def _in_other_currency(one: LabelledAmount, other: LabelledAmount) -> bool:
    mine, theirs = set(one.currencies), set(other.currencies)
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _implied_total(bill: Bill) -> LabelledAmount | None:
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
    added = {each.kind for each in bill.after(entry) if _is_added(each)}
    is_added_to = grows or bool(added - {LabelKind.TAX} if bill.holds_tax(entry) else added)
    is_largest = all(each.size <= entry.size for each in before)
    match entry.kind:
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
    earlier = [x for x in bill.before(entry) if x.kind is LabelKind.SUBTOTAL]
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


def _is_added(entry: LabelledAmount) -> bool:
    return entry.kind in _ADDITIONS and bool(entry.value) and not is_included(entry.row.text)


def _with_later_additions(bill: Bill, total: LabelledAmount) -> LabelledAmount:
    """The payment, where it is the total and what was added after it."""
    for each in bill.after(total):
        if (
            each.kind in (*CHARGES, LabelKind.SUM, LabelKind.SUBTOTAL, LabelKind.OTHER)
            and each.size > total.size
        ):
            steps = bill.between(total, each)
            added = sum(x.value for x in steps if x.kind in _ADDITIONS)
            unnamed = sum(
                x.value for x in steps if x.kind is LabelKind.OTHER and each.kind in CHARGES
            )
            if each.size - total.size in (added, added + unnamed):
                return each
    return total


def _is_gainsaid(bill: Bill, total: LabelledAmount) -> bool:
    """Whether net and tax come to it but for one digit. A worn printer spoils each 8 alike."""
    nets, taxes = bill.of(LabelKind.SUBTOTAL), bill.of(LabelKind.TAX)
    sums = [replace(total, value=net.size + tax.size) for net in nets for tax in taxes]
    return not (bill.adds_up(total) or any(x.size == total.size for x in sums)) and any(
        abs(x.size - total.size) >= 1 and _one_digit_apart(total, x) for x in sums
    )


def _is_disputed(bill: Bill, total: LabelledAmount) -> bool:
    """Whether OCR may have misread a digit, or set the amounts one row off from their labels."""
    has_slipped = any(
        x.kind is LabelKind.TAX and x.size > total.size / 2 for x in bill.before(total)
    )
    is_misread = any(_one_digit_apart(total, each) for each in bill.of(*CHARGES))
    return total.row.by_ocr and (has_slipped or is_misread or _opens_with_sign(bill, total))


def _opens_with_sign(bill: Bill, total: LabelledAmount) -> bool:
    """Whether it is confirmed without its first digit: OCR takes a faint $ for a 5."""
    rest = replace(total, value=total.size % Decimal(10) ** total.size.adjusted())
    amended = Bill([rest if each is total else each for each in bill.entries])
    return bool(rest.value) and amended.is_confirmed(rest)


def _one_digit_apart(one: LabelledAmount, other: LabelledAmount) -> bool:
    mine, theirs = str(one.size), str(other.size)
    return len(mine) == len(theirs) and sum(map(operator.ne, mine, theirs)) == 1
