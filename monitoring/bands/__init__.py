"""What normal looks like for one reader. `measure` derives it from checked claims."""

from enum import StrEnum

from policy.fields import Frozen

LEAST_EVIDENCE_CLAIMS = 100
LEAST_LIVE_CLAIMS = 200
"""Limits are set for a sample of this size, and no smaller one is judged."""


class BandName(StrEnum):
    LATENCY = "latency"
    TOKENS = "tokens"
    COST = "cost"
    QUERY_RATE = "query_rate"
    OVERRIDE_RATE = "override_rate"
    FAILURE_RATE = "failure_rate"

    @property
    def unit(self) -> str:
        return _UNITS[self]


_UNITS = {
    BandName.LATENCY: "seconds a claim",
    BandName.TOKENS: "tokens a claim",
    BandName.COST: "USD a claim",
    BandName.QUERY_RATE: "queries a claim",
    BandName.OVERRIDE_RATE: "overrides a line",
    BandName.FAILURE_RATE: "failures a claim",
}


class ReaderVersion(Frozen):
    """The fields are labels of `expensecheck_worker_info`."""

    reader: str
    model: str | None
    prompt_version: str | None

    def __str__(self) -> str:
        return (
            f"{self.reader} (model {self.model or 'none'}, prompt {self.prompt_version or 'none'})"
        )


class BandLimits(Frozen):
    low: float
    usual: float
    high: float


class Band(Frozen):
    denominator: int
    counted: str
    """What the denominator counts."""
    limits: BandLimits | None = None
    not_measured: str | None = None
    """Why there are no limits."""


class Baseline(Frozen):
    holds_for: ReaderVersion
    evidence: tuple[str, ...]
    bands: dict[BandName, Band]
