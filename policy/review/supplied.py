"""What a person may supply for a line, and how it joins the claim."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from policy.claims.claim import Claim, Line
from policy.claims.details import BY_HASH
from policy.errors import ErrorCode
from policy.fields import validated

FactName = Literal[
    "city",
    "state",
    "country",
    "grade",
    "matter",
    "flight_hours",
    "distance",
    "miles",
    "quantity",
    "trip_days",
]
FACTS: tuple[str, ...] = get_args(FactName)

_ANY_LINE = {"date": "2000-01-01", "amount": "0"}


def parsed(name: str, text: str) -> Any:
    """The value, read as in a claim: "n/a" is None. Raises `CheckError` if it cannot be one."""
    if name == "grade":
        claim = {"claim_id": "any", "lines": [_ANY_LINE], name: text}
        return validated(Claim, claim, ErrorCode.INVALID_CLAIM).grade
    return getattr(validated(Line, _ANY_LINE | {name: text}, ErrorCode.INVALID_CLAIM), name)


def as_sent(claim: Claim, line: Line, name: str) -> object:
    """What the claim itself states, which nobody may replace. A receipt can always be added."""
    return None if name == "receipt" else getattr(claim if name == "grade" else line, name)


def completed(line: Line, values: Mapping[str, str]) -> Line:
    """A receipt's value names it by its content. The grade belongs to the claim."""
    update = {x: parsed(x, text) for x, text in values.items() if x not in ("grade", "receipt")}
    if receipt := values.get("receipt"):
        attachments = dict.fromkeys((*line.attachments, receipt))
        update |= {"receipt": True, "attachments": tuple(attachments)}
    return line.model_copy(update=update) if update else line


def receipt_name(sha256: str) -> str:
    return f"{BY_HASH}{sha256}"
