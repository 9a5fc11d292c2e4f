"""Running a claim again from its stored input, or dropping one that failed."""

from adapters.archive.records import EntryKind
from adapters.ledger import ClaimFilter, ClaimRecord, State, Store
from policy.errors import ExpenseCheckError
from policy.results.result import Cause
from tasks.status import look_up


class WrongStateError(ExpenseCheckError):
    """The claim is not, or no longer, in a state that allows this."""


def replay(store: Store, claim_id: str, *, force: bool = False) -> None:
    record = look_up_unexpired(store, claim_id)
    if not record.state.is_final:
        raise WrongStateError(f"{claim_id} is {record.state}: it will finish without a replay")
    if record.state is State.DONE and not force:
        raise WrongStateError(f"{claim_id} is done: only a forced replay (--force) revises it")
    _rerun(store, record, Cause.REPLAYED)


def replay_failed(store: Store) -> list[str]:
    failed = store.claims.find(ClaimFilter(states=[State.FAILED]))
    return [record.claim_id for record in failed if store.claims.rerun(record, Cause.REPLAYED)]


def discard(store: Store, claim_id: str) -> None:
    if any(entry.kind is EntryKind.HANDOVER for entry in store.claims.log(claim_id)):
        raise WrongStateError(
            f"{claim_id} has been handed over: withdraw it, so that billing gets a correction"
        )
    if not store.claims.discard(claim_id):
        state = look_up(store, claim_id).state
        raise WrongStateError(f"{claim_id} is {state}: only a failed claim can be discarded")


def look_up_unexpired(store: Store, claim_id: str) -> ClaimRecord:
    record = look_up(store, claim_id)
    if record.expired:
        raise WrongStateError(f"{claim_id} is past its retention: its input is no longer kept")
    if record.state is State.WITHDRAWN:
        raise WrongStateError(f"{claim_id} is withdrawn: it stays as it is until that is undone")
    return record


def _rerun(store: Store, seen: ClaimRecord, cause: Cause) -> None:
    if not store.claims.rerun(seen, cause):
        raise changed_error(seen.claim_id)


def changed_error(claim_id: str) -> WrongStateError:
    return WrongStateError(f"{claim_id} has changed: look at it again")
