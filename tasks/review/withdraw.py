"""Taking a claim that was sent by mistake out of every total and check, and putting it back."""

import datetime as dt
from collections.abc import Callable

from adapters.ledger import ClaimFilter, ClaimRecord, State, Store
from policy.results.result import Cause, Result
from policy.review.marks import Review, Withdrawal
from tasks.replay import WrongStateError, look_up_unexpired
from tasks.review.answer import InvalidAnswerError
from tasks.review.marks import signed
from tasks.status import look_up

# These checks look across claims, and their findings do not say at which.
_NAMING_NO_CLAIM = ("ceiling", "card-match")


def withdraw(store: Store, claim_id: str, *, by: str, reason: str) -> list[str]:
    """In any state. Returns the claims that are checked again, since a finding may rest on it."""
    by, why = signed(by, reason)
    if not why:
        raise InvalidAnswerError("give a reason for withdrawing it")
    while True:
        change = store.claims.last_change(claim_id)
        record = look_up_unexpired(store, claim_id)
        stated = Withdrawal(was=record.state, reason=why, by=by, at=dt.datetime.now(dt.UTC))
        if store.claims.record_review(record, change, [stated], State.WITHDRAWN):
            break
    last = store.claims.result_at(claim_id, record.revision)

    def rests_on_it(other: ClaimRecord, result: Result) -> bool:
        named = {related.claim_id for finding in result.findings for related in finding.related}
        is_unnamed = any(
            finding.check in _NAMING_NO_CLAIM or "more_related" in finding.details
            for finding in result.findings
        )
        return claim_id in named or (is_unnamed and _are_near(other, result, record, last))

    return _check_again(store, claim_id, store.claims.log(claim_id)[0].at, rests_on_it)


def undo_withdrawal(
    store: Store, claim_id: str, *, by: str, reason: str | None = None
) -> list[str]:
    """It goes back as it was, with its marks. Returns the claims that are checked again."""
    by, reason = signed(by, reason)
    while True:
        change = store.claims.last_change(claim_id)
        record = look_up(store, claim_id)
        if (withdrawal := withdrawal_of(store, record)) is None:
            raise WrongStateError(f"{claim_id} is not withdrawn")
        last = store.claims.result_at(claim_id, record.revision)
        review = Review.of(last, store.claims.markings(claim_id)) if last else None
        state = State.QUEUED if withdrawal.was is State.DONE and not last else withdrawal.was
        now = dt.datetime.now(dt.UTC)
        stated = Withdrawal(undone=True, was=record.state, reason=reason, by=by, at=now)
        if store.claims.record_review(record, change, [stated], state, review):
            break
    since = withdrawal.at

    def was_checked_without_it(other: ClaimRecord, result: Result) -> bool:
        is_near = _are_near(other, result, record, last)
        return other.updated_at >= since and (is_near or result.cause is Cause.REPLAYED)

    return _check_again(store, claim_id, since, was_checked_without_it)


def withdrawal_of(store: Store, record: ClaimRecord) -> Withdrawal | None:
    """None unless the claim is withdrawn."""
    if record.state is not State.WITHDRAWN:
        return None
    latest_first = reversed(store.claims.decisions(record.claim_id))
    return next((each for each in latest_first if isinstance(each, Withdrawal)), None)


def _are_near(other: ClaimRecord, its: Result, record: ClaimRecord, last: Result | None) -> bool:
    is_same_claimant = last is not None and its.claimant == last.claimant
    return is_same_claimant or other.engagement_id == record.engagement_id


def _check_again(
    store: Store, but: str, since: dt.datetime, is_affected: Callable[[ClaimRecord, Result], bool]
) -> list[str]:
    return [
        other.claim_id
        for other in store.claims.find(ClaimFilter([State.DONE], since=since.date()))
        if other.claim_id != but
        and (result := other.result)
        and is_affected(other, result)
        and store.claims.rerun(other, Cause.REPLAYED)
    ]
