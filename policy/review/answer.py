"""What people say of a line: its reading, what it was missing, or that they take either back."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import BaseModel, ConfigDict

from policy.claims.claim import Claim, Line
from policy.claims.reading import PERSON, Reading
from policy.results.result import SuppliedValue
from policy.review.supplied import as_sent, completed
from policy.rules.case import Case

Retractable = Literal["answer", "supplied"]


class Answer(BaseModel):
    """Carries the line's text too, so that the log of answers can train a reader."""

    model_config = ConfigDict(frozen=True)

    line: int
    fingerprint: str
    coded_category: str | None
    units: int
    description: str
    true_category: str
    covered_units: int
    by: str
    at: dt.datetime


class Supply(BaseModel):
    """Facts, an approval reference or a receipt, by the name of each."""

    model_config = ConfigDict(frozen=True)

    line: int
    fingerprint: str
    values: dict[str, str]
    by: str
    at: dt.datetime


class TakingBack(BaseModel):
    model_config = ConfigDict(frozen=True)

    line: int
    fingerprint: str
    taken_back: Retractable
    by: str
    at: dt.datetime


LineStatement = Answer | Supply | TakingBack
"""An entry in a claim's log of answers."""


@dataclass(slots=True)
class Standing:
    """The latest word on each line, by its fingerprint, less what was taken back."""

    answers: dict[str, Answer] = field(default_factory=dict)
    supplied: dict[str, dict[str, SuppliedValue]] = field(default_factory=dict)


def standing(log: Sequence[LineStatement]) -> Standing:
    stands = Standing()
    for each in log:
        if isinstance(each, Answer):
            stands.answers[each.fingerprint] = each
        elif isinstance(each, Supply):
            if "grade" in each.values:  # A claimant has one, whichever line it is given on.
                for values in stands.supplied.values():
                    values.pop("grade", None)
            stands.supplied.setdefault(each.fingerprint, {}).update(
                (name, SuppliedValue(name=name, value=value, supplied_by=each.by))
                for name, value in each.values.items()
            )
        elif each.taken_back == "answer":
            stands.answers.pop(each.fingerprint, None)
        else:
            stands.supplied.pop(each.fingerprint, None)
    return stands


def apply_answers(
    case: Case, readings: Mapping[int, Reading], log: Sequence[LineStatement]
) -> tuple[Case, Mapping[int, Reading]]:
    """What to recheck, once all that people have said of the claim's lines is taken in."""
    if not log:
        return case, readings
    answered = answered_readings(case.claim, log)
    for line in answered.keys() & readings.keys():
        # An answer gives the category and the units. A city or a distance that was read stays.
        kept = tuple(each for each in readings[line].details if each.name != "category")
        answered[line] = replace(answered[line], details=kept)
    supplied = _supplied_by_line(case.claim, standing(log))
    return with_supplied(case, supplied), {
        **readings,
        **answered,
    }


def answered_readings(claim: Claim, answers: Sequence[LineStatement]) -> dict[int, Reading]:
    """The latest answer for each line whose content is still what the person saw."""
    latest = standing(answers).answers
    return {
        line: Reading(answer.true_category, answer.covered_units, PERSON, answered_by=answer.by)
        for line, fingerprint in claim.fingerprints().items()
        if (answer := latest.get(fingerprint))
    }


def _supplied_by_line(claim: Claim, stands: Standing) -> dict[int, tuple[SuppliedValue, ...]]:
    fingerprints = claim.fingerprints()
    return {
        line.line: tuple(
            each
            for each in stands.supplied.get(fingerprints[line.line], {}).values()
            if as_sent(claim, line, each.name) is None
        )
        for line in claim.lines
    }


def with_supplied(case: Case, supplied: Mapping[int, tuple[SuppliedValue, ...]]) -> Case:
    """`supplied` has an entry for every line."""
    claim = case.claim

    def with_values(lines: Sequence[Line]) -> tuple[Line, ...]:
        return tuple(completed(x, {v.name: v.value for v in supplied[x.line]}) for x in lines)

    grades = (x.value for values in supplied.values() for x in values if x.name == "grade")
    update = {"lines": with_values(claim.lines), "grade": next(grades, claim.grade)}
    claim = claim.model_copy(update=update)
    return replace(case, claim=claim, lines=with_values(case.lines), supplied=supplied)
