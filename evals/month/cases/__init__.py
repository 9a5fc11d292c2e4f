"""The cases of each check. A planter makes one of every kind, planted and near miss, each call."""

from collections.abc import Callable

from evals.month.cases import (
    bills,
    cards,
    coding,
    cover,
    dates,
    duplicates,
    rates,
    receipts,
    sums,
    travel,
)
from evals.month.firm import Firm
from evals.month.key import Key

PLANTERS: dict[str, Callable[[Firm, Key], None]] = {
    planter.__name__.replace("_", "-"): planter
    for planter in (
        duplicates.duplicate,
        sums.split_purchase,
        sums.daily_total,
        dates.claim_age,
        sums.ceiling,
        rates.per_diem,
        travel.mileage,
        rates.exchange_rate,
        bills.attendees,
        bills.alcohol,
        coding.restricted_merchant,
        bills.personal_items,
        travel.cabin,
        coding.billable_flag,
        dates.after_employment,
        cards.card_match,
        receipts.receipt_match,
        receipts.receipt_arithmetic,
        coding.vat_invoice,
        cover.note_instruction,
        cover.total_mismatch,
        coding.misplaced_credit,
    )
}
