"""The same charge, or the same receipt file, a second time. The later line is the one named."""

from collections.abc import Iterable, Sequence
from itertools import islice

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.history import Charge, HistoryLine
from policy.audit.subject import Spend, Subject
from policy.terms.parameters import Parameters
from policy.text import counted

_MOST_NAMED = 20


def duplicate(subject: Subject, _: Parameters) -> Outcomes:
    costs = [(spend, subject.history.own[spend.number]) for spend in subject.costs()]
    filed = subject.history.with_own(key for _, own in costs for key in _keys(own.charge))
    firsts = {key: _first_costs(lines) for key, lines in filed.items()}
    for spend, own in costs:
        charge = own.charge
        if not charge.merchant:
            yield Gap("there is no merchant to compare", spend.number)
        alike = firsts[charge.same_charge()] if charge.merchant else []
        matches = {
            "date, merchant and amount": [
                x for x in alike if x < own and _may_be_in(x.charge, subject, own)
            ],
            "receipt file": [x for key in charge.same_receipts() for x in firsts[key] if x < own],
        }
        if related := sorted({each for found in matches.values() for each in found}):
            # Each may be of a different line, and the message names only the first.
            same = [what for what in matches if related[0] in matches[what]]
            yield _found(subject, spend, same, related[:_MOST_NAMED])


def _keys(charge: Charge) -> list[str]:
    return [*([charge.same_charge()] if charge.merchant else []), *charge.same_receipts()]


def _first_costs(lines: Iterable[HistoryLine]) -> list[HistoryLine]:
    return list(islice((each for each in lines if each.charge.amount > 0), _MOST_NAMED))


def _may_be_in(other: Charge, subject: Subject, own: HistoryLine) -> bool:
    """Whether another charge may be in the same currency. Other terms are not known here."""
    has_same_terms = other.shares_engagement_with(own.charge)
    code = other.currency or (subject.money.code if has_same_terms else None)
    return code in (None, own.charge.currency or subject.money.code)


def _found(
    subject: Subject, spend: Spend, same: Sequence[str], related: Sequence[HistoryLine]
) -> Found:
    first, *others = related
    where = "this claim" if first.claim_id == subject.claim.claim_id else first.claim_id
    at_least = "at least " if len(related) == _MOST_NAMED else ""
    more = f", and matches {at_least}{counted(len(others), 'other line')}" if others else ""
    return Found(
        lines=[spend.number],
        amount=spend.amount,
        message=f"Line {spend.number} has the same {', and the same '.join(same)} "
        f"as line {first.line} of {where}{more}.",
        details={"same": same, "date": spend.date, "merchant": spend.line.merchant},
        related=related,
    )
