"""Who bore the cost of a claim's lines."""

from collections.abc import Iterable
from decimal import Decimal

from policy.claims.claim import Line
from policy.claims.details import Payer
from policy.results.result import Totals
from policy.rules.case import Case


def payer_of(line: Line) -> Payer:
    return line.paid_by or (Payer.COMPANY_CARD if line.card_transaction_id else Payer.CLAIMANT)


def totals_of(case: Case, reclaimable_vat: Decimal | None) -> Totals:
    claim, money = case.claim, case.claim_currency

    def added(lines: Iterable[Line]) -> Decimal:
        return money.round(sum(case.in_claim_currency(line, line.amount) for line in lines))

    business = [line for line in claim.lines if not line.personal]
    out_of_pocket = added(line for line in business if payer_of(line) is Payer.CLAIMANT)
    advance = money.round(claim.cash_advance or 0)
    return Totals(
        currency=money.code,
        claimed=added(claim.lines),
        company_funded=added(business) - out_of_pocket,
        personal=added(line for line in claim.lines if line.personal),
        out_of_pocket=out_of_pocket,
        cash_advance=advance,
        balance=out_of_pocket - advance,
        reclaimable_vat=reclaimable_vat,
    )
