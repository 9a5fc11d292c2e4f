"""Gathering the evidence for alarm bands, from recorded runs and from the service's streams."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from redis import Redis

from adapters.ledger import keys
from evals.scoring.runs import load_run
from monitoring.bands import Baseline, ReaderVersion
from monitoring.bands.measure import RunSample, measure
from policy.errors import ExpenseCheckError, UsageError
from policy.results.result import Result

_PAGE = 500

_Entry = tuple[tuple[int, ...], dict[bytes, bytes]]


@dataclass(slots=True)
class Evidence:
    holds_for: ReaderVersion | None = None
    sources: list[str] = field(default_factory=list)
    results: list[RunSample] = field(default_factory=list)
    failures: int = 0
    seconds: list[float] = field(default_factory=list)

    def is_of(self, version: ReaderVersion) -> bool:
        """The first version to be seen is the one that the evidence is of."""
        self.holds_for = self.holds_for or version
        return version == self.holds_for

    def take_timings(self, runs: "Evidence") -> None:
        """Only the timings: a run's claims would dilute the firm's own."""
        if runs.holds_for and not self.is_of(runs.holds_for):
            raise UsageError(
                f"the runs are of {runs.holds_for}, but the recent results of {self.holds_for}"
            )
        self.seconds = runs.seconds
        self.sources += [f"timings of {source}" for source in runs.sources]

    def baseline(self) -> Baseline:
        if self.holds_for is None:
            raise ExpenseCheckError("there are no results to measure")
        bands = measure(self.results, self.failures, self.seconds)
        return Baseline(holds_for=self.holds_for, evidence=tuple(self.sources), bands=bands)


def from_runs(directories: Sequence[Path]) -> Evidence:
    """A claim that several runs share counts once, or the bands would be too narrow."""
    evidence = Evidence()
    counted: set[str] = set()
    for directory in directories:
        run = load_run(directory)
        version = ReaderVersion.model_validate(run.manifest, from_attributes=True)
        if not evidence.is_of(version):
            raise UsageError(
                f"{directory} is a run of {version}, but {directories[0]} of "
                f"{evidence.holds_for}; bands hold for one reader, model and prompt"
            )
        texts = {example.claim_id: example.text for example in run.examples}
        new = [record for record in run.records if texts[record.claim_id] not in counted]
        counted.update(texts[record.claim_id] for record in new)
        evidence.sources.append(f"{len(new):,} recorded claims, data {run.manifest.data_version}")
        for record in new:
            if isinstance(record.outcome, Result):
                evidence.results.append(RunSample.of(record.outcome))
                evidence.seconds.append(record.seconds)
            else:
                evidence.failures += 1
    return evidence


def from_service(redis: Redis, most: int) -> Evidence:
    """The streams hold every outcome that the metrics count; the ledger, each claim's last."""
    evidence = Evidence()
    streams = (_newest_first(redis, stream) for stream in (keys.RESULTS, keys.FAILED))
    entries = heapq.merge(*streams, key=lambda entry: entry[0], reverse=True)
    for newer, (_, fields) in enumerate(islice(entries, most)):
        if b"result" not in fields:
            evidence.failures += 1
            continue
        result = Result.model_validate_json(fields[b"result"])
        version = ReaderVersion.model_validate(result.provenance, from_attributes=True)
        if not evidence.is_of(version):
            raise UsageError(
                f"the latest results are of {evidence.holds_for}, but earlier ones of {version}; "
                f"bands hold for one reader, model and prompt, so use --recent {newer}"
            )
        evidence.results.append(RunSample.of(result))
    outcomes = len(evidence.results) + evidence.failures
    evidence.sources.append(f"the service's latest {outcomes:,} results and failures")
    return evidence


def _newest_first(redis: Redis, stream: str) -> Iterator[_Entry]:
    before = b"+"
    while True:
        page: Any = redis.xrevrange(stream, before, count=_PAGE)
        if not page:
            return
        for entry_id, fields in page:
            yield tuple(map(int, entry_id.split(b"-"))), fields
        before = b"(" + page[-1][0]
