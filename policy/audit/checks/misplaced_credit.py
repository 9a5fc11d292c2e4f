"""A refund is always allowed, but one from another matter or period credits the wrong client."""

from policy.audit.findings import Found, Outcomes
from policy.audit.subject import Subject
from policy.rules.rulebook import basis_of_scope, outside_engagement
from policy.terms.parameters import Parameters


def misplaced_credit(subject: Subject, _: Parameters) -> Outcomes:
    matters = subject.terms.all_matters
    only_matter = matters[0] if len(matters) == 1 else None
    for spend in subject.spends:
        if spend.amount <= 0 and outside_engagement(spend.expense):
            yield Found(
                lines=[spend.number],
                amount=spend.amount,
                message=f"Line {spend.number} is a credit outside the engagement's "
                "matter or period.",
                details={"matter": spend.line.matter or only_matter, "date": spend.date},
                basis=basis_of_scope(spend.expense),
            )
