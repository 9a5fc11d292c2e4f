"""Keeping an archive in step with the ledger.

A lasting archive is the record, and Redis forgets what it holds. Without one, the archive is a copy
on this machine that can be deleted at any time. Either is filled in the same way: the journal names
what has changed, and its present state is written together with the archive's new position.
"""

import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection

from adapters.archive import claims, writing
from adapters.archive.database import Database
from adapters.archive.records import BEGINNING, ArchiveError, WrongArchiveError
from adapters.archive.writing import Progress
from adapters.ledger.archiving.journal import Binding, Journal, JournalBatch
from adapters.ledger.options import ArchiveOptions
from adapters.ledger.records import BATCH
from adapters.ledger.terms import TermsRegistry

_ENTRIES_A_TRANSACTION = 1000
_LOCK_SECONDS = 30
_REMEDY = ". If the addresses are right, stop the service and run `expensecheck restore`"
_SECONDS_BETWEEN_SWEEPS = 600  # A sweep rewrites SQLite's whole index of words.


class Archiver:
    def __init__(self, journal: Journal, terms: TermsRegistry, options: ArchiveOptions) -> None:
        self._journal = journal
        self._terms = terms
        self._options = options
        self._lasting = Database(options.url) if options.url else None
        self._copy: Database | None = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._opening = threading.Lock()
        # The database's own lock would do, but threads that wait for it hold its connections.
        self._applying = threading.Lock()
        self._next_sweep = 0.0

    @contextmanager
    def caught_up(self) -> Iterator[Connection]:
        """The archive with every change made so far, so that a person sees their own."""
        self.catch_up()
        if self._lasting is None:  # No worker looks after a copy.
            self._sweep_if_due()
        with self.database().reading() as archive:
            yield archive

    @contextmanager
    def as_it_stands(self) -> Iterator[Connection]:
        """Enough for what Redis has forgotten, all of which was committed first."""
        database = self.database()
        with database.reading() as archive:
            # In this order: the archive only moves on, and Redis forgets only what is behind it.
            binding = self._journal.binding()
            self._verify(database, writing.progress_of(archive), binding)
            yield archive

    def catch_up(self) -> None:
        database = self.database()
        binding = self._journal.binding()
        with database.reading() as archive:
            progress = writing.progress_of(archive)
        self._verify(database, progress, binding)
        end = self._journal.after(progress.position, 0).end
        position = progress.position
        is_behind = position != end or progress.ledger_id != binding.ledger_id
        while is_behind:
            before, position = position, self._apply_some(database)
            is_behind = before != position < end
            if database is self._lasting:
                self._journal.committed(position)
        if database is self._lasting and binding.committed < position:
            self._journal.committed(position)  # Its writer may have died before it could say so.

    def keep_up(self, *, is_short_of_room: bool = False) -> None:
        """Catch up, then let Redis forget what is safe, and both what is past its retention."""
        self.catch_up()
        if self._lasting is None:
            return
        hot_seconds = 0 if is_short_of_room else self._options.hot_seconds
        while self._journal.cool(hot_seconds, BATCH) >= BATCH:
            pass
        with self._lasting.reading() as archive:
            cutoff = time.time() - self._options.retention_seconds
            due = claims.closed_before(archive, cutoff, _ENTRIES_A_TRANSACTION)
        if self._journal.expire(due):
            self.catch_up()
        self._sweep_if_due()

    def sweep(self) -> None:
        """Catch up, then clear what deleted rows have left in the database's files."""
        self.catch_up()
        database = self.database()
        with database.writing() as archive:
            writing.sweep(archive)
        if not database.empty_write_ahead_log():
            raise ArchiveError(f"the archive at {database} is held open by a reader: try again")

    def _sweep_if_due(self) -> None:
        if time.monotonic() < self._next_sweep:
            return
        with self.database().reading() as archive:
            is_needed = writing.progress_of(archive).needs_sweep
        if is_needed:
            self._next_sweep = time.monotonic() + _SECONDS_BETWEEN_SWEEPS
            self.sweep()

    def adopt(self) -> None:
        """Take all that this Redis holds, and follow it from now on. Only a restore may do so."""
        database = self.database()
        with database.writing() as archive:
            changes = self._journal.after(BEGINNING, 0)
            position = self._put_everything(archive, database, changes)
            writing.advance(archive, changes.binding.ledger_id, position)

    def database(self) -> Database:
        """The lasting archive if this process or this Redis names one, and otherwise a copy."""
        if self._lasting:
            return self._lasting
        binding = self._journal.binding()
        with self._opening:
            if binding.archive_id is None:
                self._copy = self._copy or Database(f"sqlite:///{quote(str(self._copy_path()))}")
                return self._copy
            if not (binding.file and binding.file.is_file()):
                raise WrongArchiveError(
                    "this Redis hands its claims to a lasting archive, and holds only the recent "
                    "ones: set EXPENSECHECK_DATABASE_URL to that archive"
                )
            self._lasting = self._lasting or Database(f"sqlite:///{quote(str(binding.file))}")
            return self._lasting

    def _copy_path(self) -> Path:
        if wanted := self._options.copy_path:
            try:
                wanted.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                wanted.touch(mode=0o600)
            except OSError:
                pass  # A container may have no home to write in, and a copy can be anywhere.
            else:
                return wanted
        self._folder = tempfile.TemporaryDirectory(prefix="expensecheck-")
        return Path(self._folder.name) / "copy.sqlite"

    def _verify(self, database: Database, progress: Progress, binding: Binding) -> None:
        if database is not self._lasting:
            return
        if binding.archive_id not in (None, progress.archive_id):
            fault = "is not the one that this Redis has handed its claims to"
        elif progress.ledger_id not in ("", binding.ledger_id):
            fault = f"was filled from another Redis, or from one that has lost its data{_REMEDY}"
        elif progress.position < binding.forgotten:
            fault = f"is older than this Redis, which has forgotten claims that it lacks{_REMEDY}"
        elif binding.names(progress.archive_id, database.file) or self._journal.bind(
            progress.archive_id, database.file
        ):
            return
        else:
            fault = "came second: this Redis has just been given another"
        raise WrongArchiveError(f"the archive at {database} {fault}")

    def _apply_some(self, database: Database) -> str:
        """Returns the new position."""
        if not self._applying.acquire(timeout=_LOCK_SECONDS):
            raise ArchiveError(f"the archive at {database} is busy or does not answer")
        try:
            with database.writing() as archive:
                progress = writing.progress_of(archive)
                changes = self._journal.after(progress.position, _ENTRIES_A_TRANSACTION)
                ledger_id = changes.binding.ledger_id
                if changes.is_unbroken and progress.ledger_id == ledger_id:
                    self._put(archive, changes.claim_ids, changes.engagement_ids)
                    position = changes.position
                else:
                    position = self._put_everything(archive, database, changes)
                writing.advance(archive, ledger_id, position)
            return position
        finally:
            self._applying.release()

    def _put_everything(
        self, archive: Connection, database: Database, changes: JournalBatch
    ) -> str:
        if database is not self._lasting:
            writing.empty(archive)
        self._put(archive, self._journal.all_claim_ids(), self._terms.ids())
        return changes.end

    def _put(
        self, archive: Connection, claim_ids: Iterable[str], engagement_ids: Iterable[str]
    ) -> None:
        for engagement_id in engagement_ids:
            writing.put_terms(archive, engagement_id, self._terms.history(engagement_id))
        remaining = iter(claim_ids)
        while batch := list(islice(remaining, BATCH)):
            known = dict.fromkeys(batch, BEGINNING) | writing.last_changes(archive, batch)
            writing.put_claims(archive, list(self._journal.updates(known)))
