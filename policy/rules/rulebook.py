"""The eight verdicts of the rulebook, in the order that they are tried."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal

from policy.claims.claim import Line, Suppliable
from policy.results.verdicts import Clause, Disposition, Verdict
from policy.terms.engagement import Engagement, ScheduleRow
from policy.text import folded


@dataclass(frozen=True, slots=True)
class Expense:
    """A line under one reading: everything that a rule may look at."""

    line: Line
    category: str | None
    units: int
    terms: Engagement
    not_supplied: Collection[Suppliable] = ()

    @property
    def row(self) -> ScheduleRow | None:
        return self.terms.rows.get(self.category or "")

    def lacks(self, field: Suppliable) -> bool:
        """Whether the source has no such field, as opposed to an empty one."""
        return field in self.not_supplied and not getattr(self.line, field)


# Each test says whether its rule applies, or None if that turns on a field that was not supplied.


def _caps_differ(expense: Expense) -> bool:
    client, firm = expense.row, expense.terms.firm_caps.get(expense.category or "")
    if client is None or firm is None or client.cap is None or firm.cap is None:
        return False
    return client.cap != firm.cap


def outside_engagement(expense: Expense) -> bool | None:
    line, terms = expense.line, expense.terms
    if not terms.start <= line.date <= terms.end:
        return True
    if expense.lacks("matter"):
        return None
    return line.matter is not None and folded(line.matter) != folded(terms.matter)


def _not_reimbursable(expense: Expense) -> bool:
    return expense.row is None or not expense.row.reimbursable


def _has_markup(expense: Expense) -> bool | None:
    return None if expense.lacks("surcharge") else expense.line.surcharge is not None


def _excess(expense: Expense) -> Decimal:
    cap = expense.terms.cap_for(expense.category)
    return Decimal(0) if cap is None else expense.line.amount - cap * expense.units


def _needs_receipt(expense: Expense) -> bool | None:
    threshold = expense.terms.receipt_threshold
    if threshold is None or expense.line.amount <= threshold:
        return False
    return None if expense.lacks("receipt") else not expense.line.receipt


def _needs_approval(expense: Expense) -> bool | None:
    if expense.row is None or not expense.row.advance_approval:
        return False
    return None if expense.lacks("approval") else expense.line.approval is None


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    verdict: Verdict
    clause: Clause
    disposition: Disposition
    applies: Callable[[Expense], bool | None]
    at_issue: Callable[[Expense], Decimal] = lambda expense: expense.line.amount
    needs: Suppliable | None = None


CONFLICT = Rule(
    "E-2", Verdict.TERMS_CONFLICT, Clause.TERMS_PRECEDENCE, Disposition.CONFLICT, _caps_differ
)
BREACHES = (
    CONFLICT,
    Rule(
        "E-3",
        Verdict.OUTSIDE_ENGAGEMENT,
        Clause.ENGAGEMENT_SCOPE,
        Disposition.DISALLOWED,
        outside_engagement,
        needs="matter",
    ),
    Rule(
        "E-4",
        Verdict.CATEGORY_NOT_REIMBURSABLE,
        Clause.CATEGORY_SCHEDULE,
        Disposition.DISALLOWED,
        _not_reimbursable,
    ),
    Rule(
        "E-5",
        Verdict.MARKUP_NOT_BILLABLE,
        Clause.NO_MARKUP,
        Disposition.DISALLOWED,
        _has_markup,
        needs="surcharge",
    ),
    Rule(
        "E-6",
        Verdict.OVER_CAP,
        Clause.PER_UNIT_CAP,
        Disposition.DISALLOWED,
        lambda expense: _excess(expense) > 0,
        at_issue=_excess,
    ),
    Rule(
        "E-7",
        Verdict.RECEIPT_REQUIRED,
        Clause.RECEIPT_THRESHOLD,
        Disposition.EVIDENCE_REQUIRED,
        _needs_receipt,
        needs="receipt",
    ),
    Rule(
        "E-8",
        Verdict.APPROVAL_REQUIRED,
        Clause.ADVANCE_APPROVAL,
        Disposition.EVIDENCE_REQUIRED,
        _needs_approval,
        needs="approval",
    ),
)
ALLOWED = Rule(
    "E-9",
    Verdict.ALLOWED,
    Clause.NONE,
    Disposition.ALLOWED,
    applies=lambda _: True,
    at_issue=lambda _: Decimal(0),
)


@dataclass(frozen=True, slots=True)
class Ruling:
    rule: Rule
    at_issue: Decimal
    also_breaches: tuple[Clause, ...]
    unchecked: tuple[Clause, ...]
    uncertain: bool
    """An unchecked rule could have applied."""


def rule_on(expense: Expense) -> Ruling:
    """Give a line the first verdict that applies. A refund is always allowed."""
    tried = BREACHES if expense.line.amount > 0 else ()
    outcomes = [(rule, rule.applies(expense)) for rule in tried]
    breached = [rule for rule, applies in outcomes if applies]
    first, *later = breached or [ALLOWED]
    return Ruling(
        rule=first,
        at_issue=first.at_issue(expense),
        also_breaches=() if first is CONFLICT else tuple(rule.clause for rule in later),
        unchecked=tuple(
            rule.clause
            for rule in BREACHES
            if rule.needs and expense.lacks(rule.needs) and rule not in breached
        ),
        uncertain=any(applies is None for _, applies in outcomes),
    )
