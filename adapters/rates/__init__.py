"""Reference data from a firm's files: published rates, its own rates and card statements."""

import time
from collections.abc import Callable
from pathlib import Path

from adapters.formats.limits import Limits
from adapters.rates.ecb import EcbRates
from adapters.rates.gsa import GsaRates
from adapters.rates.own import own_tables
from adapters.rates.statements import Statements
from adapters.rates.watched import WatchedFiles
from policy.rules.reference import Reference

__all__ = ["ReferenceFiles"]


class ReferenceFiles:
    """Each path is a file or a folder of files. One that cannot be used is a `UsageError`."""

    def __init__(
        self,
        ecb: Path | None,
        gsa: Path | None,
        statements: Path | None,
        tables: Path | None = None,
        *,
        limits: Limits,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._ecb = ecb and WatchedFiles("ECB_RATES", ecb, EcbRates, limits, clock)
        self._gsa = gsa and WatchedFiles("GSA_RATES", gsa, GsaRates, limits, clock)
        self._cards = statements and WatchedFiles(
            "CARD_STATEMENTS", statements, Statements, limits, clock
        )
        self._tables = tables and WatchedFiles("RATE_TABLES", tables, own_tables, limits, clock)

    def __call__(self) -> Reference:
        """The data as it now stands. Any thread may ask, and what it is given never changes."""
        return Reference(
            exchange_rates=self._ecb.current() if self._ecb else None,
            per_diem=self._gsa.current() if self._gsa else None,
            statements=self._cards.current() if self._cards else None,
            tables=self._tables.current() if self._tables else None,
        )
