"""What a line can be found to be, under which clause, and what that asks of a person."""

from enum import StrEnum


class Verdict(StrEnum):
    TERMS_CONFLICT = "TERMS-CONFLICT"
    OUTSIDE_ENGAGEMENT = "OUTSIDE-ENGAGEMENT"
    CATEGORY_NOT_REIMBURSABLE = "CATEGORY-NOT-REIMBURSABLE"
    MARKUP_NOT_BILLABLE = "MARKUP-NOT-BILLABLE"
    OVER_CAP = "OVER-CAP"
    RECEIPT_REQUIRED = "RECEIPT-REQUIRED"
    APPROVAL_REQUIRED = "APPROVAL-REQUIRED"
    ALLOWED = "ALLOWED"


class Clause(StrEnum):
    TERMS_PRECEDENCE = "terms-precedence"
    ENGAGEMENT_SCOPE = "engagement-scope"
    CATEGORY_SCHEDULE = "category-schedule"
    NO_MARKUP = "no-markup"
    PER_UNIT_CAP = "per-unit-cap"
    RECEIPT_THRESHOLD = "receipt-threshold"
    ADVANCE_APPROVAL = "advance-approval"
    NONE = "none"


class Disposition(StrEnum):
    CONFLICT = "conflict"
    DISALLOWED = "disallowed"
    EVIDENCE_REQUIRED = "evidence-required"
    ALLOWED = "allowed"
