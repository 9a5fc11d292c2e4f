"""How soon `check` refuses input past a limit, and how its time grows with a file's rows.

Every figure is one run of the whole command, start-up included, in an address space of 1 GB.
"""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from evals.bench.figures import Measurement, Under
from evals.bench.oversized import CASES, capped_check

_SMALL, _LARGE = 10_000, 100_000
_ROWS_A_CLAIM = 10
_CATEGORIES = ("hotel", "meals", "ground-transport", "air-economy")


def measure() -> Iterator[Measurement]:
    yield from refusals()
    yield from growth()


def refusals() -> Iterator[Measurement]:
    with TemporaryDirectory() as folder:
        for name, case in CASES.items():
            path = case.write(Path(folder))
            started = time.perf_counter()
            try:
                case.refusal(path)
                seconds = time.perf_counter() - started
            except AssertionError:
                seconds = math.inf  # It was not refused by name; its test shows what happened.
            yield Measurement(f"seconds to refuse: {name}", seconds, Under(2))


def growth() -> Iterator[Measurement]:
    seconds = {rows: _seconds_to_check(rows) for rows in (_SMALL, _LARGE)}
    for rows, taken in seconds.items():
        yield Measurement(f"seconds to check {rows:,} rows", taken)
    yield Measurement(
        f"time, {_LARGE:,} / {_SMALL:,}", seconds[_LARGE] / seconds[_SMALL], Under(12)
    )


def _seconds_to_check(rows: int) -> float:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "month.csv"
        headings = "claim_id,claimant,engagement_id,date,category,amount,receipt,description\n"
        path.write_text(headings + "".join(map(_row, range(rows))))
        started = time.perf_counter()
        outcome = capped_check(path)
        taken = time.perf_counter() - started
    if outcome.returncode or outcome.stdout.count('"recommendation"') != rows // _ROWS_A_CLAIM:
        raise AssertionError(f"not every claim was checked: {outcome.stderr[-500:]}")
    return taken


def _row(index: int) -> str:
    claim = index // _ROWS_A_CLAIM
    date = f"2026-{1 + index % 7:02}-{1 + index % 27:02}"
    amount = f"{5 + index % 293}.{index % 100:02}"
    category = _CATEGORIES[index % len(_CATEGORIES)]
    return f"C-{claim},Person {claim},ENG-77,{date},{category},{amount},yes,Visit {index}\n"
