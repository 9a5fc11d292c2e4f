"""Expenses that were too old when the claim was submitted, or are dated after it."""

import datetime as dt
from calendar import monthrange

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.claims.details import Trip
from policy.terms.parameters import AgeLimit
from policy.text import counted


def claim_age(subject: Subject, rule: AgeLimit) -> Outcomes:
    submitted, trip = subject.claim.submitted, subject.claim.trip
    if submitted is None:
        yield Gap("it has no date of submission")
        return
    for spend in subject.costs():
        start = spend.date if spend.date > submitted else _start(spend.date, rule, trip)
        if spend.date <= submitted and (submitted - start).days <= rule.days:
            continue
        if rule.counted_from == "trip-end" and trip is None and spend.date <= submitted:
            yield Gap("there are no trip dates, so days count from the expense", spend.number)
        yield _found(spend, start, submitted, rule)


def _start(day: dt.date, rule: AgeLimit, trip: Trip | None) -> dt.date:
    if rule.counted_from == "month-end":
        return day.replace(day=monthrange(day.year, day.month)[1])
    return max(day, trip.end) if trip and rule.counted_from == "trip-end" else day


def _found(spend: Spend, start: dt.date, submitted: dt.date, rule: AgeLimit) -> Found:
    age = (submitted - start).days
    side, limit = ("after", "") if age < 0 else ("before", f"; the limit is {rule.days}")
    span = rule.counted_from.removesuffix("-end")
    ended = "" if start == spend.date else f" and its {span} ended on {start},"
    return Found(
        lines=[spend.number],
        amount=spend.amount,
        message=f"Line {spend.number} is dated {spend.date},{ended} {counted(abs(age), 'day')} "
        f"{side} the claim was submitted on {submitted}{limit}.",
        details={
            "date": spend.date,
            "submitted": submitted,
            "age": age,
            "days": rule.days,
            **({} if rule.counted_from == "expense" else {"counted_from": start}),
        },
    )
