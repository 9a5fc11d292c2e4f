"""A charge at a listed merchant, or under a listed merchant category code."""

from functools import lru_cache

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.history import merchant_key
from policy.audit.phrases import Phrases
from policy.audit.subject import Spend, Subject
from policy.terms.parameters import Restrictions


def restricted_merchant(subject: Subject, rule: Restrictions) -> Outcomes:
    if not (rule.merchants or rule.mccs):
        yield Gap("the terms list no merchants and no mccs")
    names, as_listed = _names(rule.merchants)
    for spend in subject.costs():
        line = spend.line
        name = names.first_in(merchant_key(line.merchant)) if line.merchant else None
        codes = next((x for x in rule.mccs if line.mcc and x[:4] <= line.mcc <= x[-4:]), None)
        if name or codes:
            yield _found(spend, name and as_listed[name], codes)
        elif line.miles is None:  # Mileage is paid to no merchant.
            if rule.merchants and line.merchant is None:
                yield Gap("there is no merchant to compare", spend.number)
            if rule.mccs and line.mcc is None:
                yield Gap("there is no merchant category code to compare", spend.number)


@lru_cache(maxsize=64)
def _names(merchants: tuple[str, ...]) -> tuple[Phrases, dict[str, str]]:
    as_listed = {merchant_key(each): each for each in merchants}
    return Phrases(as_listed, plurals=False), as_listed


def _found(spend: Spend, name: str | None, codes: str | None) -> Found:
    line = spend.line
    what = f"at {line.merchant}" if name else f"under merchant category code {line.mcc}"
    return Found(
        lines=[spend.number],
        amount=spend.amount,
        message=f"Line {spend.number} is a charge {what}, which is on the restricted list.",
        details={"merchant": line.merchant, "mcc": line.mcc, "listed": name or codes},
    )
