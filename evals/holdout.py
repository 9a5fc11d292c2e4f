"""Scores the embedded reader on lines of a firm's that training has not seen."""

import hashlib
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.readers.base import Reader
from adapters.readers.embedded import EmbeddedReader
from adapters.readers.embedded.model import UNINFORMATIVE, CategoryModel
from evals.adaptation import own_categories, spellings, wording
from evals.labelled import LabelledLine
from evals.training import TrainingLine
from policy.claims.reading import LineText
from policy.terms.categories import DEFAULT_MAP, OTHER, STANDARD, Category

FEWEST_TO_SCORE = 10
_ONE_IN = 4


@dataclass(frozen=True, slots=True)
class HoldoutScore:
    """A line that is questioned counts as neither right nor wrong."""

    of: int
    right: int
    questioned: int
    wrong: int


@dataclass(frozen=True, slots=True)
class Split:
    training: list[LabelledLine]
    held_out: list[LabelledLine]
    """One line for each wording."""


def split(lines: Sequence[LabelledLine], bundled: Sequence[TrainingLine]) -> Split:
    """Hold out a quarter of each category's wordings, but none that the bundled data has."""
    seen = {wording(example.description) for example in bundled}
    seen.update(spelling for name in own_categories(lines) for spelling in spellings(name))
    latest = {wording(line.description): line for line in lines}
    unseen = defaultdict(list)
    for words in sorted(latest.keys() - seen, key=lambda w: hashlib.sha256(w.encode()).digest()):
        if words and latest[words].true_category != UNINFORMATIVE:
            unseen[latest[words].true_category].append(words)
    held = {words for each in unseen.values() for words in each[_ONE_IN - 1 :: _ONE_IN]}
    return Split(
        training=[line for line in lines if wording(line.description) not in held],
        held_out=[latest[words] for words in sorted(held)],
    )


def score(model: CategoryModel, lines: Split) -> dict[str, HoldoutScore]:
    """How the reader does with this model on each kind of trial."""
    own = [Category(name, name, None) for name in own_categories(lines.training)]
    categories = [*STANDARD.values(), *own]
    reader = _reader_of(model)
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kind, text, category, units in _trials(lines.held_out, [c.name for c in categories]):
        reading = reader.read([text], categories).readings[text.line]
        right = reading.true_category == category and units in (None, reading.covered_units)
        # A question does not excuse a wrong override.
        excused = right or reading.true_category == text.category
        outcome = "questioned" if reading.doubt and excused else "right" if right else "wrong"
        tallies[kind][outcome] += 1
    return {
        kind: HoldoutScore(tally.total(), tally["right"], tally["questioned"], tally["wrong"])
        for kind, tally in tallies.items()
    }


def _trials(
    lines: Sequence[LabelledLine], names: Sequence[str]
) -> Iterator[tuple[str, LineText, str, int | None]]:
    """Each trial's kind, what the reader is shown, the true category, and any true count."""
    chance = random.Random(0)
    for line in lines:
        true = line.true_category
        wrong = chance.choice([name for name in names if name != true])
        for kind, coded in (("coded_rightly", true), ("miscoded", wrong)):
            yield kind, LineText(1, coded, line.units, line.description), true, None
        if code := line.coded_category:
            known = code if code in (*names, OTHER) else DEFAULT_MAP.get(code)
            # Only the terms know the unit of a category of the firm's own.
            units = line.covered_units if true in STANDARD and STANDARD[true].unit else None
            yield "as_submitted", LineText(1, known, line.units, line.description), true, units


def _reader_of(model: CategoryModel) -> Reader:
    with TemporaryDirectory() as directory:
        path = Path(directory, "weights.npz")
        model.save(path)
        return EmbeddedReader(path)
