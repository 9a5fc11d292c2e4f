"""Who bore the cost of a claim's lines."""

from collections.abc import Iterable
from decimal import Decimal

from policy.claims.claim import Claim, Line
from policy.claims.details import Payer
from policy.money import Currency
from policy.results.result import Totals


def payer_of(line: Line) -> Payer:
    return line.paid_by or (Payer.COMPANY_CARD if line.card_transaction_id else Payer.CLAIMANT)


def totals_of(claim: Claim, money: Currency, reclaimable_vat: Decimal | None) -> Totals:
    def added(lines: Iterable[Line]) -> Decimal:
        return money.round(sum(line.amount for line in lines))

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
