"""One run of the reader benchmark. It imports nothing early that a reader would have to load."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

_LINES = Path(__file__).parents[1] / "data" / "train.jsonl"
_LINES_A_CLAIM = 5


def run(name: str) -> dict[str, float]:
    rows = {row["description"]: row for row in map(json.loads, _LINES.read_bytes().splitlines())}
    figures: dict[str, float] = {"cores": _pin(), "lines": len(rows)}

    with _timed("load", figures):
        reader = getattr(import_module(f"adapters.readers.{name}"), f"{name.title()}Reader")()

    from policy.claims.reading import LineText
    from policy.terms.categories import STANDARD

    categories = tuple(STANDARD.values())
    texts = [
        LineText(number, row["coded_category"], row["units"], description)
        for number, (description, row) in enumerate(rows.items(), 1)
    ]
    with _timed("read", figures):
        for start in range(0, len(texts), _LINES_A_CLAIM):
            reader.read(texts[start : start + _LINES_A_CLAIM], categories)
    return figures


def _pin() -> int:
    """Keep to one core where the system allows it, and say how many may be used."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    return len(os.sched_getaffinity(0))


@contextmanager
def _timed(step: str, figures: dict[str, float]) -> Iterator[None]:
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    figures[f"{step} CPU"] = time.process_time() - cpu
    figures[f"{step} wall"] = time.perf_counter() - wall


if __name__ == "__main__":
    sys.stdout.write(json.dumps(run(sys.argv[1])))
