"""Every check. A new one is a function in a file of its own, and a line here."""

from policy.audit.check import Check
from policy.audit.daily_total import daily_total
from policy.audit.duplicate import duplicate
from policy.audit.misplaced_credit import misplaced_credit
from policy.audit.note_instruction import note_instruction
from policy.audit.split_purchase import split_purchase
from policy.audit.total_mismatch import total_mismatch

ALWAYS_ON = (Check(note_instruction), Check(total_mismatch), Check(misplaced_credit))

OPTIONAL = (
    Check(duplicate),
    Check(split_purchase),
    Check(daily_total),
)
"""An engagement turns these on under `audit`. Findings come in this order."""
