"""What ten times the claims cost `check`, on one shared card or in the same days."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice

from adapters.formats import Document
from adapters.readers.columns import ColumnsReader
from evals.bench.crowding.firms import Workload, same_days, shared_card
from evals.bench.figures import AtMost, Measurement
from policy.results.result import Result
from policy.rules.given_terms import GivenTerms
from tasks.checking.batch import check_all
from tasks.checking.pipeline import Pipeline

_TIMES = 10
_TURN = 10


class _MeteredRun:
    def __init__(self, workload: Workload) -> None:
        pipeline = Pipeline(ColumnsReader(), reference=lambda: workload.reference)
        documents = (Document("", each) for each in workload.claims)
        self._outcomes = check_all(pipeline, documents, GivenTerms(workload.terms))
        self.seconds, self.bytes, self.findings = 0.0, 0, 0

    def check(self, count: int) -> None:
        started = time.process_time()
        for outcome, _ in islice(self._outcomes, count):
            assert isinstance(outcome, Result), outcome
            self.bytes += len(outcome.model_dump_json().encode())
            self.findings += len(outcome.findings)
        self.seconds += time.process_time() - started


def measure(claims: int = 500) -> Iterable[Measurement]:
    """The two sizes take turns, so that they share any noise."""
    for name, workload_of in (("one shared card", shared_card), ("the same days", same_days)):
        _MeteredRun(workload_of(_TURN)).check(_TURN)  # Much is loaded on first use.
        few, many = _MeteredRun(workload_of(claims)), _MeteredRun(workload_of(_TIMES * claims))
        for _ in range(0, claims, _TURN):
            few.check(_TURN)
            many.check(_TIMES * _TURN)
        yield from _figures(f"{name}, {claims:,} claims", few, claims)
        yield from _figures(f"{name}, {_TIMES * claims:,} claims", many, _TIMES * claims)
        yield Measurement(f"{name}: time ÷ a tenth's", many.seconds / few.seconds, AtMost(15))
        yield Measurement(f"{name}: output ÷ a tenth's", many.bytes / few.bytes, AtMost(12))


def _figures(name: str, run: _MeteredRun, claims: int) -> Iterator[Measurement]:
    yield Measurement(f"{name}: processor ms a claim", 1000 * run.seconds / claims)
    yield Measurement(f"{name}: bytes a result", run.bytes / claims)
    yield Measurement(f"{name}: findings", run.findings)
