"""VAT that is claimed without a valid supplier's number and a possible amount."""

from collections.abc import Sequence
from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.claims.claim import Line
from policy.money import Currency
from policy.rules.case import Case
from policy.terms.parameters import VatRules
from policy.terms.vat_numbers import passes

_UNTESTED = "untested-number"


def vat_invoice(subject: Subject, rule: VatRules) -> Outcomes:
    for spend in subject.costs():
        faults = _faults(spend.line, rule.country) if _claims_vat(spend.line) else []
        if _UNTESTED in faults:
            yield Gap("the VAT number has no country whose rule is known", spend.number)
        if certain := [fault for fault in faults if fault != _UNTESTED]:
            yield _found(spend, certain, subject.money)


def reclaimable_vat(case: Case) -> Decimal | None:
    """The VAT on lines that pass the check, less that on credit notes. None if the check is off."""
    rule = case.terms.audit.get("vat-invoice")
    if not isinstance(rule, VatRules):
        return None
    sound = (x for x in case.claim.lines if _claims_vat(x) and not _faults(x, rule.country))
    taxes = (case.in_claim_currency(line, line.tax) for line in sound if line.tax)
    return case.claim_currency.round(sum(taxes))


def _claims_vat(line: Line) -> bool:
    return bool(line.tax or line.supplier_vat_number) and not line.personal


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


def _found(spend: Spend, faults: Sequence[str], money: Currency) -> Found:
    number = spend.line.supplier_vat_number
    tax = None if spend.line.tax is None else spend.converted(spend.line.tax)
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
        details={"faults": faults, "supplier_vat_number": number},
    )
