"""The part of a line that some of its bill's items make up."""

from collections.abc import Sequence
from decimal import Decimal

from policy.audit.subject import Spend
from policy.claims.details import Item


def claimed_for(items: Sequence[Item], spend: Spend) -> Decimal:
    """In the line's currency. Nothing, if the line is exactly the bill without these items."""
    part, bill = (sum((x.amount for x in each), Decimal(0)) for each in (items, spend.line.items))
    if spend.line.amount == bill - part:
        return Decimal(0)
    return min(part, spend.line.amount)
