"""Giving a run the history of claims, complete up to its own submission."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from adapters.formats import Limits
from adapters.ledger import Store
from policy.audit.history import HistoryIndex, SubmissionOrder, Version
from policy.audit.history.tally import Tallies
from tasks.submit.intake import admit

# Without it, every thread of a worker would admit the same entries.
_catching_up = threading.Lock()
_MOST_BATCHES_A_RUN = 3


class HistoryBehindError(Exception):
    """The run has admitted its share of the earlier entries, and other claims are due a turn."""


@dataclass(frozen=True)
class CaughtUpHistoryIndex:
    """Another worker may hold earlier entries unadmitted. This admits them, and never waits."""

    store: Store
    limits: Limits
    up_to: str

    @property
    def tallies(self) -> Tallies:
        return self._complete.tallies

    def claims_under(
        self, keys: Sequence[str], before: SubmissionOrder, most: int, also: str | None = None
    ) -> Sequence[Sequence[str]]:
        return self._complete.claims_under(keys, before, most, also)

    def versions(self, claim_ids: Sequence[str]) -> Sequence[Mapping[SubmissionOrder, Version]]:
        return self._complete.versions(claim_ids)

    def as_filed(self, version: Version) -> Version:
        return self.store.history.as_filed(version)

    @cached_property
    def _complete(self) -> HistoryIndex:
        with _catching_up:
            for _ in range(_MOST_BATCHES_A_RUN):
                if not (entries := self.store.inbox.take_unadmitted(self.up_to)):
                    return self.store.history
                admit(self.store, entries, self.limits)
        raise HistoryBehindError
