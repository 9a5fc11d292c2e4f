"""A person's reading of a line."""

import datetime as dt
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from policy.claims.claim import Claim
from policy.claims.reading import PERSON, Reading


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


def answered_readings(claim: Claim, answers: Sequence[Answer]) -> dict[int, Reading]:
    """The latest answer for each line whose content is still what the person saw."""
    if not answers:
        return {}
    latest = {answer.fingerprint: answer for answer in answers}
    return {
        line: Reading(answer.true_category, answer.covered_units, PERSON, answered_by=answer.by)
        for line, fingerprint in claim.fingerprints().items()
        if (answer := latest.get(fingerprint))
    }
