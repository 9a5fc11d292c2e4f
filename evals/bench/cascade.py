"""What share of the bundled training lines the cascade keeps from the hosted model."""

import json
from collections.abc import Iterator

from adapters.readers.cascade import CascadeReader
from adapters.readers.columns import ColumnsReader
from adapters.readers.embedded import EmbeddedReader
from evals.bench.figures import Measurement
from evals.training import DATA
from policy.claims.reading import LineText
from policy.terms.categories import STANDARD


def measure() -> Iterator[Measurement]:
    rows = [json.loads(row) for row in (DATA / "train.jsonl").read_bytes().splitlines()]
    texts = [
        LineText(number, row["coded_category"], row["units"], row["description"])
        for number, row in enumerate(rows)
    ]
    # What the second reader says has no bearing on which lines reach it.
    cascade = CascadeReader(EmbeddedReader(), ColumnsReader())
    readings = cascade.read(texts, tuple(STANDARD.values())).readings
    skipped = {n: each for n, each in readings.items() if each.read_by == EmbeddedReader.name}
    misread = sum(
        (each.true_category, each.covered_units)
        != (rows[number]["true_category"], rows[number]["covered_units"])
        for number, each in skipped.items()
    )
    yield Measurement("training lines", len(rows))
    yield Measurement("skip the hosted model", len(skipped))
    yield Measurement("skip it and are misread", misread)
