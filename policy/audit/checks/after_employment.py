"""Expenses dated after the claimant's last day of employment."""

from policy.audit.findings import Found, Outcomes
from policy.audit.subject import Subject
from policy.terms.parameters import Parameters
from policy.text import counted


def after_employment(subject: Subject, _: Parameters) -> Outcomes:
    last_day = subject.claim.employment_end
    if last_day is None:
        return  # No gap: most claimants have not left.
    for spend in subject.costs():
        if (days := (spend.date - last_day).days) > 0:
            yield Found(
                lines=[spend.number],
                amount=spend.amount,
                message=f"Line {spend.number} is dated {spend.date}, {counted(days, 'day')} "
                f"after the claimant's employment ended on {last_day}.",
                details={"date": spend.date, "employment_end": last_day},
            )
