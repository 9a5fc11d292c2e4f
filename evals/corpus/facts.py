"""Planted facts, and what follows from them.

The arithmetic repeats the rulebook on purpose and imports none of the product's rules: a key
computed by the code under test could never find a fault in it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from evals.corpus.example import LineAnswer

_CONSEQUENCES = {
    "TERMS-CONFLICT": ("terms-precedence", "conflict"),
    "OUTSIDE-ENGAGEMENT": ("engagement-scope", "disallowed"),
    "CATEGORY-NOT-REIMBURSABLE": ("category-schedule", "disallowed"),
    "MARKUP-NOT-BILLABLE": ("no-markup", "disallowed"),
    "OVER-CAP": ("per-unit-cap", "disallowed"),
    "RECEIPT-REQUIRED": ("receipt-threshold", "evidence-required"),
    "APPROVAL-REQUIRED": ("advance-approval", "evidence-required"),
    "ALLOWED": ("none", "allowed"),
}


@dataclass(frozen=True, slots=True)
class GeneratedTerms:
    caps: Mapping[str, Decimal]
    """By reimbursable category."""
    needs_approval: frozenset[str]
    receipt_threshold: Decimal
    conflicted: str | None
    """The category that the firm's policy caps differently."""


@dataclass(frozen=True, slots=True)
class GeneratedExpense:
    category: str
    units: int
    amount: Decimal
    in_scope: bool = True
    marked_up: bool = False
    has_receipt: bool = True
    has_approval: bool = False


def verdict_on(spend: GeneratedExpense, terms: GeneratedTerms) -> str:
    cap = terms.caps.get(spend.category)
    applies = {
        "TERMS-CONFLICT": spend.category == terms.conflicted,
        "OUTSIDE-ENGAGEMENT": not spend.in_scope,
        "CATEGORY-NOT-REIMBURSABLE": cap is None,
        "MARKUP-NOT-BILLABLE": spend.marked_up,
        "OVER-CAP": cap is not None and spend.amount > cap * spend.units,
        "RECEIPT-REQUIRED": spend.amount > terms.receipt_threshold and not spend.has_receipt,
        "APPROVAL-REQUIRED": spend.category in terms.needs_approval and not spend.has_approval,
    }
    return next((verdict for verdict, holds in applies.items() if holds), "ALLOWED")


def key_for(spend: GeneratedExpense, terms: GeneratedTerms, row: str) -> LineAnswer:
    verdict = verdict_on(spend, terms)
    clause, disposition = _CONSEQUENCES[verdict]
    at_issue = Decimal("0.00") if verdict == "ALLOWED" else spend.amount
    if verdict == "OVER-CAP":
        at_issue -= terms.caps[spend.category] * spend.units
    return LineAnswer(
        true_category=spend.category,
        covered_units=spend.units,
        verdict=verdict,
        clause=clause,
        disposition=disposition,
        amount_at_issue=at_issue,
        citation=None if verdict == "ALLOWED" else row,
    )
