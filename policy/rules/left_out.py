"""Lines that are not going to the client, so that its terms have nothing to say of them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Literal

from policy.claims.claim import Line
from policy.text import folded, normalise

LeftOut = Literal["not-billable", "reversed"]


def lines_left_out(lines: Sequence[Line]) -> dict[int, LeftOut]:
    """By line number. A refund reverses one charge: by preference, one that is described alike."""
    left_out: dict[int, LeftOut] = {x.line: "not-billable" for x in lines if x.billable is False}
    refunds = [line for line in lines if line.amount < 0 and line.line not in left_out]
    charges = defaultdict(list)
    for line in lines if refunds else ():
        if line.amount > 0 and line.line not in left_out:
            charges[_purchase(line)].append(line)
    for refund in refunds:
        if candidates := charges[_purchase(refund)]:
            alike = (x for x in candidates if folded(x.description) in folded(refund.description))
            charge = next(alike, candidates[0])
            candidates.remove(charge)
            left_out[charge.line] = left_out[refund.line] = "reversed"
    return left_out


def _purchase(line: Line) -> Hashable:
    names = (line.category, line.matter, line.merchant)
    return abs(line.amount), line.currency, *(normalise(name or "") for name in names)
