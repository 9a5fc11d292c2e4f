"""What the terms say of each rule that a line breaches. A row may say other than the whole."""

from decimal import Decimal

from policy.money import currency
from policy.results.result import Ground
from policy.results.verdicts import Clause
from policy.rules.expense import Expense
from policy.rules.rulebook import ALLOWED, BREACHES, MARKUP_KEYS, Ruling
from policy.terms.rows import APPROVAL_KEYS, RECEIPT_KEYS


def grounds_for(expense: Expense, ruling: Ruling) -> tuple[Ground, ...]:
    if ruling.rule is ALLOWED:
        return ()
    breached = (ruling.rule.clause, *ruling.also_breaches)
    return tuple(
        Ground(clause=rule.clause, basis=rule.basis(expense), text=_limit(expense, rule.clause))
        for rule in BREACHES
        if rule.clause in breached
    )


def _limit(expense: Expense, clause: Clause) -> str | None:
    if clause is Clause.RECEIPT_THRESHOLD:
        limits = expense.limits(RECEIPT_KEYS)
        return _needed("A receipt", expense, limits.receipt_threshold, limits.receipt_from)
    if clause is Clause.ADVANCE_APPROVAL and not (expense.row and expense.row.advance_approval):
        limits = expense.limits(APPROVAL_KEYS)
        return _needed("An approval", expense, limits.approval_above, limits.approval_from)
    if clause is Clause.NO_MARKUP and (permitted := expense.limits(MARKUP_KEYS).markup_up_to):
        return f"A stated markup of up to {(permitted * 100).normalize():f}% is permitted."
    return None


def _needed(what: str, expense: Expense, above: Decimal | None, at_least: Decimal | None) -> str:
    show = currency(expense.terms.currency).show
    when = f"from {show(at_least or Decimal(0))}" if above is None else f"above {show(above)}"
    return f"{what} is needed {when}."
