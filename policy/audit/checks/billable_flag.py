"""A line's billable flag that disagrees with the terms. Which of the two is right is not said."""

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.rules.rulebook import not_reimbursable, outside_engagement
from policy.terms.parameters import Parameters

_REASONS = {
    "outside-engagement": "it is outside the engagement's matter or period",
    "not-reimbursable": "its category is not reimbursable under the terms",
    "personal": "it is also marked personal",
}


def billable_flag(subject: Subject, _: Parameters) -> Outcomes:
    for spend in subject.costs():
        against = _against(spend)
        reasons = [reason for reason, applies in against.items() if applies]
        if spend.line.billable is None:
            yield Gap("there is no billable flag", spend.number)
        elif reasons:
            if spend.line.billable:
                why = ", and ".join(_REASONS[reason] for reason in reasons)
                yield _found(spend, f"billable, but {why}", reasons)
        elif spend.category is None:
            yield Gap("the category is not known", spend.number)
        elif against["not-reimbursable"] is None:
            yield Gap("it is not settled whether the terms reimburse it", spend.number)
        elif against["outside-engagement"] is None:
            yield Gap("the input has no field for a matter", spend.number)
        elif not spend.line.billable:
            fact = f"it is within the engagement and the terms list {spend.category}"
            yield _found(spend, f"not billable, while {fact} as reimbursable", reasons)


def _against(spend: Spend) -> dict[str, bool | None]:
    """Each reason why the terms would not carry the line. None where it is not known."""
    expense = spend.expense
    possible = (expense, *map(expense.supposing, expense.choices.others))
    answers = {not_reimbursable(each) for each in possible}
    return {
        "outside-engagement": outside_engagement(expense),
        "not-reimbursable": answers.pop() if spend.category and len(answers) == 1 else None,
        "personal": spend.line.personal,
    }


def _found(spend: Spend, marked: str, reasons: list[str]) -> Found:
    return Found(
        lines=[spend.number],
        amount=spend.amount,
        message=f"Line {spend.number} is marked {marked}.",
        details={"marked": "billable" if reasons else "not-billable", "reasons": reasons},
    )
