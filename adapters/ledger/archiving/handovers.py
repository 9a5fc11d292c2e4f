"""Hand-overs are recorded in the logs of their claims, and read back from the archive."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from adapters.archive import claims, handovers
from adapters.archive.records import ArchiveError, ClaimRecord
from adapters.ledger.archiving.archiver import Archiver
from adapters.ledger.records import BATCH
from adapters.ledger.scripts import Scripts
from policy.review.handover import HandoverPart, RecordedPart
from policy.review.marks import Review


class ReviewedClaim(NamedTuple):
    record: ClaimRecord
    review: Review | None
    """None unless it is done."""
    payload: bytes | None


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

    def open_ids(self, engagement_id: str | None) -> list[str]:
        """Of the claims with an open item. None stands for every engagement."""
        with self._archiver.caught_up() as archive:
            return handovers.open_ids(archive, engagement_id)

    def reviewed(self, claim_ids: Sequence[str]) -> Iterator[ReviewedClaim]:
        for start in range(0, len(claim_ids), BATCH):
            batch = claim_ids[start : start + BATCH]
            with self._archiver.as_it_stands() as archive:
                records, markings = claims.records(archive, batch), claims.markings(archive, batch)
                payloads = claims.latest_payloads(archive, batch)
            for record in records:
                result = record.result
                review = Review.of(result, markings[record.claim_id]) if result else None
                yield ReviewedClaim(record, review, payloads.get(record.claim_id))

    def record(
        self, handover_id: str, by: str, parts: Mapping[str, HandoverPart], seen: Mapping[str, str]
    ) -> bool:
        """Every part or, if one of their claims has changed since it was seen, none (False)."""
        stated = chain.from_iterable((x, seen[x], y.model_dump_json()) for x, y in parts.items())
        if not self._scripts.run_replicated("hand_over", handover_id, by, *stated):
            return False
        # Lines whose record was lost would be billed twice, so it does not wait for a worker.
        with suppress(ArchiveError):
            self._archiver.catch_up()
        return True
