"""Claims that were parsed to be named, kept a moment so that their check need not parse them."""

from threading import Lock

from cachetools import TTLCache

from adapters.formats.limits import Limits
from policy.claims.claim import Claim


class ParsedClaims:
    """Another process may get the check, and claims are personal data, so none is kept for long."""

    def __init__(self, most_bytes: int = 4_000_000, seconds: float = 30) -> None:
        self._lock = Lock()
        self._kept: TTLCache[tuple[bytes, Limits], tuple[Claim, int]] = TTLCache(
            most_bytes, seconds, getsizeof=lambda kept: kept[1]
        )

    def keep(self, payload: bytes, limits: Limits, claim: Claim) -> None:
        """The oldest are checked first, so none of them makes room for a newer one."""
        with self._lock:
            if self._kept.currsize + len(payload) <= self._kept.maxsize:
                self._kept[payload, limits] = claim, len(payload)

    def take(self, payload: bytes, limits: Limits) -> Claim | None:
        with self._lock:
            kept = self._kept.pop((payload, limits), None)
        return kept[0] if kept else None

    def forget_old(self) -> None:
        with self._lock:
            self._kept.expire()


PARSED = ParsedClaims()
