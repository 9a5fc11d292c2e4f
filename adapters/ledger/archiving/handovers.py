"""Hand-overs are recorded in the logs of their claims, and read back from the archive."""

from collections.abc import Mapping
from itertools import chain

from adapters.archive import handovers
from adapters.ledger.archiving.archiver import Archiver
from adapters.ledger.scripts import Scripts
from policy.review.handover import HandoverPart, RecordedPart


class StoredHandovers:
    def __init__(self, archiver: Archiver, scripts: Scripts) -> None:
        self._archiver = archiver
        self._scripts = scripts

    def parts(self, engagement_id: str) -> list[RecordedPart]:
        with self._archiver.caught_up() as archive:
            return handovers.parts(archive, engagement_id)

    def last_changes(self, engagement_id: str) -> dict[str, str]:
        """Of each claim that a hand-over could concern, by id. Ask before reading any of them."""
        with self._archiver.caught_up() as archive:
            return handovers.last_changes(archive, engagement_id)

    def record(
        self, handover_id: str, by: str, parts: Mapping[str, HandoverPart], seen: Mapping[str, str]
    ) -> bool:
        """Every part or, if one of their claims has changed since it was seen, none (False)."""
        stated = chain.from_iterable((x, seen[x], y.model_dump_json()) for x, y in parts.items())
        return bool(self._scripts.run_replicated("hand_over", handover_id, by, *stated))
