"""The Celery task that reads a draft's documents. As with claims, its message is only a wake-up."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import structlog
from celery import Celery, shared_task
from pydantic_core import to_jsonable_python
from redis import RedisError
from redis.exceptions import LockError
from redis.lock import Lock

from adapters.archive.records import ArchiveError
from adapters.documents import DocumentLimits
from adapters.ledger import Store
from policy.errors import ExpenseCheckError
from policy.letters.clauses import Extractor
from policy.letters.complete import given_keys
from policy.letters.draft import TermsDraft
from policy.letters.merging import merged
from policy.letters.rows import Keys
from policy.letters.working import WorkingDraft
from policy.terms.rows import RECEIPT_KEYS
from tasks.checking.check_claim import wake_up
from tasks.letters.draft import draft_from
from tasks.letters.gather import gather
from tasks.terms.documents import content_of, forget_unused

if TYPE_CHECKING:
    from celery import Task

log = structlog.get_logger()

_NAME = "expensecheck.draft_terms"
_MOST_ATTEMPTS = 3


@shared_task(bind=True, name=_NAME, typing=False)
def read_draft(task: "Task[Any, None]", draft_id: str) -> None:
    task.app.conf.expensecheck_draft(draft_id)


class DraftReader:
    """Reads one draft at a time, so that a worker's other threads stay free for claims."""

    def __init__(
        self,
        store: Store,
        extractor: Callable[[], Extractor],
        warnings: Callable[[], tuple[str, ...]],
        limits: DocumentLimits,
    ) -> None:
        self._store = store
        self._extractor = extractor
        self._warnings = warnings
        self._limits = limits
        self._busy = threading.Lock()
        self._lease: Lock | None = None

    def install(self, app: Celery) -> None:
        app.conf.expensecheck_draft = self.run

    def keep_up(self) -> None:
        """Renew the lease, or else wake the drafts that wait, such as those of a dead worker."""
        if lease := self._lease:
            with suppress(LockError):
                lease.reacquire()
        elif waiting := self._store.drafts.to_wake():
            self._store.leases.wake(wake_up(draft_id, _NAME) for draft_id in waiting)

    def run(self, draft_id: str) -> None:
        if not self._busy.acquire(blocking=False):
            return
        try:
            with self._store.drafts.lease(draft_id, self._store.timing.lease_seconds) as lease:
                self._lease = lease
                self._attempt(draft_id, lease)
        except (RedisError, ArchiveError) as error:  # It still waits, and is woken again.
            log.info("draft.put_off", draft_id=draft_id, error=type(error).__name__)
        finally:
            self._lease = None
            self._busy.release()

    def _attempt(self, draft_id: str, lease: Lock) -> None:
        def save(changed: WorkingDraft) -> None:
            with self._store.drafts.alone(draft_id):
                if lease.owned() and self._store.drafts.get(draft_id):
                    self._store.drafts.save(changed)

        waiting = self._store.drafts.get(draft_id)
        if waiting is None or not waiting.unread:
            return
        draft = waiting.but(attempts=waiting.attempts + 1)
        try:
            if draft.attempts > _MOST_ATTEMPTS:
                raise ExpenseCheckError("workers kept stopping on these documents")
            save(draft)
            read = self._read(draft, lambda step: save(draft.but(progress=step)))
        except (RedisError, ArchiveError):
            raise
        except ExpenseCheckError as error:
            read = draft.but(failure=str(error))
        except Exception:
            log.exception("draft.crashed", draft_id=draft_id)
            read = draft.but(failure="a fault in expensecheck stopped it; the log has the details")
        save(read.but(unread={}, progress="", revision=draft.revision + 1))
        forget_unused(self._store, [*draft.documents.values(), *draft.unread.values()])
        log.info("draft.read", draft_id=draft_id, failed=bool(read.failure))

    def _read(self, draft: WorkingDraft, tell: Callable[[str], None]) -> WorkingDraft:
        """Only what the new documents change is carried over, so a person's edits stand."""
        if draft.documents and not draft.report:
            draft = draft.but(report=self._report(draft, draft.documents, tell))
            draft = draft.but(settled=dict.fromkeys(draft.unsettled, "earlier"))
        documents = draft.documents | draft.unread
        report = self._report(draft, documents, tell)
        before = (draft.report and draft.report.terms) or _with_nothing_read(draft.terms)
        terms = merged(draft.terms, *to_jsonable_python([before, report.terms or before]))
        terms.pop("draft", None)
        read = draft.but(terms=terms, documents=documents, report=report)
        same = {key for key, x in read.clauses.items() if draft.clauses.get(key) == x}
        return read.but(settled={key: how for key, how in draft.settled.items() if key in same})

    def _report(
        self, draft: WorkingDraft, documents: Mapping[str, str], tell: Callable[[str], None]
    ) -> TermsDraft:
        stated = {
            key: draft.terms[key] for key in ("engagement_id", "currency") if draft.terms.get(key)
        }
        kinds = {name: kind for name, kind in draft.kinds.items() if name in documents}
        gathered = gather(
            [(name, content_of(self._store, sha256)) for name, sha256 in documents.items()],
            self._limits,
            engagement_id=stated.get("engagement_id"),
            kinds=kinds,
            include=kinds.keys() | (draft.used_documents.keys() - draft.unread.keys()),
            progress=tell,
        )
        for document in gathered.documents:
            self._store.documents.save_reading(document)
        tell("Finding the clauses")
        report = draft_from(gathered, self._extractor(), given_keys(stated))
        return report.model_copy(update={"warnings": (*self._warnings(), *report.warnings)})


def _with_nothing_read(own: Keys) -> Keys:
    """What a draft has where the documents are silent, which must not replace what was typed."""
    return {"unlisted": "ask"} | ({"receipt_threshold": None} if RECEIPT_KEYS & own.keys() else {})
