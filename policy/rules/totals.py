"""Who bore the cost of a claim's lines."""

from decimal import Decimal

from policy.claims.claim import Line
from policy.claims.details import Payer
from policy.results.result import Totals
from policy.rules.case import Case


def payer_of(line: Line) -> Payer:
    return line.paid_by or (Payer.COMPANY_CARD if line.card_transaction_id else Payer.CLAIMANT)


def totals_of(case: Case, reclaimable_vat: Decimal | None) -> Totals:
    claim, money = case.claim, case.claim_currency

    amounts = [(line, case.in_claim_currency(line, line.amount)) for line in claim.lines]
    claimed = money.round(sum(amount for _, amount in amounts))
    personal = money.round(sum(amount for line, amount in amounts if line.personal))
    own = (x for line, x in amounts if not line.personal and payer_of(line) is Payer.CLAIMANT)
    out_of_pocket = money.round(sum(own))
    advance = money.round(claim.cash_advance or 0)
    return Totals(
        currency=money.code,
        claimed=claimed,
        company_funded=claimed - personal - out_of_pocket,
        personal=personal,
        out_of_pocket=out_of_pocket,
        cash_advance=advance,
        balance=out_of_pocket - advance,
        reclaimable_vat=reclaimable_vat,
    )
