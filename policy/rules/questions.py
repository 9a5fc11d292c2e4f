"""Questions: doubts that would change a verdict or an amount if they were right."""

from dataclasses import replace

from policy.claims.reading import Doubt
from policy.results.result import Question
from policy.results.verdicts import Verdict
from policy.results.wording import REASONS
from policy.rules.case import Case
from policy.rules.rulebook import Expense, Ruling, rule_on
from policy.terms.categories import OTHER
from policy.text import counted


def questions_on(
    case: Case, expense: Expense, ruling: Ruling, doubt: Doubt | None
) -> tuple[Question, ...]:
    asked = []
    if expense.category is None and ruling.rule.verdict is Verdict.CATEGORY_NOT_REIMBURSABLE:
        asked.append(_unknown_code(case, expense, ruling))
    if doubt is not None:
        other = rule_on(replace(expense, category=doubt.true_category, units=doubt.covered_units))
        if (other.rule, other.at_issue) != (ruling.rule, ruling.at_issue):
            asked.append(_other_reading(case, doubt, other))
    return tuple(asked)


def _unknown_code(case: Case, expense: Expense, ruling: Ruling) -> Question:
    code = expense.line.category.strip()
    fault = f'The category code "{code}" is unknown' if code else "The category is blank"
    return Question(
        true_category=None,
        covered_units=expense.units,
        evidence=None,
        verdict=ruling.rule.verdict,
        amount_at_issue=case.currency.round(ruling.at_issue),
        text=f"{fault}, and the description did not settle it. What was this expense?",
    )


def _other_reading(case: Case, doubt: Doubt, ruling: Ruling) -> Question:
    category = case.terms.categories.get(doubt.true_category or OTHER)
    reading = category.name if category else "none of the listed categories"
    if category and category.unit:
        reading += f", {counted(doubt.covered_units, category.unit)}"
    outcome = REASONS[ruling.rule.verdict]
    if ruling.at_issue:
        outcome += f", with {case.currency.show(ruling.at_issue)} at issue"
    return Question(
        true_category=doubt.true_category,
        covered_units=doubt.covered_units,
        evidence=doubt.evidence,
        verdict=ruling.rule.verdict,
        amount_at_issue=case.currency.round(ruling.at_issue),
        text=f'The description says "{doubt.evidence}". Is this {reading}? If so: {outcome}.',
    )
