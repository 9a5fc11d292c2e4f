"""Questions: doubts and unknown facts, asked about only if they could change the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_UP, Decimal

from policy.claims.reading import Doubt
from policy.results.result import PossibleOutcome, Question
from policy.results.verdicts import Clause, Verdict
from policy.results.wording import REASONS
from policy.rules.allowance import allowance_for
from policy.rules.case import Case
from policy.rules.expense import Expense
from policy.rules.rulebook import Ruling, rule_on, rule_under_another_cap
from policy.terms.categories import OTHER, TREE, lineage
from policy.terms.rows import ScheduleRow
from policy.terms.when import PLACE_FACTS
from policy.text import counted, listed, normalise

_ASKING = {
    "city": "Which city was this in?",
    "state": "Which state was this in?",
    "country": "Which country was this in?",
    "grade": "What is the claimant's grade?",
    "matter": "Which matter is this for?",
    "flight_hours": "How many hours was the flight?",
    "distance": "How many miles from base was this?",
    "miles": "How many miles was this?",
    "trip_days": "How many days was the trip, counting the first and the last?",
    "quantity": "How many {unit} was this?",
}
_SETTLED_BEFORE_THE_CAP = (
    Verdict.TERMS_CONFLICT,
    Verdict.OUTSIDE_ENGAGEMENT,
    Verdict.CATEGORY_NOT_REIMBURSABLE,
    Verdict.MARKUP_NOT_BILLABLE,
)
_MOST_OUTCOMES_SHOWN = 8


def questions_on_reading(
    case: Case, expense: Expense, ruling: Ruling, doubt: Doubt | None, asked: set[str]
) -> Iterator[Question]:
    """`asked` gathers the claim's unknown codes, so that each is asked about once."""
    if expense.row is None and expense.line.amount > 0:
        yield from _what_it_was(case, expense, ruling, asked)
    if doubt is not None:
        is_as_read = doubt.true_category == case.terms.as_named(expense.category)
        category = expense.category if is_as_read else doubt.true_category
        other = rule_on(replace(expense, category=category, units=doubt.covered_units))
        if not other.same_outcome_as(ruling):
            yield _other_reading(case, expense, doubt, other)


def questions_on_facts(case: Case, expense: Expense, ruling: Ruling) -> Iterator[Question]:
    if expense.choices.others:
        yield from _which_row(case, expense, ruling)
    if _cap_is_open(ruling):
        yield from _which_cap(case, expense, ruling)


def _cap_is_open(ruling: Ruling) -> bool:
    is_unchecked = Clause.PER_UNIT_CAP in ruling.unchecked
    return is_unchecked and ruling.rule.verdict not in _SETTLED_BEFORE_THE_CAP


def _doubts(ruling: Ruling) -> tuple[bool, bool]:
    return _cap_is_open(ruling), ruling.uncertain and ruling.rule.verdict is Verdict.ALLOWED


def _which_row(case: Case, expense: Expense, ruling: Ruling) -> Iterator[Question]:
    facts: dict[str, None] = {}
    outcomes = []
    for choice in expense.choices.others:
        supposed = expense.supposing(choice)
        is_alike = _differ_only_in_cap(case, choice.rows, expense.chosen.rows)
        other = (is_alike and rule_under_another_cap(supposed, ruling)) or rule_on(supposed)
        if other is ruling:
            continue
        if not other.same_outcome_as(ruling) or _doubts(other) != _doubts(ruling):
            facts.update(dict.fromkeys(choice.turns_on))
            rows = {str(row.when): None for row in choice.rows if row}
            outcomes.append(_outcome(case, " and ".join(filter(None, rows)), supposed, other))
    if outcomes:
        shown = [*outcomes[:_MOST_OUTCOMES_SHOWN], _outcome(case, "otherwise", expense, ruling)]
        # A city implies the wider places.
        wider = [fact for fact in PLACE_FACTS if fact in facts][1:]
        asked = [fact for fact in facts if fact not in wider]
        text = " ".join([*map(_ASKING.__getitem__, asked), *(_told(case, x) for x in shown)])
        yield _question(case, expense, shown[0], text, asked, shown)


def _differ_only_in_cap(
    case: Case, rows: Sequence[ScheduleRow | None], others: Sequence[ScheduleRow | None]
) -> bool:
    """The first night's row decides all but the cap. A firm's own cap could make a conflict."""
    row, other = rows[0], others[0]
    if row is None or other is None or row.category in case.terms.firm_caps:
        return False
    return row.apart_from_cap == other.apart_from_cap


def _which_cap(case: Case, expense: Expense, ruling: Ruling) -> Iterator[Question]:
    allowance, row = allowance_for(expense), expense.row
    if not (allowance and allowance.turns_on and row):
        return
    unit = "kilometres" if row.measure == "km" else f"{row.measure}s"
    asked = [_ASKING[fact].format(unit=unit) for fact in allowance.turns_on]
    if row.measure and allowance.cap:
        enough = (10 * allowance.compared / allowance.cap).to_integral_value(ROUND_UP) / 10
        rate = f"{case.currency.code} {allowance.cap:f} a {row.measure}"
        told = f"At {rate}, it is within the cap from {enough.normalize():,f} {unit}."
    else:
        told = "It may be over the cap."
    outcome = _outcome(case, "otherwise", expense, ruling)
    yield _question(case, expense, outcome, " ".join([*asked, told]), allowance.turns_on)


def _what_it_was(
    case: Case, expense: Expense, ruling: Ruling, asked: set[str]
) -> Iterator[Question]:
    """For a line that no row holds, though one might if more were known of its category."""
    if ruling.rule.verdict is Verdict.OUTSIDE_ENGAGEMENT:
        return
    outcome = _outcome(case, "otherwise", expense, ruling)
    if expense.category is None:
        code = normalise(expense.line.category)
        # A line that is not queried would pass unseen without a question of its own.
        if code not in asked or ruling.rule.verdict is Verdict.ALLOWED:
            yield _question(case, expense, outcome, _unsettled(case, expense.line.category.strip()))
        if code and code not in case.terms.category_map:
            asked.add(code)
        return
    outcomes = []
    for kind in (name for name in case.terms.rows if expense.category in lineage(name)[1:]):
        supposed = replace(expense, category=kind)
        if not (other := rule_on(supposed)).same_outcome_as(ruling):
            outcomes.append(_outcome(case, kind, supposed, other))
    if outcomes:
        kinds = listed((each.answer for each in outcomes), "or")
        text = f"Was this {kinds}? {' '.join(_told(case, x) for x in (*outcomes, outcome))}"
        yield _question(case, expense, outcomes[0], text, outcomes=(*outcomes, outcome))


def _unsettled(case: Case, code: str) -> str:
    fault = f'The category code "{code}" is unknown' if code else "The category is blank"
    text = f"{fault}, and the description did not settle it. What was this expense?"
    sharing = sum(normalise(line.category) == normalise(code) for line in case.lines)
    if sharing == 1 or not normalise(code) or normalise(code) in case.terms.category_map:
        return text
    return f"{text} {sharing:,} lines have this code: the terms' category_map can settle them all."


def _outcome(case: Case, answer: str, expense: Expense, ruling: Ruling) -> PossibleOutcome:
    return PossibleOutcome(
        answer=answer,
        verdict=ruling.rule.verdict,
        amount_at_issue=case.currency.round(ruling.at_issue),
        basis=ruling.rule.basis(expense),
    )


def _told(case: Case, outcome: PossibleOutcome) -> str:
    answer = outcome.answer[:1].upper() + outcome.answer[1:]
    return f"{answer}: {_reason(case, outcome.verdict, outcome.amount_at_issue)}."


def _reason(case: Case, verdict: Verdict, at_issue: Decimal) -> str:
    return REASONS[verdict] + (
        f", with {case.currency.show(at_issue)} at issue" if at_issue else ""
    )


def _question(
    case: Case,
    expense: Expense,
    first: PossibleOutcome,
    text: str,
    facts: Sequence[str] = (),
    outcomes: Sequence[PossibleOutcome] = (),
) -> Question:
    return Question(
        true_category=case.terms.as_named(expense.category),
        covered_units=expense.units,
        evidence=None,
        verdict=first.verdict,
        amount_at_issue=first.amount_at_issue,
        text=text,
        facts=tuple(facts),
        outcomes=tuple(outcomes),
    )


def _other_reading(case: Case, expense: Expense, doubt: Doubt, ruling: Ruling) -> Question:
    name = doubt.true_category or OTHER
    category = case.terms.categories.get(name) or TREE.get(name)
    reading = category.name if category else "none of the listed categories"
    if category and category.unit:
        reading += f", {counted(doubt.covered_units, category.unit)}"
    outcome = _reason(case, ruling.rule.verdict, ruling.at_issue)
    source = "description says" if doubt.evidence in expense.line.description else "merchant is"
    return Question(
        true_category=doubt.true_category,
        covered_units=doubt.covered_units,
        evidence=doubt.evidence,
        verdict=ruling.rule.verdict,
        amount_at_issue=case.currency.round(ruling.at_issue),
        text=f'The {source} "{doubt.evidence}". Is this {reading}? If so: {outcome}.',
    )
