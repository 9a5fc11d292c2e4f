"""Scores the embedded reader on single labelled lines: `python -m evals.lines [REAL_LINES]`."""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from rich.console import Console
from rich.table import Table

from adapters.readers.base import Reader
from adapters.readers.embedded import EmbeddedReader
from policy.claims.reading import LineText
from policy.terms.categories import STANDARD

SEALED = Path(__file__).with_name("data") / "sealed.jsonl"

_SPOILT_BY = (-2, -1, 1, 2, 3)


@dataclass(frozen=True, slots=True)
class Trial:
    kind: str
    text: LineText
    true_category: str
    covered_units: int | None
    """None where only the category is on trial."""


class LineOutcome(StrEnum):
    RIGHT = "right"
    QUESTIONED = "questioned"
    LEFT_WRONG = "left wrong"
    CHANGED_WRONGLY = "changed wrongly"


def sealed_trials() -> Iterator[Trial]:
    kinds = {"plain": "sound", "distractor": "sound", "recount": "miscounted"}
    for row in map(json.loads, SEALED.read_text("utf-8").splitlines()):
        text = LineText(1, row["coded_category"], row["units"], row["description"])
        kind = kinds.get(row["family"], row["family"])
        yield Trial(kind, text, row["true_category"], row["covered_units"])


def real_trials(path: Path) -> Iterator[Trial]:
    """Real lines have no columns, so each is tried coded rightly, and with a column spoilt."""
    chance = random.Random(0)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        category, count = row["true_category"], row["covered_units"]
        right = LineText(1, category, count or 1, row["description"])
        yield Trial("real, coded rightly", right, category, right.units)
        wrong = chance.choice([name for name in STANDARD if name != category])
        yield Trial("real, category spoilt", replace(right, category=wrong), category, None)
        if count:
            units = chance.choice([count + step for step in _SPOILT_BY if count + step > 0])
            yield Trial("real, count spoilt", replace(right, units=units), category, count)


def outcome(reader: Reader, trial: Trial) -> LineOutcome:
    """A question does not excuse a wrong override, and on a sound line it is a cost."""
    text = trial.text
    reading = reader.read([text], list(STANDARD.values())).readings[text.line]

    def is_true(category: str | None, units: int) -> bool:
        return category == trial.true_category and trial.covered_units in (None, units)

    if is_true(reading.true_category, reading.covered_units):
        sound = is_true(text.category, text.units)
        return LineOutcome.QUESTIONED if sound and reading.doubt else LineOutcome.RIGHT
    if reading.departs_from(text):
        return LineOutcome.CHANGED_WRONGLY
    return LineOutcome.QUESTIONED if reading.doubt else LineOutcome.LEFT_WRONG


def score(reader: Reader, trials: Iterable[Trial]) -> dict[str, Counter[LineOutcome]]:
    tallies: dict[str, Counter[LineOutcome]] = {}
    for trial in trials:
        tallies.setdefault(trial.kind, Counter())[outcome(reader, trial)] += 1
    return dict(sorted(tallies.items()))


def main(real_lines: Iterable[str]) -> None:
    trials = [*sealed_trials(), *(t for path in real_lines for t in real_trials(Path(path)))]
    table = Table("lines", "of", *LineOutcome, box=None)
    for kind, tally in score(EmbeddedReader(), trials).items():
        total = tally.total()
        table.add_row(
            kind, str(total), *(f"{tally[o]} ({tally[o] / total:.1%})" for o in LineOutcome)
        )
    Console().print(table)


if __name__ == "__main__":
    main(sys.argv[1:])
