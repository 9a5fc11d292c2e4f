"""What is asked of the archive. For a list or a total it first catches up with the ledger."""

import datetime as dt
from collections.abc import Iterator, Sequence

from adapters.archive import claims, listings, narrowing, queue, search, sheets
from adapters.archive.events import settled_after
from adapters.archive.records import ClaimFilter, ClaimRecord, EntryKind, LogEntry, Page, Totals
from adapters.ledger.archiving.archiver import Archiver
from adapters.ledger.records import BATCH
from policy.claims.claim import Claim
from policy.review.marks import Marking


class Listings:
    def __init__(self, archiver: Archiver) -> None:
        self._archiver = archiver

    def page(
        self,
        wanted: ClaimFilter,
        cursor: str | None = None,
        size: int = 50,
        worth: listings.Worth | None = None,
    ) -> Page:
        """Claims that need review come largest first, and others newest first within a state."""
        with self._archiver.caught_up() as archive:
            return listings.page(archive, wanted, cursor, size, worth or {})

    def cursor_at(self, claim_id: str, worth: listings.Worth) -> str | None:
        with self._archiver.caught_up() as archive:
            return listings.cursor_at(archive, claim_id, worth)

    def totals(self, wanted: ClaimFilter | None = None) -> Totals:
        """Of the unsettled items of the claims that match."""
        with self._archiver.caught_up() as archive:
            return queue.totals(archive, wanted or ClaimFilter())

    def clients(self) -> list[str]:
        """One spelling of each that has a claim."""
        with self._archiver.caught_up() as archive:
            return narrowing.clients(archive)

    def engagements(self) -> list[str]:
        with self._archiver.caught_up() as archive:
            return narrowing.engagements(archive)

    def months(self, engagement_id: str) -> list[dt.date]:
        with self._archiver.caught_up() as archive:
            return narrowing.months(archive, engagement_id)

    def find(self, wanted: ClaimFilter) -> Iterator[ClaimRecord]:
        """Those that match now, oldest first within each state, less any that change meanwhile."""
        with self._archiver.caught_up() as archive:
            ids = listings.matching_ids(archive, wanted)
        batches = (self.records(ids[start : start + BATCH]) for start in range(0, len(ids), BATCH))
        return (record for batch in batches for record in batch.values() if wanted.admits(record))

    def finished(self, engagement_id: str) -> Iterator[tuple[bytes, bytes]]:
        """The payload and the result of each of an engagement's finished claims, by id."""
        with self._archiver.caught_up() as archive:
            ids = claims.finished_ids(archive, engagement_id)
        for start in range(0, len(ids), BATCH):
            with self._archiver.as_it_stands() as archive:
                batch = claims.payloads_and_results(archive, ids[start : start + BATCH])
            yield from batch

    def search(self, text: str, most: int) -> list[ClaimRecord]:
        with self._archiver.caught_up() as archive:
            return claims.records(archive, search.matching_ids(archive, text, most))

    def sheets_near(self, sent: Sequence[Claim], sender: str | None) -> list[str]:
        """The ids of claims from sheets that may hold the same rows. A `sender` sees its own."""
        with self._archiver.caught_up() as archive:
            return sheets.ids_near(archive, sent, sender)

    def records(self, claim_ids: Sequence[str]) -> dict[str, ClaimRecord]:
        with self._archiver.as_it_stands() as archive:
            return {record.claim_id: record for record in claims.records(archive, claim_ids)}

    def log(self, claim_id: str) -> list[LogEntry]:
        with self._archiver.as_it_stands() as archive:
            return claims.log(archive, claim_id)

    def markings(self, claim_ids: Sequence[str]) -> dict[str, list[Marking]]:
        """Of many claims at once, for `Review.of`."""
        with self._archiver.caught_up() as archive:
            return claims.markings(archive, claim_ids)

    def whole_log(self, kind: EntryKind | None = None) -> Iterator[tuple[str, LogEntry, bytes]]:
        """Of every claim, oldest first: each entry, after its claim's id and before its body."""
        self._archiver.catch_up()
        change = ""
        while True:
            with self._archiver.as_it_stands() as archive:
                batch = claims.entries_after(archive, change, kind, BATCH)
            if not batch:
                return
            yield from batch
            change = batch[-1][1].change

    def settled_after(
        self, change: str, kinds: Sequence[str], most: int
    ) -> list[tuple[str, LogEntry, bytes | None]]:
        """Entries of every claim's log, oldest first. None will later appear between them."""
        with self._archiver.caught_up() as archive:
            return settled_after(archive, change, kinds, most)

    def body(self, claim_id: str, kind: EntryKind, number: int) -> bytes | None:
        with self._archiver.as_it_stands() as archive:
            found = claims.body(archive, claim_id, kind, number)
        return found[1] if found else None
