import json
from pathlib import Path

import pytest

from evals.letters.drafts import LetterMeasure, mark_draft
from evals.letters.labels import LetterLabels, LetterSet, read_sets, sealed
from policy.letters.clauses import FoundClause, Statement
from policy.letters.draft import TermsDraft
from policy.letters.figures import Figure
from tests.support.cli import CommandLine
from tests.support.documents import document_of

HOTEL, CAR, FEE = document_of(
    "Hotels: up to **$200** a night, for 3 nights.", "Own car: 45p a mile.", "The fee is $200."
).passages


def label(quote, value, kind="unit-cap"):
    return {"id": "t", "kind": kind, "document": "letter.md", "quote": quote, "value": value}


LABELS = {
    "documents": ["letter.md"],
    "currency": "USD",
    "terms": [
        label("up to $200 a night", "200"),
        label("Own car: 45p a mile.", "0.45"),
        label("Be frugal.", None, "judgment"),
    ],
    "distractors": [label("The fee is $200", "200")],
}


def marks(measure, passage, number, unit="money"):
    figure = Figure(passage=passage, number=number, unit=unit)
    cap = Statement(kind="cap", categories=["hotel"], figure=figure)
    clause = FoundClause(passage=passage, statements=[cap])
    letters = LetterSet(Path("set"), LetterLabels.model_validate(LABELS))
    marked = mark_draft(letters, TermsDraft(terms={}, documents=(), clauses=[clause]))
    return [mark.counts for mark in marked if mark.measure is measure]


@pytest.mark.parametrize(
    ("figure", "is_right"),
    [
        ((HOTEL, 200), True),
        ((HOTEL, 3), False),
        ((CAR, 45, "cents"), True),
        ((CAR, 45), False),
        ((FEE, 200), False),
    ],
)
def test_a_value_is_right_only_if_it_is_the_labelled_value_of_its_clause(figure, is_right):
    assert marks(LetterMeasure.VALUES_RIGHT, *figure) == [is_right]


def test_only_checkable_clauses_must_be_listed():
    assert marks(LetterMeasure.CLAUSES_LISTED, HOTEL, 200) == [True, False]


def test_sealed_sets_are_chosen_before_any_is_opened(tmp_path):
    names = list("abcdefg")
    for name in names:
        (tmp_path / name).mkdir()
        (tmp_path / name / "source.json").write_text("{}")
        labels = "unopened" if name in sealed(names) else json.dumps(LABELS)
        (tmp_path / name / "labels.json").write_text(labels)
    opened = {each.name for each in read_sets(tmp_path, only_sealed=False)}
    assert opened == set(names) - set(sealed(names))


@pytest.mark.heavy
def test_eval_scores_a_folder_and_lists_its_misses(tmp_path, monkeypatch, capfd):
    cli = CommandLine(tmp_path, monkeypatch, capfd)
    cli.write("letter.md", "# Travel policy\n\nWe pay for hotels up to $200 a night.")
    cli.write("labels.json", json.dumps(LABELS))
    [report] = cli("eval", cli.directory, "--misses", "--json").objects
    [score] = report["scores"].values()
    assert score["checkable clauses listed"] == {"count": 1, "of": 2}
    assert score["drafted values right"] == {"count": 1, "of": 1}
    assert [miss["about"] for miss in report["misses"]] == ["t “Own car: 45p a mile.”"]
