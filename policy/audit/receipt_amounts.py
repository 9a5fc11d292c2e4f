"""A line's amount in the currency of its receipt, and the way back, or the lack of one."""

from collections.abc import Sequence
from decimal import Decimal

from policy.audit.findings import Found
from policy.audit.subject import Spend, Subject
from policy.claims.receipt import Receipt
from policy.text import line_numbers

_TOO_LARGE = Decimal(10) ** 20


def stated_amounts(subject: Subject, spend: Spend) -> dict[str | None, Decimal]:
    """By currency, the original first. None stands for an original currency that is not named."""
    line, claimed = spend.line, subject.currency_of(spend).code
    amounts: dict[str | None, Decimal] = {}
    if line.original_amount:
        amounts[line.original_currency] = line.original_amount.copy_sign(line.amount)
    if line.original_amount or line.original_currency in (None, claimed):
        amounts[claimed] = line.amount
    return amounts


def may_be_in(receipt: Receipt, code: str | None) -> bool:
    return code is None or not receipt.currencies or code in receipt.currencies


def in_terms_currency(
    subject: Subject, spend: Spend, receipt: Receipt, printed: Decimal
) -> Decimal | None:
    """At the line's own rate. None if the line states nothing in the receipt's currency."""
    for code, stated in stated_amounts(subject, spend).items():
        if code == subject.money.code and may_be_in(receipt, code):
            return printed
        if stated and may_be_in(receipt, code):
            converted = printed * spend.amount / stated
            return converted if converted < _TOO_LARGE else None
    return None


def unchecked(lines: Sequence[int], files: Sequence[str]) -> Found:
    """A finding and not a warning, since a person has to make the check instead."""
    return Found(
        lines=lines,
        message=f"No total could be read from {', '.join(files)}, so {line_numbers(lines)} "
        "must be compared with it by eye.",
        details={"unread": files},
    )
