"""Checks that give findings for a person. None of them changes a verdict."""

from policy.audit.misplaced_credit import misplaced_credit
from policy.audit.note_instruction import note_instruction
from policy.audit.total_mismatch import total_mismatch
from policy.case import Case
from policy.result import Finding

ALWAYS_ON = (note_instruction, total_mismatch, misplaced_credit)
CHECK_IDS = tuple(check.__name__.replace("_", "-") for check in ALWAYS_ON)


def audit(case: Case) -> tuple[Finding, ...]:
    return tuple(finding for check in ALWAYS_ON for finding in check(case))
