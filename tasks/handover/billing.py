"""Handing billing the closed lines that it lacks, and corrections to those that it has."""

import datetime as dt
import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from adapters.exports.outgoing.formats import HandoverFormat, handover_file
from adapters.formats import Limits, parse_claim
from adapters.ledger import ClaimRecord, State, Store
from adapters.ledger.archiving.handovers import ReviewedClaim
from policy.review.closed_lines import closed_lines
from policy.review.handover import (
    ClosedLine,
    CorrectionCause,
    Handover,
    HandoverPart,
    HandoverRow,
    replay_handovers,
)
from policy.review.marks import ReviewState
from tasks.handover.history import HandoverSummary, UnknownHandoverError
from tasks.replay import WrongStateError
from tasks.review.marks import signed

_DRY_RUN = "dry-run"
_TRIES = 5
_WHY_HELD = {
    ReviewState.OPEN: "it has open items",
    ReviewState.WAITING: "it waits for the claimant",
}
_WHY_UNFINISHED = {
    State.FAILED: "it could not be checked",
    State.WAITING: "it waits to be checked",
}


@dataclass(frozen=True, slots=True)
class HeldBack:
    claim_id: str
    why: str


class HandoverReport(BaseModel):
    recorded: bool
    """False for a dry run, and where there was nothing to hand over."""
    fingerprint: str
    handover: HandoverSummary
    rows: list[HandoverRow]
    held_back: list[HeldBack]


@dataclass(frozen=True, slots=True)
class Proposal:
    handover: Handover
    held_back: Sequence[HeldBack] = ()
    parts: Mapping[str, HandoverPart] = field(default_factory=dict)
    seen: Mapping[str, str] = field(default_factory=dict)
    """Each claim's last change, as it was before the claim was read."""

    @property
    def fingerprint(self) -> str:
        """The same for two proposals of the same rows."""
        rows = "".join(row.model_dump_json() for row in self.handover.rows)
        return hashlib.sha256(rows.encode()).hexdigest()[:16]

    def report(self, *, is_recorded: bool) -> HandoverReport:
        return HandoverReport(
            recorded=is_recorded and bool(self.handover.rows),
            fingerprint=self.fingerprint,
            handover=HandoverSummary.of(self.handover),
            rows=self.handover.rows,
            held_back=list(self.held_back),
        )


def propose(
    store: Store, limits: Limits, engagement_id: str, *, handover_id: str = _DRY_RUN, by: str = ""
) -> Proposal:
    """What the next hand-over would hold. Nothing is recorded."""
    seen = store.handovers.last_changes(engagement_id)
    if not seen and store.terms.get(engagement_id) is None:
        raise UnknownHandoverError(f"no claim and no terms name the engagement {engagement_id}")
    _, handed = replay_handovers(store.handovers.parts(engagement_id))
    differences, held_back = {}, []
    for claim in store.handovers.reviewed(list(seen)):
        record = claim.record
        lines, absence = _standing_of(claim, engagement_id, limits)
        if absence is CorrectionCause.REOPENED:
            held_back.append(HeldBack(record.claim_id, _why_held(record)))
        if record.state in (State.QUEUED, State.RUNNING):
            continue  # It may well come out the same.
        if any(difference := handed[record.claim_id].difference(lines, absence)):
            differences[record.claim_id] = difference
    whole = {"handover_id": handover_id, "engagement_id": engagement_id, "claims": len(differences)}
    parts = {
        claim_id: HandoverPart(**whole, reversals=reversals, lines=lines)
        for claim_id, (reversals, lines) in differences.items()
    }
    rows = [row for claim_id, part in parts.items() for row in handed[claim_id].apply(part)]
    handover = Handover(handover_id, engagement_id, dt.datetime.now(dt.UTC), by, rows)
    return Proposal(handover, held_back, parts, seen)


def hand_over(
    store: Store,
    limits: Limits,
    engagement_id: str,
    *,
    by: str = "",
    fit_for: HandoverFormat | None = None,
    fingerprint: str | None = None,
) -> Proposal:
    """Records all of the next hand-over, or none of it. One with no rows is not recorded.

    It is refused if it could not be written as `fit_for`, or is not the one with that fingerprint.
    """
    by = by.strip() and signed(by, None)[0]
    for _ in range(_TRIES):
        handover_id = f"{dt.datetime.now(dt.UTC):%Y%m%d}-{secrets.token_hex(4)}"
        made = propose(store, limits, engagement_id, handover_id=handover_id, by=by)
        if fingerprint not in (None, made.fingerprint):
            raise WrongStateError("the lines to hand over have changed: look at them again")
        if not made.parts:
            return made
        if fit_for:
            handover_file(made.handover, fit_for)
        if store.handovers.record(handover_id, by, made.parts, made.seen):
            return made
    raise WrongStateError(f"the claims of {engagement_id} keep changing: try again in a moment")


def _standing_of(
    claim: ReviewedClaim, engagement_id: str, limits: Limits
) -> tuple[list[ClosedLine], CorrectionCause]:
    """The lines that billing should have of a claim, and why it should have no other."""
    record, review, payload = claim
    if record.state is State.WITHDRAWN:
        return [], CorrectionCause.WITHDRAWN
    # A version that cannot be read may name no engagement, and has not moved for that.
    is_unreadable = record.state is State.FAILED and record.engagement_id is None
    if not is_unreadable and (record.engagement_id or "").casefold() != engagement_id.casefold():
        return [], CorrectionCause.MOVED
    if review is None or review.state is not ReviewState.CLOSED:
        return [], CorrectionCause.REOPENED
    sent = parse_claim(payload, limits).lines if payload else ()
    return list(closed_lines(review, {x.line: x.matter for x in sent})), CorrectionCause.DROPPED


def _why_held(record: ClaimRecord) -> str:
    if record.review_state in _WHY_HELD:
        return _WHY_HELD[record.review_state]
    return _WHY_UNFINISHED.get(record.state, "it is being checked")
