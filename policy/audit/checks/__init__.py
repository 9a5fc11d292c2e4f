"""Every check. A new one is a file here, a line below and one in `policy.terms.parameters`."""

from policy.audit.checks.after_employment import after_employment
from policy.audit.checks.alcohol import alcohol
from policy.audit.checks.attendees import attendees
from policy.audit.checks.billable_flag import billable_flag
from policy.audit.checks.cabin import cabin
from policy.audit.checks.card_match import card_match
from policy.audit.checks.ceiling import ceiling
from policy.audit.checks.claim_age import claim_age
from policy.audit.checks.daily_total import daily_total
from policy.audit.checks.duplicate import duplicate
from policy.audit.checks.exchange_rate import exchange_rate
from policy.audit.checks.mileage import mileage
from policy.audit.checks.misplaced_credit import misplaced_credit
from policy.audit.checks.note_instruction import note_instruction
from policy.audit.checks.per_diem import per_diem
from policy.audit.checks.personal_items import personal_items
from policy.audit.checks.receipt_arithmetic import receipt_arithmetic
from policy.audit.checks.receipt_match import receipt_match
from policy.audit.checks.restricted_merchant import restricted_merchant
from policy.audit.checks.split_purchase import split_purchase
from policy.audit.checks.total_mismatch import total_mismatch
from policy.audit.checks.vat_invoice import vat_invoice
from policy.audit.findings import Check

ALWAYS_ON = (Check(note_instruction), Check(total_mismatch), Check(misplaced_credit))

OPTIONAL = (
    Check(duplicate),
    Check(split_purchase),
    Check(daily_total),
    Check(claim_age),
    Check(ceiling),
    Check(per_diem),
    Check(mileage),
    Check(exchange_rate),
    Check(attendees),
    Check(alcohol),
    Check(restricted_merchant),
    Check(personal_items),
    Check(cabin),
    Check(billable_flag),
    Check(after_employment),
    Check(card_match),
    Check(receipt_match),
    Check(receipt_arithmetic),
    Check(vat_invoice),
)
"""An engagement turns these on under `audit`. Findings come in this order."""
