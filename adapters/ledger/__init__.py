"""Everything kept in Redis. The ledger is the truth; a Celery message is only a wake-up."""

from redis import Redis, ResponseError

from adapters.ledger import keys
from adapters.ledger.budget import Gate, SavedReplies, SharedBudget
from adapters.ledger.claims import ClaimFilter, ClaimRecord, Claims
from adapters.ledger.connection import Scripts, connect
from adapters.ledger.history import StoredHistoryIndex
from adapters.ledger.inbox import Inbox
from adapters.ledger.leases import Leases, Timing
from adapters.ledger.listings import Listings, Page
from adapters.ledger.receipts import StoredReceipts
from adapters.ledger.terms import TermsRegistry
from adapters.readers.base import Allowance
from policy.claims.state import State
from policy.errors import ExpenseCheckError

__all__ = ["ClaimFilter", "ClaimRecord", "Page", "State", "Store", "Timing", "connect"]

_DURABLE = {
    "appendonly": ("yes", "a restart loses claims"),
    "appendfsync": ("always", "a crash can lose claims or publish a result twice"),
    "maxmemory-policy": ("noeviction", "a full Redis drops claims silently"),
}
_EXPIRY_BATCH = 500


class Store:
    def __init__(self, redis: Redis, timing: Timing | None = None) -> None:
        self.redis = redis
        self.timing = timing or Timing()
        self._scripts = Scripts(redis)
        self.inbox = Inbox(redis, self._scripts)
        self.claims = Claims(redis, self._scripts)
        self.history = self.archive = StoredHistoryIndex(redis)  # Released as `archive`.
        self.listings = Listings(redis, self.claims)
        self.leases = Leases(self._scripts, self.timing)
        self.terms = TermsRegistry(redis, self._scripts)
        self.receipts = StoredReceipts(redis, self._scripts)
        self.gate = Gate(redis, self._scripts)
        self.replies = SavedReplies(redis, self._scripts, self.timing.retention_seconds)

    def budget(self, allowance: Allowance) -> SharedBudget:
        return SharedBudget(self._scripts, allowance, self.timing.probe_seconds)

    def prepare(self) -> None:
        """Set up an empty Redis, and refuse one that this release cannot use."""
        version = self.redis.info("server")["redis_version"]
        if int(str(version).partition(".")[0]) < 7:
            raise ExpenseCheckError(f"Redis {version} is too old: 7.0 or later is needed")
        stored = self.redis.get(keys.FORMAT)
        if stored is None:
            self.redis.set(keys.FORMAT, keys.FORMAT_VERSION, nx=True)
            self.inbox.create_group()
        elif int(stored) > keys.FORMAT_VERSION:
            raise ExpenseCheckError(
                f"this Redis holds stored format {int(stored)}, and this release reads up to "
                f"{keys.FORMAT_VERSION}: upgrade expensecheck"
            )

    def durability_warnings(self) -> list[str]:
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
        """Bytes in use, and the limit (0 for none)."""
        info = self.redis.info("memory")
        return info["used_memory"], info["maxmemory"]

    def elect(self, worker: str, seconds: int) -> bool:
        """Whether this worker is, for so many seconds, the one that reports shared gauges."""
        return bool(self._scripts.run("elect", worker, seconds))

    def tidy(self) -> None:
        """Drop admitted stream entries, and what is past its retention."""
        retention = self.timing.retention_seconds
        self._scripts.run_each(
            "trim",
            [
                (keys.CLAIMS, 0, keys.INTAKE_GROUP),
                (keys.RESULTS, retention),
                (keys.FAILED, retention),
            ],
        )
        while self._scripts.run("expire", retention, _EXPIRY_BATCH) == _EXPIRY_BATCH:
            pass
        self.receipts.expire(retention)
        self.inbox.forget_gone_consumers(idle_seconds=86_400)
