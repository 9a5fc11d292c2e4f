"""The stated total is not the sum of the lines."""

from collections.abc import Iterator

from policy.case import Case
from policy.result import Finding


def total_mismatch(case: Case) -> Iterator[Finding]:
    if case.claim.stated_total is None:
        return
    money = case.currency
    stated = money.round(case.claim.stated_total)
    summed = money.round(sum(line.amount for line in case.claim.lines))
    if stated != summed:
        yield Finding(
            check="total-mismatch",
            amount=abs(stated - summed),
            message=f"The stated total is {money.show(stated)}; "
            f"the lines add up to {money.show(summed)}.",
            details={"stated_total": str(stated), "sum_of_lines": str(summed)},
        )
