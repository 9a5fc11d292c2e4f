"""What the service tells a sender about a claim."""

import datetime as dt
from operator import not_
from typing import Literal, Self

from pydantic import BaseModel, Field

from policy.claims.state import State
from policy.errors import WaitReason
from policy.results.result import ErrorDetail, Result
from policy.review.marks import Mark, Marking, Review, ReviewState


class Submission(BaseModel):
    claim_id: str
    outcome: Literal["accepted", "duplicate", "stale"]
    notes: tuple[str, ...] = Field(
        default=(), exclude_if=not_, description="What this version replaced."
    )


class MarkStatus(Marking):
    lapsed: bool = Field(description="Its item has since changed or gone.")


class ReviewStatus(BaseModel):
    state: ReviewState
    marks: list[MarkStatus] = Field(description="Those that stand, then those that have lapsed.")

    @classmethod
    def of(cls, review: Review) -> Self:
        standing = [
            MarkStatus.model_validate(dict(x.marking) | {"line": x.item.line, "lapsed": False})
            for x in review.items
            if x.marking and x.mark is not Mark.OPEN
        ]
        lapsed = [MarkStatus(**dict(each), lapsed=True) for each in review.lapsed]
        return cls(state=review.state, marks=[*standing, *lapsed])


class ClaimStatus(BaseModel):
    claim_id: str
    state: State
    reason: WaitReason | None = Field(description="Why the claim is waiting.")
    detail: str | None
    revision: int = Field(description="The latest published revision; 0 before the first.")
    client: str | None
    updated_at: dt.datetime
    result: Result | None = Field(description="Null unless the claim is done.")
    error: ErrorDetail | None = Field(description="Null unless the claim has failed.")
    review: ReviewStatus | None = Field(
        default=None, description="Null unless the claim is done. A submitter is shown no marks."
    )
