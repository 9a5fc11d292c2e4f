"""`check` of a large spreadsheet into a workbook, against the first release.

Each figure is one run of the whole command with the default reader, start-up included.
`python -m evals.bench.check ROWS` tries another size.
"""

import csv
import json
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from python_calamine import CalamineWorkbook

from evals.bench.figures import AtLeast, Measurement, print_figures
from evals.release import FIRST_RELEASE, Release

_ROOT = Path(__file__).parents[2]
_LINES = _ROOT / "evals" / "data" / "train.jsonl"
_ROWS_A_CLAIM = 5
_HEADINGS = "claim_id claimant engagement_id matter date category units amount receipt description"


class _Run(NamedTuple):
    seconds: float
    processor_seconds: float
    claims: int
    verdicts: Counter[str]


def measure(rows: int = 30_000) -> Iterator[Measurement]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        first, sheet = Release.unpacked(folder / "first"), folder / "month.csv"
        write_sheet(sheet, rows)
        terms = first.folder / "examples" / "terms.yaml"
        first.python("-m", "compileall", "-q", ".")  # As an installed package is.
        before = _run(first, sheet, terms, folder / "before.xlsx")
        now = _run(Release(_ROOT), sheet, terms, folder / "now.xlsx")
    for label, run in ((FIRST_RELEASE, before), ("now", now)):
        if (run.claims, run.verdicts.total()) != (-(-rows // _ROWS_A_CLAIM), rows):
            raise AssertionError(f"{label}: not every row was checked")
        yield Measurement(f"seconds for {rows:,} rows, {label}", run.seconds)
        yield Measurement(f"processor seconds, {label}", run.processor_seconds)
        yield Measurement(f"lines queried, {label}", rows - run.verdicts["ALLOWED"])
    # The reader has been trained again since, so a few lines are read otherwise.
    if (before.verdicts - now.verdicts).total() > rows / 20:
        raise AssertionError(f"the verdicts differ: {before.verdicts}, and now {now.verdicts}")
    yield Measurement(f"speed, now / {FIRST_RELEASE}", before.seconds / now.seconds, AtLeast(2.5))


def write_sheet(path: Path, rows: int) -> None:
    """The reader's training lines, each made distinct by a reference."""
    lines = list(map(json.loads, _LINES.read_bytes().splitlines()))
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(_HEADINGS.split())
        for row in range(rows):
            line, claim = chance.choice(lines), row // _ROWS_A_CLAIM
            date = f"2026-{chance.randint(1, 8):02}-{chance.randint(1, 28):02}"
            amount = f"{chance.uniform(8, 95) * line['units']:.2f}"
            owner = f"C-{claim}", f"Person {claim % 400}", "ENG-77", "MTR-77"
            cost = line["coded_category"], line["units"], amount, "yes"
            sheet.writerow((*owner, date, *cost, f"{line['description']} (ref R{row:06})"))


def _run(release: Release, sheet: Path, terms: Path, output: Path) -> _Run:
    arguments = str(sheet), "--terms", str(terms), "--output", str(output)
    started, spent = time.perf_counter(), _spent_by_children()
    release.python("-m", "worker", "check", *arguments)
    seconds, spent = time.perf_counter() - started, _spent_by_children() - spent
    book = CalamineWorkbook.from_path(output)
    headings, *lines = book.get_sheet_by_name("All lines").to_python()
    verdict = headings.index("Verdict")
    verdicts = Counter(str(line[verdict]) for line in lines)
    return _Run(seconds, spent, len({line[0] for line in lines}), verdicts)


def _spent_by_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    print_figures(measure(*map(int, sys.argv[1:])))
