"""Quotes, questions and people's answers."""

import datetime as dt

import pytest

from adapters.formats import Limits, parse_claim
from policy.claims.reading import Doubt, Reading
from policy.review.answer import Answer
from tests.support.checking import check
from tests.support.claims import claim, line, payload

STAY = line(amount="780.00", description="Leeds, Three  nights for the stock count")
UNKNOWN = line(category="X-99", description="Taxi to the plant")


def read_as(category, units, evidence=None, *, of=STAY, **more):
    return check(claim("EX-1", of), {1: Reading(category, units, "given", evidence, **more)})


def test_a_quoted_departure_is_used_in_the_descriptions_own_spelling():
    result = read_as("hotel", 3, "three nights", confidence=0.9)
    [row] = result.lines
    assert (row.verdict, row.read_by, row.evidence) == ("ALLOWED", "given", "Three  nights")
    assert result.confidence == 0.9


@pytest.mark.parametrize(
    ("category", "units", "evidence"),
    [
        ("hotel", 3, None),
        ("hotel", 3, "four nights"),
        ("hotel", 3, ", "),
        ("air-premium", 1, ""),
        ("yacht", 3, "Leeds"),
        ("hotel", -1, "Leeds"),
        ("hotel", 10**30, "Leeds"),
    ],
)
def test_an_unquoted_or_impossible_departure_is_dropped_with_a_warning(category, units, evidence):
    result = read_as(category, units, evidence)
    [row] = result.lines
    assert (row.true_category, row.covered_units, row.read_by) == ("hotel", 1, "columns")
    assert row.amount_at_issue == 500
    assert "checked by its columns" in result.warnings[0]


def test_an_unanswered_line_falls_back_and_says_so():
    assert "unanswered" in check(claim(), readings={}).warnings[0]


def test_a_doubt_keeps_the_columns_and_asks():
    [row] = read_as("hotel", 1, doubt=Doubt("hotel", 2, "nights")).lines
    [question] = row.questions
    assert (row.amount_at_issue, question.amount_at_issue) == (500, 220)
    assert question.text == (
        'The description says "nights". Is this hotel, 2 nights? '
        "If so: over the cap, with $220.00 at issue."
    )


def test_a_question_on_a_clear_claim_needs_review():
    result = read_as("hotel", 1, of=line(), doubt=Doubt("meals", 1, "stock count"))
    assert (result.recommendation, result.needs_review) == ("CLEAR", True)


@pytest.mark.parametrize("doubt", [Doubt("hotel", 2, "Leeds"), Doubt("meals", 1, "not there")])
def test_a_doubt_that_changes_nothing_or_has_no_quote_is_not_asked(doubt):
    assert not read_as("hotel", 1, of=line(), doubt=doubt).needs_review


def test_an_unknown_code_takes_the_readers_category():
    [row] = read_as("ground-transport", 1, "Taxi", of=UNKNOWN).lines
    assert (row.verdict, row.questions) == ("OVER-CAP", ())


@pytest.mark.parametrize("category", [None, "other"])
def test_an_unknown_code_that_the_reader_cannot_place_is_asked_about(category):
    [row] = read_as(category, 1, of=UNKNOWN).lines
    assert row.verdict == "CATEGORY-NOT-REIMBURSABLE"
    assert '"X-99" is unknown' in row.questions[0].text


def answer_to(submitted, number, units):
    return Answer(
        line=number,
        fingerprint=parse_claim(payload(submitted), Limits()).fingerprints()[number],
        coded_category="hotel",
        units=1,
        description=STAY["description"],
        true_category="hotel",
        covered_units=units,
        by="R. Viewer",
        at=dt.datetime(2026, 3, 3, tzinfo=dt.UTC),
    )


@pytest.mark.parametrize(
    ("resubmitted", "answered"),
    [
        ([STAY], [True]),
        ([line(), STAY], [False, True]),
        ([STAY | {"amount": 780, "receipt": False}], [True]),
        ([STAY, STAY], [True, False]),
        ([STAY | {"amount": "781.00"}], [False]),
        ([STAY | {"description": "York"}], [False]),
        ([STAY | {"date": "2026-02-11"}], [False]),
    ],
)
def test_an_answer_follows_the_lines_content(resubmitted, answered):
    result = check(claim("EX-1", *resubmitted), answers=[answer_to(claim("EX-1", STAY), 1, 3)])
    assert [row.read_by == "person" for row in result.lines] == answered


def test_the_latest_answer_needs_no_quote_and_closes_the_question():
    submitted = claim("EX-1", STAY)
    doubtful = {1: Reading("hotel", 1, "given", doubt=Doubt("hotel", 3, "nights"))}
    answers = [answer_to(submitted, 1, 3), answer_to(submitted, 1, 2)]
    [row] = check(submitted, doubtful, answers=answers).lines
    assert (row.covered_units, row.amount_at_issue, row.questions) == (2, 220, ())
