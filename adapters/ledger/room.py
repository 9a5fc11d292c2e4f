"""How much more Redis can take. New work stops early, so that what is admitted can finish."""

from dataclasses import dataclass
from typing import Self

from redis import OutOfMemoryError

from adapters.ledger.scripts import Scripts

# A result is kept twice, in the claim's record and in the stream.
_BYTES_TO_FINISH_A_CLAIM = 8_000

# Shares of maxmemory, in the order in which they are met.
_COOL_EARLY = 0.6
_REFUSE_SENDERS = 0.8
_PAUSE_INTAKE = 0.85


@dataclass(frozen=True, slots=True)
class Room:
    used: int
    limit: int
    """0 for none, and where Redis does not say."""
    unfinished_claims: int
    stream_bytes: int

    @classmethod
    def measure(cls, scripts: Scripts) -> Self:
        """Fails on a Redis that takes no writes, such as a replica."""
        return cls(*scripts.run("room"))

    @property
    def is_short(self) -> bool:
        """Whether to forget now what the lasting archive holds."""
        return self._is_past(_COOL_EARLY)

    @property
    def takes_claims(self) -> bool:
        return not self._is_past(_REFUSE_SENDERS)

    @property
    def allows_intake(self) -> bool:
        """Producers can fill Redis with the claims stream, which only intake can empty."""
        return not (
            self._is_past(_PAUSE_INTAKE) and self._is_past(_COOL_EARLY, besides=self.stream_bytes)
        )

    def require(self) -> None:
        if not self.takes_claims:
            raise OutOfMemoryError(
                f"it is too full for new claims: with the results of {self.unfinished_claims:,} "
                f"unfinished ones, it would use over {_REFUSE_SENDERS:.0%} of its maxmemory"
            )

    def _is_past(self, share: float, besides: int = 0) -> bool:
        owed = self.unfinished_claims * _BYTES_TO_FINISH_A_CLAIM
        return 0 < share * self.limit < self.used + owed - besides
