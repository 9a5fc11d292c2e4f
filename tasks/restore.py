"""Reconciling Redis and the lasting archive, after either was lost or restored from a backup."""

from dataclasses import dataclass

from adapters.formats import Limits, identify
from adapters.ledger import State, Store, keys
from adapters.ledger.archiving.restoring import Restorer
from policy.errors import ExpenseCheckError


@dataclass(frozen=True, slots=True)
class Restoration:
    is_done: bool
    """False if nothing was changed, because there is a loss that has not been accepted."""
    lost: list[str]
    """Claims that have to be sent again."""
    incomplete: list[str]
    """Claims that may lack revisions, answers or earlier versions."""
    engagements: int = 0
    claims: int = 0
    unfinished: int = 0
    receipts: int = 0
    webhooks: int = 0
    """Those that Redis holds. None is put back, since their secrets stay out of the archive."""


def restore(store: Store, limits: Limits, *, accept_loss: bool = False) -> Restoration:
    if not store.has_lasting_archive:
        raise ExpenseCheckError("there is no archive to restore: set EXPENSECHECK_DATABASE_URL")
    if store.redis.exists(keys.REPORTER):
        raise ExpenseCheckError(
            "a worker has run on this Redis in the last ten seconds: stop the workers and the "
            "servers, then try again"
        )
    restorer = Restorer(store)
    gaps = restorer.gaps()
    lost = [gap.claim_id for gap in gaps if gap.is_lost]
    incomplete = [gap.claim_id for gap in gaps if not gap.is_lost]
    if gaps and not accept_loss:
        return Restoration(False, lost, incomplete)
    restorer.move_journal_on()
    restorer.give_up(gaps)
    restorer.expire_dropped()
    engagements = restorer.restore_terms()
    states = restorer.restore_claims(lambda payload: identify(payload, limits))
    receipts = store.receipts.recover()
    restorer.finish()
    unfinished = sum(not State(state).is_final for state in states)
    hooks = len(store.webhooks.all())
    return Restoration(
        True, lost, incomplete, engagements, len(states), unfinished, receipts, hooks
    )
