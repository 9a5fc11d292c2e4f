"""From the claims stream into the ledger. Every worker runs this, so there is no singleton."""

from collections.abc import Sequence

import structlog

from adapters.formats import Limits, identify
from adapters.formats.parsed import PARSED
from adapters.ledger import Store
from adapters.ledger.inbox import Acknowledgement, Admission, StreamEntry
from monitoring import metrics

log = structlog.get_logger()


def admit(
    store: Store, entries: Sequence[StreamEntry], limits: Limits, *, to_check: bool = False
) -> list[Acknowledgement]:
    return store.inbox.admit((x, identify(x.payload, limits, to_check=to_check)) for x in entries)


class Intake:
    def __init__(self, store: Store, limits: Limits, consumer: str) -> None:
        self._store = store
        self._limits = limits
        self._consumer = consumer
        self.paused = False

    def take_new(self, wait_seconds: float) -> int:
        """Admit one batch, waiting a while for it to arrive. Returns its size."""
        return self._admit(self._store.inbox.take(self._consumer, wait_seconds=wait_seconds))

    def take_strays(self) -> None:
        idle = self._store.timing.lease_seconds
        while self._admit(self._store.inbox.take_strays(self._consumer, idle_seconds=idle)):
            pass

    def watch_memory(self) -> None:
        PARSED.forget_old()
        room = self._store.room()
        paused = not room.allows_intake
        if paused != self.paused:
            event = "intake.paused" if paused else "intake.resumed"
            log.warning(event, used=room.used, limit=room.limit)
        self.paused = paused
        metrics.INTAKE_PAUSED.set(paused)

    def _admit(self, entries: Sequence[StreamEntry]) -> int:
        for reply in admit(self._store, entries, self._limits, to_check=True):
            if reply.outcome is not Admission.ACCEPTED:
                log.info("claim.ignored", claim_id=reply.claim_id, why=reply.outcome)
        return len(entries)
