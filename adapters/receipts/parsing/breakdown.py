"""The rows that lead up to a total."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from adapters.receipts.parsing.bill import PAYMENTS, Bill
from adapters.receipts.parsing.doubts import may_be_misread
from adapters.receipts.parsing.entries import CHARGES, TOTALS, LabelledAmount
from adapters.receipts.parsing.labels import LabelKind
from adapters.receipts.rows import PrintedRow


@dataclass(frozen=True, slots=True)
class Breakdown:
    subtotal: LabelledAmount | None = None
    tax: LabelledAmount | None = None
    tip: LabelledAmount | None = None
    tax_rows: tuple[Decimal, ...] = ()
    other_rows: tuple[Decimal, ...] = ()
    is_doubtful: bool = False


def break_down(bill: Bill, total: LabelledAmount, rows: Sequence[PrintedRow]) -> Breakdown:
    """The subtotal is left out where a misread or missed row could make the sum look wrong."""
    total = _closing_row(bill, total)
    subtotals = [
        each for each in bill.before(total) if each.kind is LabelKind.SUBTOTAL and each.value
    ]
    fitting = [each for each in subtotals if bill.leads_to(each, total)]
    if not subtotals:
        return Breakdown(tax=_sum(_taxes(bill.entries)), tip=_sum(bill.of(LabelKind.TIP)))
    subtotal = (fitting or subtotals)[-1]
    steps = _steps(bill, subtotal, total)
    taxes = [each for each in steps if each.kind is LabelKind.TAX] or _taxes(bill.after(total))
    tips = [each for each in steps if each.kind is LabelKind.TIP]
    others = [each for each in steps if each.kind not in (LabelKind.TAX, LabelKind.TIP)]
    unlisted = () if fitting else _listed_apart(bill, subtotal, total)
    is_explained = bool(fitting or unlisted)
    is_trusted = is_explained or (
        len(subtotals) == 1 and not may_be_misread(bill, subtotal, total, rows)
    )
    return Breakdown(
        subtotal=subtotal if is_trusted else None,
        tax=_sum(taxes, is_confirmed=bool(fitting)),
        tip=_sum(tips, is_confirmed=bool(fitting)),
        tax_rows=tuple(each.value for each in taxes),
        other_rows=(
            *(-x.size if x.kind in PAYMENTS else x.value for x in others if x.value),
            *unlisted,
        ),
        is_doubtful=not is_trusted,
    )


def _closing_row(bill: Bill, total: LabelledAmount) -> LabelledAmount:
    """Under a total at the head of the page, the sum ends at its payment."""
    payments = (each for each in bill.of(*CHARGES) if each.size == total.size)
    return total if bill.before(total) else [total, *payments][-1]


def _steps(bill: Bill, subtotal: LabelledAmount, total: LabelledAmount) -> Sequence[LabelledAmount]:
    """The rows between them, without those that only sum up others, unless the sum needs them."""
    every = bill.between(subtotal, total)
    taxes = _taxes(every)
    steps = [x for x in every if x in taxes or x.kind not in (LabelKind.TAX, *TOTALS)]
    is_enough = Bill([subtotal, *steps, total]).leads_to(subtotal, total)
    return every if bill.leads_to(subtotal, total) and not is_enough else steps


def _listed_apart(
    bill: Bill, subtotal: LabelledAmount, total: LabelledAmount
) -> tuple[Decimal, ...]:
    """The rows above the subtotal or under the total that the sum needs: one, or all of a sort."""
    shortfalls = bill.shortfalls(subtotal, total)
    for part in (bill.before(subtotal), bill.after(total)):
        reductions = [x.value for x in part if x.value < 0 and x.kind is not LabelKind.CHANGE]
        additions = [
            x.value for x in part if x.kind in (LabelKind.FEE, LabelKind.TIP, LabelKind.TAX)
        ]
        both = reductions + additions
        for group in (*([each] for each in both), reductions, additions, both):
            if sum(group) in shortfalls:
                return tuple(group)
    return ()


def _taxes(entries: Sequence[LabelledAmount]) -> list[LabelledAmount]:
    """The rows of tax, or only their own total where that is printed too."""
    taxes = [each for each in entries if each.kind is LabelKind.TAX]
    whole = sum(each.value for each in taxes)
    totals = [x for x in taxes if x.value * 2 == whole and (len(taxes) > 2 or _says_total(x))]
    return totals[-1:] or taxes


def _says_total(entry: LabelledAmount) -> bool:
    return "total" in entry.row.text.casefold()


def _sum(entries: Sequence[LabelledAmount], *, is_confirmed: bool = False) -> LabelledAmount | None:
    if not entries or (any(each.in_doubt for each in entries) and not is_confirmed):
        return None
    row = replace(entries[0].row, text="; ".join(dict.fromkeys(x.row.text for x in entries)))
    return replace(entries[0], value=sum((each.value for each in entries), Decimal(0)), row=row)
