"""How values read on a page."""

import datetime as dt
from decimal import Decimal

from policy.concerns import Concern
from policy.money import currency
from policy.rules import Verdict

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


def verdict(concern: Concern) -> str:
    return _CONCERNS[concern]


def money(amount: Decimal, code: str) -> str:
    return currency(code).show(amount)


def number(count: int) -> str:
    return f"{count:,}"


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def date(day: dt.date) -> str:
    return f"{day.day} {day:%b %Y}"


def moment(when: dt.datetime) -> str:
    utc = when.astimezone(dt.UTC)
    return f"{date(utc)}, {utc:%H:%M} UTC"
