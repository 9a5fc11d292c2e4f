import json
from decimal import Decimal

import pytest

from evals.corpus import ClaimAnswer, read_labelled
from evals.scoring.floors import floors
from evals.scoring.graders import Rate, Share, grade
from evals.scoring.paired import compare, mcnemar
from tests.support.claims import claim, line, terms


def hotel(amount, units, nights):
    return line(amount=amount, units=units, true_category="hotel", covered_units=nights)


@pytest.fixture
def examples(tmp_path):
    """The cap is 280 a night. Trusting the columns holds 500.00 and lets 120.00 through."""
    in_yen = terms(currency="JPY")
    claims = [
        claim("A", hotel("780.00", 1, 3), hotel("400.00", 2, 1), hotel("300.00", 1, 1)),
        claim("B", hotel("200", 1, 1), currency="JPY", engagement=in_yen),
    ]
    (tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, claims)))
    return read_labelled([tmp_path / "claims.jsonl"])


def key_with(examples, number, questioned=(), **changes):
    answers = {example.claim_id: example.key for example in examples}
    lines = answers["A"].lines
    changed = ClaimAnswer.summing(lines | {number: lines[number].model_copy(update=changes)})
    return answers | {"A": changed.model_copy(update={"questioned": questioned})}


def test_money_held_and_money_let_through_never_cancel_or_mix_currencies(examples):
    money = grade(examples, floors(examples)["columns"]).money

    assert money["USD"].wrongly_held == Share(Decimal(500), of=Decimal(1340))
    assert money["USD"].wrongly_let_through == Share(Decimal(120), of=Decimal(140))
    assert money["JPY"].wrongly_held == Share(Decimal(0), of=Decimal(200))


def test_allowing_everything_holds_nothing_and_lets_everything_through(examples):
    score = grade(examples, floors(examples)["allow-everything"])

    assert score.money["USD"].wrongly_held.amount == 0
    assert score.money["USD"].wrongly_let_through.amount == 140
    assert score.claims_right == Rate(1, of=2)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("true_category", "meals"),
        ("covered_units", 9),
        ("verdict", "RECEIPT-REQUIRED"),
        ("clause", "no-markup"),
        ("disposition", "conflict"),
        ("amount_at_issue", Decimal("20.01")),
        ("citation", "a row that was made up"),
    ],
)
def test_each_line_field_is_graded_by_itself(examples, field, value):
    score = grade(examples, key_with(examples, 3, **{field: value}))

    wrong = {name: rate for name, rate in score.line_fields.items() if rate != Rate(4, of=4)}
    assert wrong == {field: Rate(3, of=4)}
    assert score.lines_right == Rate(3, of=4)
    assert score.citations_located == Rate(1 if field == "citation" else 2, of=2)


def test_a_question_is_not_a_fix(examples):
    readings = grade(examples, key_with(examples, 1, questioned=(1, 3), covered_units=1)).readings

    assert readings == {
        "misread_fixed": Rate(1, of=2),
        "misread_questioned": Rate(1, of=2),
        "misread_missed": Rate(0, of=2),
        "sound_broken": Rate(0, of=2),
        "sound_questioned": Rate(1, of=2),
    }


def test_a_failed_claim_stays_in_every_denominator(examples):
    score = grade(examples, {"B": examples[1].key})

    assert score.claims_failed == Rate(1, of=2)
    assert all(rate == Rate(1, of=4) for rate in score.line_fields.values())
    assert all(rate == Rate(1, of=2) for rate in score.claim_fields.values())
    assert score.money["USD"].wrongly_let_through.amount == 140


@pytest.mark.parametrize(
    ("wins", "losses", "p"),
    [(0, 0, 1), (4, 4, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024), (8, 2, 112 / 1024)],
)
def test_the_paired_test_is_the_two_sided_binomial_and_ignores_ties(wins, losses, p):
    ties = [(True, True), (False, False)] * 50

    test = mcnemar([(True, False)] * wins + [(False, True)] * losses + ties)

    assert (test.wins, test.losses, test.of) == (wins, losses, wins + losses + 100)
    assert test.p == pytest.approx(p)


def test_readers_are_paired_by_line_and_by_claim(examples):
    tests = compare(examples, key_with(examples, 1), floors(examples)["columns"])

    assert {unit: (t.wins, t.losses, t.of) for unit, t in tests.items()} == {
        "lines": (2, 0, 4),
        "claims": (1, 0, 2),
    }
