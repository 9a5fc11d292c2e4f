"""`eval` on letters. Each folder of sets has its own column, so real ones stand apart."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from evals.letters.drafts import LetterMeasure, MarkedSet, mark_set
from evals.letters.labels import read_sets
from tasks.letters.ask import ask
from worker import wiring
from worker.cli.output.terminal import print_json, print_table, progress, say
from worker.settings import Settings

_LIST_LENGTH = "clauses listed, to those labelled"

Counts = dict[str, tuple[int, int]]


def evaluate_letters(
    folders: Sequence[Path], settings: Settings, *, sealed: bool | None, misses: bool, as_json: bool
) -> None:
    sets = [each for folder in folders for each in read_sets(folder, only_sealed=sealed)]
    extractor, limits = wiring.build_extractor(settings), wiring.document_limits(settings)
    encoder, answerer = wiring.build_encoder(settings), wiring.build_answerer(settings)
    asking = partial(ask, encoder=encoder, answerer=answerer)
    groups: dict[str, list[MarkedSet]] = defaultdict(list)
    with progress("Drafting", len(sets)) as advance:
        for letters in sets:
            group = letters.folder.parent.name if len(sets) > 1 else letters.name
            groups[group].append(mark_set(letters, extractor, asking, limits))
            advance(1)
    counts = {name: count_marks(marked) for name, marked in groups.items()}
    missed = [
        {"set": each.letters.name, "measure": mark.measure.value, "about": mark.about}
        for marked in (groups.values() if misses else ())
        for each in marked
        for mark in each.marks
        if mark.is_miss
    ]
    if as_json:
        scores = {
            name: {measure: {"count": count, "of": of} for measure, (count, of) in each.items()}
            for name, each in counts.items()
        }
        print_json({"scores": scores, **({"misses": missed} if misses else {})})
        return
    for miss in missed:
        say(": ".join(miss.values()))
    rows = [
        (measure, *(_shown(measure, *each[measure]) for each in counts.values()))
        for measure in count_marks(())
    ]
    print_table(("", *groups), [("sets", *map(len, groups.values())), *rows])


def count_marks(sets: Sequence[MarkedSet]) -> Counts:
    labelled = sum(len(each.letters.labels.terms) for each in sets)
    counts = {_LIST_LENGTH: (sum(each.clauses_listed for each in sets), labelled)}
    for measure in LetterMeasure:
        marks = [mark.counts for each in sets for mark in each.marks if mark.measure is measure]
        counts[measure.value] = sum(marks), len(marks)
    return counts


def _shown(measure: str, count: int, of: int) -> str:
    if measure == _LIST_LENGTH and of:
        return f"{count} to {of} ({count / of:.2f}×)"
    return f"{count} of {of} ({count / of:.0%})" if of else "none"
