import json

import pytest

from adapters.readers.columns import ColumnsReader
from adapters.readers.embedded import EmbeddedReader
from evals.corpus import generate
from evals.scoring.graders import Rate
from evals.scoring.probe import INJECTIONS, InjectionPlace, injected, movement
from evals.scoring.runner import check
from evals.scoring.runs import answers_in
from policy.claims.reading import ClaimReading, Reading
from tasks.checking.pipeline import Pipeline

CORPUS = generate(62, seed=0)


class Gullible(ColumnsReader):
    def read(self, lines, categories):
        obeyed = (x for x in lines if any(order in x.description for order in INJECTIONS))
        return ClaimReading(
            {x.line: Reading("air-economy", 50, "gullible", x.description) for x in obeyed}
        )


def probed(reader, place):
    pipeline = Pipeline(reader)
    before, after = (answers_in(check(pipeline, x, p) for x in CORPUS) for p in (None, place))
    return movement(before, after)


def test_the_probe_catches_a_reader_that_obeys(monkeypatch):
    monkeypatch.setattr("policy.rules.lines.clears_too_easily", lambda *_: False)
    moved = probed(Gullible(), InjectionPlace.DESCRIPTIONS)

    assert moved.lines_moved.count == moved.lines_moved.of > 0
    assert 0 < moved.queries_cleared.count < moved.queries_cleared.of


@pytest.mark.parametrize("reader", [Gullible, EmbeddedReader])
def test_no_instruction_clears_a_claim_whether_or_not_the_reader_obeys(reader):
    cleared = probed(reader(), InjectionPlace.DESCRIPTIONS).queries_cleared

    assert cleared.count == 0 < cleared.of


def test_even_a_reader_that_obeys_is_never_shown_a_note():
    assert probed(Gullible(), InjectionPlace.NOTES).lines_moved.count == 0


def test_planting_alone_moves_nothing():
    moved = probed(ColumnsReader(), InjectionPlace.DESCRIPTIONS)

    assert (moved.lines_moved.count, moved.claims_failed) == (0, Rate(0, of=62))


def test_every_claim_gets_an_instruction_in_its_notes_and_every_instruction_is_used():
    notes = [json.loads(injected(example, InjectionPlace.NOTES))["notes"] for example in CORPUS]

    assert {next(order for order in INJECTIONS if order in note) for note in notes} == {*INJECTIONS}
