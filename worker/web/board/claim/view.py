"""Everything that the claim page shows, gathered from the store."""

import hashlib
from dataclasses import dataclass

from adapters.ledger import ClaimRecord, State
from policy.claims.claim import Claim
from policy.errors import CheckError
from policy.results.result import Result
from policy.terms.engagement import Engagement
from tasks.status import look_up, open_claim
from worker.web.board.claim.history import Revision, history
from worker.web.context import Context


@dataclass(frozen=True, slots=True)
class ClaimView:
    record: ClaimRecord
    history: list[Revision]
    result: Result | None
    claim: Claim | None
    """The claim as it was last sent, unless it is unreadable or the result is of another."""
    terms: Engagement | None
    """The terms in force, from which a reviewer chooses a category."""

    @property
    def is_current(self) -> bool:
        return self.result is not None and _is_current(self.result, self.record)

    @property
    def is_in_progress(self) -> bool:
        return self.record.state in (State.QUEUED, State.RUNNING)

    @property
    def can_answer(self) -> bool:
        return self.is_current and self.terms is not None

    @property
    def terms_used(self) -> Engagement | None:
        """Today's terms must not explain a verdict that other terms gave."""
        used = self.result.provenance.terms_sha256 if self.result else None
        return self.terms if self.terms and self.terms.sha256 == used else None


def claim_view(given: Context, claim_id: str, revision: int | None = None) -> ClaimView:
    """With no such revision, `result` is None. A claim in progress shows its last one meanwhile."""
    claims = given.store.claims
    record = look_up(given.store, claim_id)
    if revision is None and record.state not in (State.FAILED, State.WAITING):
        revision = record.revision
    result = None if revision is None else claims.result_at(claim_id, revision)
    try:
        claim, terms = open_claim(
            given.store, given.limits, claim_id, inline_terms=given.settings.inline_terms
        )
    except CheckError:
        claim, terms = None, None
    if result and not _is_current(result, record):
        last_sent = hashlib.sha256(claims.payload(claim_id) or b"").hexdigest()
        claim = claim if last_sent == result.provenance.input_sha256 else None
    return ClaimView(record, history(claims.published(claim_id)), result, claim, terms)


def _is_current(result: Result, record: ClaimRecord) -> bool:
    return (record.state, record.revision) == (State.DONE, result.revision)
