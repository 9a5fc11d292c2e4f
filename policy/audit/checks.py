"""Every check. A new one is a function in a file of its own, and a line here."""

from policy.audit.after_employment import after_employment
from policy.audit.alcohol import alcohol
from policy.audit.attendees import attendees
from policy.audit.billable_flag import billable_flag
from policy.audit.cabin import cabin
from policy.audit.card_match import card_match
from policy.audit.check import Check
from policy.audit.claim_age import claim_age
from policy.audit.daily_total import daily_total
from policy.audit.duplicate import duplicate
from policy.audit.exchange_rate import exchange_rate
from policy.audit.mileage import mileage
from policy.audit.misplaced_credit import misplaced_credit
from policy.audit.note_instruction import note_instruction
from policy.audit.per_diem import per_diem
from policy.audit.personal_items import personal_items
from policy.audit.receipt_arithmetic import receipt_arithmetic
from policy.audit.receipt_match import receipt_match
from policy.audit.restricted_merchant import restricted_merchant
from policy.audit.split_purchase import split_purchase
from policy.audit.total_mismatch import total_mismatch
from policy.audit.vat_invoice import vat_invoice

ALWAYS_ON = (Check(note_instruction), Check(total_mismatch), Check(misplaced_credit))

OPTIONAL = (
    Check(duplicate),
    Check(split_purchase),
    Check(daily_total),
    Check(claim_age),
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
