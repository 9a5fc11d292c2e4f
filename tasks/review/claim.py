"""One revision of a claim, with all that a reviewer needs to judge it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from adapters.formats import Limits
from adapters.ledger import ClaimRecord, State, Store
from policy.claims.claim import Claim, Suppliable
from policy.errors import CheckError
from policy.results.result import Finding, LineResult, Result
from policy.review.marks import MarkedItem, Marking, Review, Withdrawal
from policy.rules.rulebook import ALLOWED, BREACHES
from policy.terms.engagement import Engagement
from tasks.review.history import PublishedRevision, revisions_of
from tasks.status import look_up, open_claim


class RuleLabel(NamedTuple):
    """What names a rule to a reviewer. It cannot be run."""

    id: str
    needs: Suppliable | None


RULES = {rule.clause: RuleLabel(rule.id, rule.needs) for rule in (*BREACHES, ALLOWED)}


@dataclass(frozen=True)
class ClaimView:
    record: ClaimRecord
    published: Sequence[PublishedRevision]
    result: Result | None
    claim: Claim | None
    """The claim as it was last sent, unless it is unreadable or the result is of another."""
    terms: Engagement | None
    """The terms in force, from which a reviewer chooses a category."""
    decisions: Sequence[Marking | Withdrawal]

    @cached_property
    def review(self) -> Review | None:
        """Only the current result can be marked."""
        markings = (each for each in self.decisions if isinstance(each, Marking))
        return Review.of(self.result, markings) if self.result and self.is_current else None

    @property
    def withdrawal(self) -> Withdrawal | None:
        last = (
            self.decisions[-1] if self.record.state is State.WITHDRAWN and self.decisions else None
        )
        return last if isinstance(last, Withdrawal) else None

    def marked(self, about: LineResult | Finding) -> MarkedItem | None:
        """The item that a line or a finding of this result is, if it is one."""
        return self._items.get(id(about))

    def has_form(self, key: str) -> bool:
        """Whether an item with that id can be marked or, for `withdrawal`, the claim withdrawn."""
        if key == "withdrawal":
            return not (self.record.expired or self.withdrawal)
        return any(each.item.id == key for each in self._items.values())

    @cached_property
    def _items(self) -> dict[int, MarkedItem]:
        """By identity, since two findings can be equal."""
        return {id(each.item.about): each for each in self.review.items} if self.review else {}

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

    def uncertain_lines(self) -> set[int]:
        """The lines to which a skipped rule could apply; of an old result, all that skip one."""
        lines = self.result.lines if self.result and self.result.needs_review else ()
        return {line.line for line in lines if line.unchecked and line.uncertain is not False}


def claim_view(
    store: Store, limits: Limits, claim_id: str, revision: int | None = None, *, inline_terms: bool
) -> ClaimView:
    """With no such revision, `result` is None. A claim in progress shows its last one meanwhile."""
    claims = store.claims
    record = look_up(store, claim_id)
    if revision is None and record.state not in (State.FAILED, State.WAITING):
        revision = record.revision
    result = None if revision is None else claims.result_at(claim_id, revision)
    try:
        claim, terms = open_claim(store, limits, claim_id, inline_terms=inline_terms)
    except CheckError:
        claim, terms = None, None
    if result and not _is_current(result, record):
        last_sent = hashlib.sha256(claims.payload(claim_id) or b"").hexdigest()
        claim = claim if last_sent == result.provenance.input_sha256 else None
    published = revisions_of(store, limits, record)
    return ClaimView(record, published, result, claim, terms, claims.decisions(claim_id))


def _is_current(result: Result, record: ClaimRecord) -> bool:
    return (record.state, record.revision) == (State.DONE, result.revision)
