"""How values read on a page."""

import datetime as dt
from decimal import Decimal

from adapters.exports import phrases
from policy.errors import ErrorCode, WaitReason
from policy.money import currency
from policy.results.verdicts import Verdict
from policy.review.concerns import Concern

_CONCERNS: dict[Concern, str] = {
    Verdict.TERMS_CONFLICT: "Terms conflict",
    Verdict.OUTSIDE_ENGAGEMENT: "Outside engagement",
    Verdict.CATEGORY_NOT_REIMBURSABLE: "Not reimbursable",
    Verdict.MARKUP_NOT_BILLABLE: "Markup not billable",
    Verdict.OVER_CAP: "Over cap",
    Verdict.RECEIPT_REQUIRED: "Receipt required",
    Verdict.APPROVAL_REQUIRED: "Approval required",
    Verdict.ALLOWED: "Allowed",
    "question": "Open question",
    "finding": "Finding",
}
_REASONS: dict[ErrorCode | WaitReason, str] = {
    ErrorCode.MALFORMED: "The claim could not be read",
    ErrorCode.TOO_LARGE: "The claim is over a size limit",
    ErrorCode.INVALID_CLAIM: "A value in the claim is missing or wrong",
    ErrorCode.INVALID_TERMS: "A value in the terms is missing or wrong",
    ErrorCode.MISSING_TERMS: "The engagement is not registered",
    ErrorCode.CURRENCY_MISMATCH: "No exchange rate converts the claim to its terms' currency",
    ErrorCode.INVALID_REPLY: "The model's reply was unusable",
    ErrorCode.REQUEST_REFUSED: "The model's provider would not take the request",
    ErrorCode.PROVIDER_UNAVAILABLE: "The model's provider is unavailable",
    ErrorCode.BUDGET_SPENT: "Today's budget is used up",
    ErrorCode.WORKER_LOST: "Workers kept stopping on this claim",
    ErrorCode.INTERNAL_ERROR: "A fault in expensecheck stopped the check",
    WaitReason.BUDGET: "Today's budget is used up",
    WaitReason.PROVIDER: "The model's provider is unavailable",
    WaitReason.PAUSED: "Model calls are paused",
    WaitReason.ARCHIVE: "The archive, which holds this claim or its receipts, is not available",
    WaitReason.TERMS: "The engagement is not registered",
}


def verdict(concern: Concern) -> str:
    return _CONCERNS[concern]


def reason(why: ErrorCode | WaitReason) -> str:
    """Why a claim failed, or waits."""
    return _REASONS[why]


def advice(code: ErrorCode) -> str:
    """What to do about a failure."""
    if code is ErrorCode.CURRENCY_MISMATCH:
        return (
            "If the currency is right, supply ECB rates that cover the claim's dates and replay "
            "it. Otherwise correct it and send it again."
        )
    return "A replay may succeed." if code.retryable else "Correct it and send it again."


def money(amount: Decimal, code: str) -> str:
    return currency(code).show(amount)


def usd(cost: Decimal) -> str:
    """A call costs a fraction of a cent, which should not read as nothing."""
    return f"${cost:.4f}" if 0 < cost < 1 and cost != round(cost, 2) else f"${cost:,.2f}"


def number(count: int) -> str:
    return f"{count:,}"


def sentence(fragment: str) -> str:
    """Errors are worded to follow "Error: ", and on a page they stand alone."""
    stop = "" if fragment.endswith((".", "?", "!")) else "."
    return f"{fragment[:1].upper()}{fragment[1:]}{stop}"


def moment(when: dt.datetime) -> str:
    utc = when.astimezone(dt.UTC)
    return f"{phrases.date(utc)}, {utc:%H:%M} UTC"
