"""Turning a model's reply into readings. Whatever else it says is dropped here."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel, ConfigDict, Field

from adapters.readers.hosted.model import InvalidReplyError, reply_as
from policy.claims.claim import MOST_UNITS
from policy.claims.reading import Doubt, LineText, Reading
from policy.quoted import DetailName, QuotedDetail
from policy.terms.categories import OTHER


class _ReplyDetail(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="ignore")

    name: DetailName
    value: str
    quote: str


class _ReplyLine(BaseModel):
    model_config = ConfigDict(strict=True, extra="ignore")

    line: int
    true_category: str | None
    covered_units: int = Field(ge=0, le=MOST_UNITS)
    evidence: str | None = None
    sure: bool = True
    details: list[_ReplyDetail] = []


class _Reply(BaseModel):
    lines: list[_ReplyLine]


def parse_reply(
    reply: str, lines: Sequence[LineText], categories: Collection[str], read_by: str
) -> dict[int, Reading]:
    """The readings by line number. Their quotes are checked later, as any reader's are."""
    asked = {text.line: text for text in lines}
    readings: dict[int, Reading] = {}
    for index, said in enumerate(reply_as(_Reply, reply).lines):
        if said.line not in asked:
            raise InvalidReplyError(f"lines[{index}].line: there is no line {said.line}")
        if said.line in readings:
            raise InvalidReplyError(f"lines[{index}].line: line {said.line} is answered twice")
        if said.true_category is not None and said.true_category not in categories:
            raise InvalidReplyError(f"lines[{index}].true_category: not one of the categories")
        readings[said.line] = _reading(said, asked[said.line], read_by)
    return readings


def _reading(said: _ReplyLine, text: LineText, read_by: str) -> Reading:
    category = said.true_category or text.category
    if category == OTHER and text.category is None:
        category = None
    details = tuple(QuotedDetail(each.name, each.value, each.quote) for each in said.details)
    reading = Reading(category, said.covered_units, read_by, said.evidence or None, details=details)
    if said.sure:
        return reading
    facts = tuple(each for each in details if each.name != "category")
    if reading.departs_from(text):
        doubt = Doubt(category, said.covered_units, said.evidence or "")
    elif finer := next((each for each in details if each.name == "category"), None):
        doubt = Doubt(finer.value, said.covered_units, finer.quote)
    else:
        return reading
    return Reading(text.category, text.units, read_by, doubt=doubt, details=facts)
