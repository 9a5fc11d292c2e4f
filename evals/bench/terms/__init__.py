"""What conditional rows cost, and how quickly proposed terms are tried."""

from collections.abc import Iterator

from evals.bench.figures import Measurement
from evals.bench.terms import rows, what_if


def measure() -> Iterator[Measurement]:
    yield from rows.measure()
    yield from what_if.measure()
