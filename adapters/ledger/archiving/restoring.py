"""Bringing Redis and a lasting archive together again, after either has lost data.

Of each claim, the side with the later change is right. Every step can be repeated, and the two
accept each other only after the last, so a restore that is cut short is simply run again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from sqlalchemy import Connection

from adapters.archive import claims, recovery, writing
from adapters.archive.records import BEGINNING, ClaimRecord, EntryKind, LogEntry, sortable
from adapters.formats import Identity
from adapters.ledger import Store, keys
from adapters.ledger.inbox import StreamEntry
from adapters.ledger.records import BATCH, all_claim_ids, named
from adapters.ledger.scripts import Argument, Scripts
from policy.errors import CheckError, ErrorCode, ExpenseCheckError
from policy.results.result import Cause, Failure

_FIELDS = ("place", "change", "version", "cooled", "restoring", "sender")
_LOST = CheckError(
    ErrorCode.INTERNAL_ERROR,
    "this claim was lost when the archive was restored from an older backup: send it again",
)


@dataclass(frozen=True, slots=True)
class MissingChange:
    """A claim that changed after the archive's backup, and that Redis has since forgotten."""

    claim_id: str
    is_lost: bool
    """Its latest version is gone. Otherwise only revisions, answers or earlier versions may be."""
    has_state: bool
    """Redis still knows its outcome, or is still working on it."""


class Restorer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._scripts = Scripts(store.redis)
        self._database = store.archiver.database()
        self._binding = store.journal.binding()
        with self._database.reading() as archive:
            self._progress = writing.progress_of(archive)
        is_another = self._binding.archive_id not in (None, self._progress.archive_id)
        if is_another and self._progress.ledger_id not in ("", self._binding.ledger_id):
            raise ExpenseCheckError(
                f"the archive at {self._database} belongs to another service than this Redis: "
                "check EXPENSECHECK_DATABASE_URL and EXPENSECHECK_REDIS_URL"
            )

    def gaps(self) -> list[MissingChange]:
        """Changes nothing."""
        if self._progress.position >= self._binding.forgotten:
            return []
        found = {}
        remaining = all_claim_ids(self._store.redis)
        while batch := list(islice(remaining, BATCH)):
            with self._database.reading() as archive:
                known = writing.last_changes(archive, batch)
                for claim_id, held in self._held(batch).items():
                    is_forgotten = "cooled" in held and "place" in held
                    if is_forgotten and _change(held) > known.get(claim_id, BEGINNING):
                        found[claim_id] = self._gap(archive, claim_id, held)
        return [found[claim_id] for claim_id in sorted(found)]

    def move_journal_on(self) -> None:
        """So that new changes count as later than archived ones, even if this clock is behind."""
        self._scripts.run("restore_journal", self._progress.position)

    def give_up(self, gaps: Sequence[MissingChange]) -> None:
        def arguments(gap: MissingChange) -> tuple[Argument, ...]:
            failure = Failure.of(_LOST, gap.claim_id, {}).model_dump_json() if gap.is_lost else ""
            return gap.claim_id, Cause.REPLAYED, _LOST.code, failure

        stranded = (gap for gap in gaps if gap.is_lost or not gap.has_state)
        self._scripts.run_each("restore_lost", map(arguments, stranded))

    def expire_dropped(self) -> None:
        """An older Redis takes for archived the claims that have since expired or been erased."""
        remaining = all_claim_ids(self._store.redis)
        while batch := list(islice(remaining, BATCH)):
            with self._database.reading() as archive:
                known = writing.last_changes(archive, batch)
            # Only one that is still in the place 'archived', and no later than this, expires.
            self._store.journal.expire(
                [(x, self._progress.position) for x in batch if x not in known]
            )

    def restore_terms(self) -> int:
        """Returns of how many engagements Redis lacked a version."""
        with self._database.reading() as archive:
            logs = recovery.terms(archive)
        restored = 0
        for engagement_id, archived in logs.items():
            held = self._store.terms.history(engagement_id)
            merged = {entry.change: entry for entry in (*archived, *held)}
            if len(merged) > len(held):
                entries, number = [], 0
                for _, entry in sorted(merged.items()):
                    number = max(number + 1, entry.number)  # An empty Redis starts again at 1.
                    entries.append(entry.model_copy(update={"number": number}).model_dump_json())
                self._scripts.run("restore_terms", engagement_id, *entries)
                restored += 1
        return restored

    def restore_claims(self, identify: Callable[[bytes], Identity]) -> list[str]:
        """Returns the state of each claim that Redis lacked, or had in an earlier state."""
        states: list[str] = []
        last = ""
        while True:
            with self._database.reading() as archive:
                changes = recovery.changes_after(archive, last, BATCH)
                if not changes:
                    return states
                held = self._held(list(changes))
                wanted = [x for x in changes if self._is_behind(held[x], changes[x])]
                records = claims.records(archive, wanted)
                logs = {claim_id: claims.log(archive, claim_id) for claim_id in wanted}
                versions = recovery.versions(archive, wanted)
            for claim_id in wanted:
                self._send_again_if_newer(claim_id, held[claim_id], changes[claim_id])
            self._scripts.run_each("restore_begin", [(claim_id,) for claim_id in wanted])
            # Admission rebuilds all that a version leaves behind: its digest, owner and history.
            self._store.inbox.admit(
                (_entry(version, payload), replace(identify(payload), claim_id=claim_id))
                for claim_id, version, payload in versions
            )
            self._scripts.run_each(
                "restore_claim",
                [_as_it_was(x, changes[x.claim_id], logs[x.claim_id]) for x in records],
            )
            states += (record.state for record in records)
            *_, last = changes

    def finish(self) -> None:
        """Give the archive what only Redis has, and make each accept the other."""
        self._store.archiver.adopt()
        self._store.redis.hset(keys.ARCHIVE, "id", self._progress.archive_id)
        self._store.archiver.catch_up()

    def _held(self, claim_ids: Sequence[str]) -> dict[str, dict[str, str]]:
        reads: Any = self._store.redis.pipeline(transaction=False)
        for claim_id in claim_ids:
            reads.hmget(keys.record(claim_id), _FIELDS)
        return {x: named(_FIELDS, row) for x, row in zip(claim_ids, reads.execute(), strict=True)}

    def _gap(self, archive: Connection, claim_id: str, held: dict[str, str]) -> MissingChange:
        is_here = self._store.redis.hexists(keys.record(claim_id), "payload")
        is_kept = is_here or claims.body(archive, claim_id, EntryKind.VERSION, int(held["version"]))
        return MissingChange(claim_id, is_lost=not is_kept, has_state=held["place"] != "archived")

    def _is_behind(self, held: dict[str, str], archived_change: str) -> bool:
        # What a new Redis holds under an archived id knows nothing of that claim's past.
        is_stranger = self._progress.ledger_id != self._binding.ledger_id and "cooled" not in held
        return is_stranger or "restoring" in held or _change(held) < archived_change

    def _send_again_if_newer(self, claim_id: str, held: dict[str, str], change: str) -> None:
        if "restoring" not in held and _change(held) > change:
            payload: Any = self._store.redis.hget(keys.record(claim_id), "payload")
            if payload:
                self._store.inbox.append([payload], held.get("sender", ""))


def _change(held: dict[str, str]) -> str:
    return sortable(held.get("change", BEGINNING))


def _entry(version: LogEntry, payload: bytes) -> StreamEntry:
    """Its id in the stream is not kept. This one sorts by when it was admitted, then by change."""
    milliseconds, sequence = map(int, version.change.split("-"))
    entry_id = f"{int(version.at.timestamp() * 1000)}-{milliseconds * 1000 + sequence}"
    return StreamEntry(entry_id, payload, sender=version.by)


def _as_it_was(record: ClaimRecord, change: str, log: Sequence[LogEntry]) -> list[Argument]:
    causes = {EntryKind.VERSION: Cause.SUBMITTED, EntryKind.ANSWER: Cause.ANSWERED}
    fields: dict[str, Any] = {
        "digest": record.digest,
        "version": max(entry.version for entry in log),
        "revision": record.revision,
        "updated": record.updated_at.timestamp(),
        "sender": record.sender,
        "client": record.client,
        "code": record.code,
        "error": record.failure_json,
        "reply": record.reply,
    }
    stated = chain.from_iterable(pair for pair in fields.items() if pair[1] is not None)
    return [
        record.claim_id,
        change,
        record.state,
        causes.get(log[-1].kind, Cause.REPLAYED),
        *stated,
    ]
