"""A receipt whose subtotal, tax and tip do not come to its printed total."""

from decimal import Decimal

from pydantic import Field

from policy.audit.check import Found, Gap, Outcomes, ReceiptParameters
from policy.audit.receipt_amounts import in_terms_currency
from policy.audit.subject import Spend, Subject
from policy.receipt import Attachment, Printed, Receipt, either_way, possible_sums


class Rounding(ReceiptParameters):
    rounding: int = Field(
        default=0, ge=0, description="The difference allowed, in the total's last digit."
    )


def receipt_arithmetic(subject: Subject, rule: Rounding) -> Outcomes:
    spends = {spend.number: spend for spend in subject.spends}
    by_file: dict[str, list[Attachment]] = {}
    for each in subject.sources.attachments:
        by_file.setdefault(each.sha256 or each.file, []).append(each)
    for uses in by_file.values():
        lines, receipt = sorted({each.line for each in uses}), uses[0].receipt
        if receipt.total is None:
            yield from (Gap("no total could be read from the receipt", line) for line in lines)
        elif receipt.has_doubtful_sum:
            yield from (Gap("the rows above the receipt's total are unclear", x) for x in lines)
        elif receipt.subtotal and not _is_explained(
            receipt, receipt.subtotal.value, receipt.total.value, rule.rounding
        ):
            yield _found(subject, uses[0], [spends[x] for x in lines], receipt.total.value)


def _is_explained(receipt: Receipt, subtotal: Decimal, total: Decimal, rounding: int) -> bool:
    """By any of the printed rows. A tax may be left out, as it may be in the prices already."""
    taxes = receipt.tax_rows or _values(receipt.tax)
    added = [(abs(each), Decimal(0)) for each in (*taxes, *_values(receipt.tip))]
    steps = possible_sums([*added, *map(either_way, receipt.other_rows)])
    slack = Decimal(rounding).scaleb(int(total.as_tuple().exponent))
    return any(abs(abs(subtotal) + step - abs(total)) <= slack for step in steps)


def _values(printed: Printed[Decimal] | None) -> tuple[Decimal, ...]:
    return (printed.value,) if printed else ()


def _found(subject: Subject, file: Attachment, spends: list[Spend], total: Decimal) -> Found:
    receipt = file.receipt
    printed = {"subtotal": receipt.subtotal, "tax": receipt.tax, "tip": receipt.tip}
    parts = {name: each.value for name, each in printed.items() if each}
    if receipt.other_rows:
        parts["other rows"] = sum(receipt.other_rows, Decimal(0))
    expected = sum(parts.values(), Decimal(0))
    added = " + ".join(f"{name} {value:,f}" for name, value in parts.items())
    return Found(
        lines=[spend.number for spend in spends],
        amount=in_terms_currency(subject, spends[0], receipt, abs(total - expected)),
        message=f"On the receipt {file.file}, {added} comes to {expected:,f}, "
        f"and the printed total is {total:,f}.",
        details={
            "file": file.file,
            **{name: parts.get(name) for name in printed},
            "sum": expected,
            "total": total,
        },
    )
