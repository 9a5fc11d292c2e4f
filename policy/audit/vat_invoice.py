"""VAT that is claimed without a valid supplier's number and a possible amount."""

from collections.abc import Sequence
from decimal import Decimal

from pydantic import Field

from policy.audit.check import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.audit.vat_numbers import VatCountry, passes
from policy.claim import Line
from policy.money import Currency
from policy.terms import Parameters

_UNTESTED = "untested-number"


class VatRules(Parameters):
    country: VatCountry | None = Field(default=None, description="Of numbers with no prefix.")


def vat_invoice(subject: Subject, rule: VatRules) -> Outcomes:
    claimed = [
        (spend, _faults(spend.line, rule.country))
        for spend in subject.spends
        if (spend.line.tax or spend.line.supplier_vat_number) and not spend.line.personal
    ]
    money = subject.money
    # Refunds count here, so that a credit note takes its VAT back out of the total.
    reclaimable = money.round(sum(_tax(x, money) or 0 for x, faults in claimed if not faults))
    for spend, faults in claimed:
        if spend.amount <= 0:
            continue
        if _UNTESTED in faults:
            yield Gap("the VAT number has no country whose rule is known", spend.number)
        if certain := [fault for fault in faults if fault != _UNTESTED]:
            yield _found(spend, certain, reclaimable, money)


def _faults(line: Line, country: str | None) -> list[str]:
    faults = []
    if line.supplier_vat_number is None:
        faults.append("missing-number")
    elif not (is_valid := passes(line.supplier_vat_number, country)):
        faults.append(_UNTESTED if is_valid is None else "invalid-number")
    if line.tax is None:
        faults.append("missing-amount")
    elif not min(line.amount, Decimal(0)) <= line.tax <= max(line.amount, Decimal(0)):
        faults.append("impossible-amount")
    return faults


def _tax(spend: Spend, money: Currency) -> Decimal | None:
    return None if spend.line.tax is None else money.round(spend.converted(spend.line.tax))


def _found(spend: Spend, faults: Sequence[str], reclaimable: Decimal, money: Currency) -> Found:
    number, tax = spend.line.supplier_vat_number, _tax(spend, money)
    wording = {
        "missing-number": "the supplier's VAT number is missing",
        "invalid-number": f"the supplier's VAT number {number} has a wrong form or checksum",
        "missing-amount": "the amount of VAT is missing",
        "impossible-amount": f"that cannot be part of a line of {money.show(spend.amount)}",
    }
    stated = "a VAT number" if tax is None else f"{money.show(tax)} of VAT"
    return Found(
        lines=[spend.number],
        amount=tax,
        message=f"Line {spend.number} states {stated}, but "
        f"{', and '.join(wording[fault] for fault in reversed(faults))}.",
        details={"faults": faults, "supplier_vat_number": number, "reclaimable_total": reclaimable},
    )
