"""What the service tells a sender about a claim."""

import datetime as dt
from operator import not_
from typing import Literal

from pydantic import BaseModel, Field

from policy.claims.state import State
from policy.errors import WaitReason
from policy.results.result import ErrorDetail, Result


class Submission(BaseModel):
    claim_id: str
    outcome: Literal["accepted", "duplicate", "stale"]
    notes: tuple[str, ...] = Field(
        default=(), exclude_if=not_, description="What this version replaced."
    )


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
