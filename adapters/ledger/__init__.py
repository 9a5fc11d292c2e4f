"""Everything kept in Redis. The ledger is the truth; a Celery message is only a wake-up."""

from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

from redis import Redis, ResponseError

from adapters.archive.records import ClaimFilter, ClaimRecord, Page
from adapters.ledger import keys, migration
from adapters.ledger.archiving.journal import Journal
from adapters.ledger.budget import Gate, SavedReplies, SharedBudget
from adapters.ledger.claims import Claims
from adapters.ledger.erasure.eraser import Eraser
from adapters.ledger.history import StoredHistoryIndex
from adapters.ledger.inbox import Inbox
from adapters.ledger.leases import Leases
from adapters.ledger.options import ArchiveOptions, Timing
from adapters.ledger.receipts import StoredReceipts
from adapters.ledger.room import Room
from adapters.ledger.scripts import Scripts
from adapters.ledger.terms import TermsRegistry
from adapters.ledger.web.hooks import StoredWebhooks
from adapters.ledger.web.sessions import SignIns
from adapters.ledger.web.uploads import RememberedColumns, WaitingUploads
from adapters.readers.base import Allowance
from adapters.redis.connection import connect
from adapters.redis.info import info, memory
from policy.claims.state import State
from policy.errors import ExpenseCheckError

if TYPE_CHECKING:
    from adapters.ledger.archiving.archiver import Archiver
    from adapters.ledger.archiving.handovers import StoredHandovers
    from adapters.ledger.archiving.listings import Listings
    from adapters.ledger.letters.documents import KeptDocuments
    from adapters.ledger.letters.drafts import StoredDrafts

__all__ = [
    "ArchiveOptions",
    "ClaimFilter",
    "ClaimRecord",
    "Page",
    "State",
    "Store",
    "Timing",
    "connect",
]

_DURABLE = {
    "appendonly": ("yes", "a restart loses claims"),
    "appendfsync": ("always", "a crash can lose claims or publish a result twice"),
    "maxmemory-policy": ("noeviction", "a full Redis drops claims silently"),
}
_EXPIRY_BATCH = 500


class Store:
    def __init__(
        self,
        redis: Redis,
        timing: Timing | None = None,
        archive_options: ArchiveOptions | None = None,
    ) -> None:
        self.redis = redis
        self.timing = timing or Timing()
        self.archive_options = archive_options or ArchiveOptions()
        self._scripts = Scripts(redis)
        self.journal = Journal(redis, self._scripts)
        self.inbox = Inbox(redis, self._scripts)
        self.claims = Claims(redis, self._scripts, lambda: self.listings)
        self.history = self.archive = StoredHistoryIndex(redis)  # Released as `archive`.
        self.leases = Leases(self._scripts, self.timing)
        self.terms = TermsRegistry(redis, self._scripts)
        self.receipts = StoredReceipts(redis, self._scripts, self.archive_options.files_url)
        self.eraser = Eraser(redis, self._scripts)
        self.sign_ins = SignIns(redis, self._scripts)
        self.webhooks = StoredWebhooks(redis, self._scripts)
        self.uploads = WaitingUploads(redis)
        self.remembered_columns = RememberedColumns(redis)
        self.gate = Gate(redis, self._scripts)
        self.replies = SavedReplies(redis, self._scripts, self.timing.retention_seconds)

    @cached_property
    def archiver(self) -> "Archiver":
        from adapters.ledger.archiving.archiver import Archiver  # Most commands need no SQL.

        return Archiver(self.journal, self.terms, self.archive_options)

    @cached_property
    def listings(self) -> "Listings":
        from adapters.ledger.archiving.listings import Listings

        return Listings(self.archiver)

    @cached_property
    def handovers(self) -> "StoredHandovers":
        from adapters.ledger.archiving.handovers import StoredHandovers

        return StoredHandovers(self.archiver, self._scripts)

    @cached_property
    def documents(self) -> "KeptDocuments":
        from adapters.ledger.letters.documents import KeptDocuments  # Nor do most read letters.

        return KeptDocuments(self.redis, self.archive_options.files_url)

    @cached_property
    def drafts(self) -> "StoredDrafts":
        from adapters.ledger.letters.drafts import StoredDrafts

        return StoredDrafts(self.redis)

    @property
    def has_lasting_archive(self) -> bool:
        return bool(self.archive_options.url or self.journal.binding().archive_id)

    def budget(self, allowance: Allowance) -> SharedBudget:
        return SharedBudget(self._scripts, allowance, self.timing.probe_seconds)

    def prepare(self) -> None:
        """Set up an empty Redis, migrate an earlier format, and refuse a later one."""
        version = info(self.redis, "server").get("redis_version")
        if version and int(str(version).partition(".")[0]) < 7:
            raise ExpenseCheckError(f"Redis {version} is too old: 7.0 or later is needed")
        stored = int(self.redis.get(keys.FORMAT) or 0)
        if stored > keys.FORMAT_VERSION:
            raise ExpenseCheckError(
                f"this Redis holds stored format {stored}, and this release reads up to "
                f"{keys.FORMAT_VERSION}: upgrade expensecheck"
            )
        if stored < keys.FORMAT_VERSION:
            migration.refuse_beside_old_workers(self.redis)
            self._scripts.run("prepare", keys.FORMAT_VERSION, uuid4().hex, keys.INTAKE_GROUP)
        if self.redis.exists(keys.MIGRATING):
            migration.migrate(self.redis, self._scripts)
            self.redis.delete(keys.MIGRATING)

    def durability_warnings(self) -> list[str]:
        warnings = self._configuration_warnings()
        if "maxmemory" not in info(self.redis, "memory"):
            warnings.append(
                "Redis does not give its maxmemory through INFO, so nothing stops new claims "
                "before it is full"
            )
        return warnings

    def _configuration_warnings(self) -> list[str]:
        try:
            config = self.redis.config_get(*_DURABLE)
        except ResponseError:
            return ["Redis does not allow CONFIG GET, so its durability could not be checked"]
        return [
            f"Redis has {name} {config.get(name)}, not {wanted}: {risk}"
            for name, (wanted, risk) in _DURABLE.items()
            if config.get(name) != wanted
        ]

    def memory(self) -> tuple[int, int]:
        return memory(self.redis)

    def room(self) -> Room:
        return Room.measure(self._scripts)

    def elect(self, worker: str, seconds: int) -> bool:
        """Whether this worker is, for so many seconds, the one that reports shared gauges."""
        return bool(self._scripts.run("elect", worker, seconds))

    def tidy(self) -> None:
        """Drop admitted stream entries, and what is past its retention."""
        retention = in_streams = self.timing.retention_seconds
        if self.has_lasting_archive:
            retention = self.archive_options.retention_seconds
            if self.archive_options.trims_streams:
                in_streams = min(in_streams, self.archive_options.hot_seconds)
        else:
            self.journal.trim()
        self._scripts.run_each(
            "trim",
            [
                (keys.CLAIMS, 0, keys.INTAKE_GROUP),
                (keys.RESULTS, in_streams),
                (keys.FAILED, in_streams),
            ],
        )
        while self._scripts.run("expire", retention, _EXPIRY_BATCH) == _EXPIRY_BATCH:
            pass
        self.receipts.expire(retention)
        self.inbox.forget_gone_consumers(idle_seconds=86_400)
