"""What the ledger and the archive both say about a claim. Importing this loads no SQL library."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict

from policy.claims.state import State
from policy.errors import ErrorCode, ExpenseCheckError, WaitReason
from policy.results.result import Failure, Result
from policy.review.concerns import Concern, Total
from policy.review.marks import ReviewState
from policy.text import plain_name

Totals = dict[Concern | None, dict[str, Total]]
"""By concern, then by currency. The key None stands for whole claims."""


class ArchiveError(ExpenseCheckError):
    """The archive cannot be used just now."""


class WrongArchiveError(ArchiveError):
    """The archive is not the one that this Redis has handed its claims to, or it is too old."""


def sortable(change: str) -> str:
    """The id of a journal entry, padded so that it sorts as text. Redis reads either spelling."""
    milliseconds, _, sequence = change.partition("-")
    return f"{int(milliseconds):015}-{int(sequence or 0):08}"


BEGINNING = sortable("0-0")


def concerns_as_text(concerns: Iterable[Concern | None]) -> str:
    """Each ends in a comma, so that a claim with only the concern None is not taken for clear."""
    return "".join(f"{concern or ''}," for concern in concerns)


def concerns_from_text(text: str) -> frozenset[str]:
    return frozenset(text.split(",")[:-1])


class EntryKind(StrEnum):
    VERSION = "version"
    REVISION = "revision"
    FAILURE = "failure"
    ANSWER = "answer"
    MARK = "mark"
    WITHDRAWAL = "withdrawal"
    TERMS = "terms"
    HANDOVER = "handover"


class LogEntry(BaseModel):
    """One thing that happened to a claim or to an engagement's terms. It is never altered.

    A version's payload and a revision's result are large, so they are kept apart as its body.
    """

    model_config = ConfigDict(frozen=True)

    change: Annotated[str, AfterValidator(sortable)]
    """The journal entry that recorded it. These order everything that has happened."""
    kind: EntryKind
    at: dt.datetime
    number: int = 0
    """Of a version, a revision or a version of terms."""
    version: int = 0
    """The version of the claim that it concerns; 0 if that is not known."""
    by: str = ""
    data: str = ""
    """As JSON: a revision's summary, a failure, an answer, a mark, a withdrawal or terms."""


@dataclass(frozen=True, slots=True)
class ClaimRecord:
    claim_id: str
    state: State
    reason: WaitReason | None
    detail: str | None
    revision: int
    digest: str
    updated_at: dt.datetime
    client: str | None
    engagement_id: str | None
    sender: str | None
    """The submitter that owns the id; None if it came from a party that may send any id."""
    code: ErrorCode | None
    concerns: frozenset[str]
    """Empty unless the claim needs review."""
    expired: bool
    """Past its retention: only the digest and the revision counter are left."""
    result_json: str | None = field(repr=False)
    """None unless the claim is done: an earlier revision's result is not the claim's result."""
    failure_json: str | None = field(repr=False)
    reply: str | None = field(repr=False)
    review_state: ReviewState | None = None
    """None unless the claim has a result."""

    @property
    def needs_review(self) -> bool | None:
        """None if the claim has no result to say so."""
        return bool(self.concerns) if self.state is State.DONE and not self.expired else None

    @property
    def result(self) -> Result | None:
        return Result.model_validate_json(self.result_json) if self.result_json else None

    @property
    def failure(self) -> Failure | None:
        return Failure.model_validate_json(self.failure_json) if self.failure_json else None


@dataclass(frozen=True, slots=True)
class ClaimFilter:
    """`since` and `until` are UTC days of the last change of state. Ranges include both ends."""

    states: Collection[State] = ()
    client: str | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    code: ErrorCode | None = None
    needs_review: bool | None = None
    concern: Concern | None = None
    sender: str | None = None
    review: ReviewState | None = None
    closed_since: dt.date | None = None
    engagement: str | None = None
    claimant: str | None = None
    spent_from: dt.date | None = None
    spent_to: dt.date | None = None
    """A claim matches if any of its expenses is dated in the range."""

    @property
    def is_of_the_queue(self) -> bool:
        """Whether it asks only for claims with unsettled items."""
        unsettled = self.review in (ReviewState.OPEN, ReviewState.WAITING)
        return bool(self.needs_review or self.concern or unsettled)

    @property
    def wanted_states(self) -> Collection[State]:
        """A withdrawn claim is listed only to those who ask for that state."""
        return self.states or [state for state in State if state is not State.WITHDRAWN]

    def admits(self, record: ClaimRecord) -> bool:
        """For a record that matched and may have moved on. Its result is not read again."""
        day = record.updated_at.date()
        return (
            record.state in self.wanted_states
            and (self.client is None or plain_name(self.client) == plain_name(record.client))
            and self.review in (None, record.review_state)
            and (self.since or day) <= day <= (self.until or day)
            and self.code in (None, record.code)
            and self.needs_review in (None, record.needs_review)
            and (self.concern is None or self.concern in record.concerns)
            and self.sender in (None, record.sender)
        )


@dataclass(frozen=True, slots=True)
class Page:
    records: list[ClaimRecord]
    next_cursor: str | None
    cursors: dict[str, str] = field(default_factory=dict)
    """By claim id, the cursor that goes on from just after that claim."""


class ClaimUpdate(NamedTuple):
    """A claim as the ledger now has it, and the entries of its log that the archive lacks."""

    claim_id: str
    change: str
    record: ClaimRecord | None
    """None if the claim has been dropped or has expired."""
    entries: Sequence[tuple[LogEntry, bytes | None]]
    """Each with its body."""
    purged: str | None
    """Entries before this change have been dropped or have expired."""
