import itertools
import random
from pathlib import Path

import pytest
import yaml

from policy.claims.reading import Reading
from policy.quoted import QuotedDetail
from policy.terms.engagement import Engagement
from tests.support.checking import check, refusal
from tests.support.claims import claim, line, terms

DATA = yaml.safe_load(Path(__file__).with_name("conditional_rules.yaml").read_text())


def checked(*lines, readings=None, grade=None, trip=None, **changes):
    engagement = terms(**DATA["TERMS"] | changes)
    return check(claim("A", *lines, grade=grade, trip=trip, engagement=engagement), readings)


def row(cap, category="hotel", **when):
    return {"category": category, "when": when, "reimbursable": True, "cap": cap}


@pytest.mark.parametrize("case", DATA["CASES"], ids=lambda case: case["name"])
def test_rule(case):
    stated = line(**{"date": "2026-03-10"} | case.get("line", {}))
    result = checked(
        stated, grade=case.get("grade"), trip=case.get("trip"), **case.get("terms", {})
    )
    [got] = result.lines
    assert f"{got.verdict} {got.amount_at_issue}" == case["gives"]
    assert list(got.also_breaches) == case.get("also", [])
    assert list(got.unchecked) == case.get("unchecked", [])
    asked = [list(question.facts) for question in got.questions]
    assert asked == ([case["asks"]] if "asks" in case else [])
    assert got.true_category == case.get("category", got.true_category)
    is_open = "asks" in case or "unchecked" in case
    assert result.needs_review == (is_open or got.verdict != "ALLOWED")


def test_a_question_shows_what_each_answer_would_give():
    schedule = [row(350, city=["London", "New York"]), row(280)]
    [got] = checked(line(amount="300"), schedule=schedule).lines
    assert got.questions[0].text == (
        "Which city was this in? In London or New York: within the terms. "
        "Otherwise: over the cap, with $20.00 at issue."
    )


def test_each_verdict_cites_the_clause_that_it_rests_on():
    cap, receipts = ({"section": section, "quote": "words"} for section in ("7(b)", "9"))
    result = checked(
        line(amount="300"),
        line(receipt=False),
        schedule=[row(280) | {"basis": cap}],
        basis_of={"receipt": receipts},
        reminders=[{"category": "hotel", "basis": {"quote": "Book early"}}],
    )
    assert [each.basis.section for each in result.lines] == ["7(b)", "9"]
    assert [each.quote for each in result.lines[0].reminders] == ["Book early"]


def test_a_breach_behind_an_excess_shows_what_would_still_be_at_issue():
    [got] = checked(line(amount="2100"), schedule=[row(2000)]).lines
    assert (got.amount_at_issue, got.at_issue_once_mended) == (100, 2000)


def test_a_charge_and_its_exact_reversal_are_left_out():
    wine = {"category": "alcohol", "merchant": "The Vine"}
    amounts = ("40.00", "40.00", "-40.00", "-39.00")
    result = checked(*(line(amount=amount, **wine) for amount in amounts))
    assert [each.left_out for each in result.lines] == ["reversed", None, "reversed", None]
    assert result.amount_at_issue_total == 40


@pytest.mark.parametrize(
    ("stated", "detail", "gives"),
    [
        ({"description": "Hilton NYC"}, ("city", "NYC", "hilton nyc"), "ALLOWED"),
        ({"description": "Hilton NYC", "city": "Leeds"}, ("city", "NYC", "NYC"), "OVER-CAP"),
        ({"description": "Hilton"}, ("city", "NYC", "Hilton"), "OVER-CAP"),
        ({"description": "Hilton"}, ("city", "NYC", "NYC"), "OVER-CAP"),
        ({"category": "meals", "amount": "60"}, ("category", "dinner", "site"), "OVER-CAP"),
        ({"category": "meals", "amount": "60"}, ("category", "taxi", "site"), "ALLOWED"),
        ({"category": "mileage", "amount": "73"}, ("km", "160.9", "site"), "OVER-CAP"),
        ({"category": "mileage", "amount": "73"}, ("miles", "many", "site"), "ALLOWED"),
    ],
)
def test_a_detail_needs_its_quote_and_yields_to_a_column(stated, detail, gives):
    stated = {"amount": "340", "description": "on site"} | stated
    reading = Reading(stated.get("category", "hotel"), 1, "given", details=(QuotedDetail(*detail),))
    assert checked(line(**stated), readings={1: reading}).lines[0].verdict == gives


def test_a_line_in_another_currency_is_never_compared_as_a_bare_number():
    error = refusal(claim("A", line(), line(currency="EUR")))
    assert (error.code, error.path) == ("currency-mismatch", "lines[1].currency")


@pytest.mark.parametrize(
    "whens",
    [
        [{}, {"city": "London"}],
        [{"city": ["New York", "Paris"]}, {"city": "NYC"}],
        [{"city": "London"}, {"city": "Paris"}, {"city": ["Paris", "London"]}],
        [{"country": "GB"}, {"city": "London"}],
        [{"flight_hours_at_least": 6}, {"flight_hours_over": 6}],
        [{"from": "2026-01-01"}, {"from": "2026-04-01", "grade": "partner"}],
        [{"until": "2026-03-31"}, {"from": "2026-04-01"}, {}],
    ],
)
def test_a_row_that_can_never_be_reached_is_named(whens):
    schedule = [row(100, **when) for when in whens]
    error = refusal(claim(engagement=terms(schedule=schedule)))
    assert f"schedule[{len(whens) - 1}] can never be reached" in error.message
    Engagement.model_validate(terms(schedule=schedule[:-1]))


def test_the_hash_tells_the_order_of_rows_and_a_lifted_rule():
    rows = [row(350, city="London"), row(300, grade="partner")]
    lifted = [rows[0] | {"receipt_threshold": None}, rows[1]]
    every = [Engagement.model_validate(terms(schedule=x)) for x in (rows, rows[::-1], lifted)]
    assert len({each.sha256 for each in every}) == 3
    stored = [each.model_dump_json(exclude_unset=True) for each in every]
    assert [Engagement.model_validate_json(x).sha256 for x in stored] == [x.sha256 for x in every]


CITIES = ["London", "Paris", "Lyon", "Boston", "Dallas", "Leeds", "Oslo", "Rome", "Bern", "Kyiv"]
CONDITIONS = {
    "city": CITIES,
    "country": ["GB", "FR", "US"],
    "state": ["TX"],
    "grade": ["partner", "analyst"],
    "flight_hours_over": [4, 6],
    "from": ["2026-03-11", "2026-03-12"],
    "until": ["2026-03-10"],
}
VALUES = {
    "city": [*CITIES, "Austin", "Chicago", "Tokyo"],
    "grade": ["partner", "analyst", "clerk"],
    "flight_hours": [4, 6, 7],
}


def random_schedule(chance):
    """Some have many rows that differ only in their city and cap, as real tables do."""
    by_city = [row(chance.randint(200, 400), city=city) for city in CITIES]
    rows = by_city if chance.random() < 0.25 else []
    for _ in range(chance.randint(1, 5)):
        # One place key a row: "Boston, GB" would need more than a city for an answer.
        keys = [chance.choice(["city", "country", "state"]), *list(CONDITIONS)[3:]]
        keys = chance.sample(keys, chance.choice([0, 1, 1, 2]))
        new = row(
            chance.choice([None, 250, 280, 350]), **{k: chance.choice(CONDITIONS[k]) for k in keys}
        )
        new |= chance.choice([{}, {}, {}, {"reimbursable": False}, {"advance_approval": True}])
        try:
            Engagement.model_validate(terms(schedule=[*rows, new]))
        except ValueError:
            continue
        rows.append(new)
    return rows or [row(280)]


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(n, marks=pytest.mark.heavy) for n in range(2, 12))]
)
def test_when_no_question_is_asked_no_missing_fact_could_change_the_outcome(seed):
    chance, unasked, asked = random.Random(seed), 0, 0
    for _ in range(60):
        unlisted = chance.choice(["not-reimbursable", "reimbursable"])
        engagement = Engagement.model_validate(
            terms(schedule=random_schedule(chance), unlisted=unlisted, firm_policy=[])
        )
        nights = chance.choice([1, 1, 3])
        stay = {"date": "2026-03-10", "units": nights, "amount": nights * chance.randint(150, 420)}
        missing = chance.sample(sorted(VALUES), chance.choice([1, 1, 2]))
        known = {fact: chance.choice(VALUES[fact]) for fact in VALUES if fact not in missing}

        def outcome(facts, engagement=engagement, stay=stay):
            grade = facts.pop("grade", None)
            stated = claim("A", line(**stay, **facts), grade=grade, engagement=None)
            [got] = check(stated, find_terms=lambda _: engagement).lines
            return (got.verdict, got.amount_at_issue), got.questions

        given, questions = outcome(dict(known))
        supposed = itertools.product(*(VALUES[fact] for fact in missing))
        possible = {outcome(known | dict(zip(missing, x, strict=True)))[0] for x in supposed}
        if questions:
            asked += 1
            assert possible != {given}, "a question that no answer could settle differently"
        else:
            unasked += 1
            assert possible == {given}
    assert min(asked, unasked) >= 5
