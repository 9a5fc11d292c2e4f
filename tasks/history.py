"""Giving a run the history of claims, whole up to its turn."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from adapters.formats import Limits
from adapters.store import Store
from policy.history import Archive, Turn, Version
from tasks.intake import admit

# Without it, every thread of a worker would admit the same entries.
_catching_up = threading.Lock()


@dataclass(frozen=True)
class WholeArchive:
    """Another worker may hold earlier entries unadmitted. This admits them, and never waits."""

    store: Store
    limits: Limits
    up_to: str

    def claims_under(self, keys: Sequence[str], before: Turn, most: int) -> Sequence[Sequence[str]]:
        return self._whole.claims_under(keys, before, most)

    def versions(self, claim_ids: Sequence[str]) -> Sequence[Mapping[Turn, Version]]:
        return self._whole.versions(claim_ids)

    @cached_property
    def _whole(self) -> Archive:
        with _catching_up:
            while entries := self.store.inbox.take_unadmitted(self.up_to):
                admit(self.store, entries, self.limits)
        return self.store.archive
