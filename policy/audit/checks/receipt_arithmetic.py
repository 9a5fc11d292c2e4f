"""A receipt whose subtotal, tax and tip do not come to its printed total."""

from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.receipt_amounts import in_terms_currency, may_be_in, stated_amounts, unchecked
from policy.audit.subject import Spend, Subject
from policy.claims.receipt import Attachment, Printed, Receipt, either_way, possible_sums
from policy.terms.parameters import Rounding

# Where smaller coins are out of use, a till rounds without saying so.
_SMALLEST_COINS = dict.fromkeys(
    ("CHF", "CAD", "AUD", "NZD", "MYR", "SGD"), Decimal("0.05")
) | dict.fromkeys(("INR", "PKR", "SEK", "NOK", "CZK"), Decimal(1))


def receipt_arithmetic(subject: Subject, rule: Rounding) -> Outcomes:
    spends = {spend.number: spend for spend in subject.spends}
    by_file: dict[str, list[Attachment]] = {}
    for each in subject.sources.attachments:
        by_file.setdefault(each.identity, []).append(each)
    for uses in by_file.values():
        lines, receipt = sorted({each.line for each in uses}), uses[0].receipt
        if receipt.total is None and "receipt-match" not in subject.terms.audit:
            yield unchecked(lines, [uses[0].file])
        elif receipt.total is None:
            yield from (Gap("no total could be read from the receipt", line) for line in lines)
        elif receipt.has_doubtful_sum:
            yield from (Gap("the rows above the receipt's total are unclear", x) for x in lines)
        elif receipt.subtotal:
            total, users = receipt.total.value, [spends[line] for line in lines]
            last_digits = Decimal(rule.rounding).scaleb(int(total.as_tuple().exponent))
            slack = max(last_digits, _cash_rounding(subject, users[0], receipt, total))
            if _least_difference(receipt, receipt.subtotal.value, total) > slack:
                yield _found(subject, uses[0], users, total)


def _cash_rounding(subject: Subject, spend: Spend, receipt: Receipt, total: Decimal) -> Decimal:
    """A dollar sign alone could be Canadian, so the line's own currency is asked first."""
    stated = [code for code in stated_amounts(subject, spend) if may_be_in(receipt, code)]
    coins = (_SMALLEST_COINS.get(code or "") for code in stated or receipt.currencies)
    return max((coin / 2 for coin in coins if coin and not total % coin), default=Decimal(0))


def _least_difference(receipt: Receipt, subtotal: Decimal, total: Decimal) -> Decimal:
    """With any of the printed rows. A tax may be left out, as it may be in the prices already."""
    taxes = receipt.tax_rows or _values(receipt.tax)
    added = [(abs(each), Decimal(0)) for each in (*taxes, *_values(receipt.tip))]
    steps = possible_sums([*added, *map(either_way, receipt.other_rows)])
    return min(abs(abs(subtotal) + step - abs(total)) for step in steps)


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
