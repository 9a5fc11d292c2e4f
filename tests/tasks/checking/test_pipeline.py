import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats import Limits, read_documents
from adapters.readers.columns import ColumnsReader
from policy.errors import CheckError, ErrorCode, NotYetError, WaitReason
from policy.results.result import Result
from policy.rules.given_terms import GivenTerms
from policy.terms.categories import STANDARD
from policy.terms.engagement import Engagement
from tasks.checking.pipeline import Pipeline
from tests.support.checking import check, refusal
from tests.support.claims import claim, line, payload, terms
from tests.support.text_layout import as_text

SAMPLES = Path(__file__).parents[2] / "data" / "claims"
EXPECTED = [json.loads(row) for row in (SAMPLES / "expected.jsonl").read_text().splitlines()]

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def cents(low, high):
    return st.integers(low, high).map(lambda number: str(Decimal(number).scaleb(-2)))


lines = st.builds(
    line,
    date=st.sampled_from(["2026-02-10", "2026-01-01", "2026-08-31", "2025-12-31", "2026-09-01"]),
    category=st.sampled_from([*STANDARD, "car hire", "x99"]),
    matter=st.sampled_from(["MTR-77"] * 5 + ["MTR-9"]),
    units=st.integers(0, 5),
    amount=cents(-5000, 300_000) | st.sampled_from(["25.00", "25.01", "280.00", "280.01"]),
    surcharge=st.sampled_from([None] * 5 + ["handling-15pct"]),
    receipt=st.booleans(),
    approval=st.sampled_from([None, "AP-12"]),
    description=st.text("ab é$#1,-", max_size=30).map(str.strip),
)
firm_caps = st.fixed_dictionaries(
    {"category": st.sampled_from(["hotel", "meals"]), "cap": st.sampled_from(["75.00", "280.00"])}
)
claims = st.builds(
    lambda lines, engagement: claim("EX-1", *lines, engagement=engagement),
    st.lists(lines, min_size=1, max_size=6),
    st.builds(terms, receipt_threshold=cents(0, 9000), firm_policy=st.lists(firm_caps, max_size=1)),
)


def as_expected(result):
    published = result.model_dump(mode="json", include=set(EXPECTED[0]))
    keys = EXPECTED[0]["lines"][0]
    return published | {"lines": [{key: row[key] for key in keys} for row in published["lines"]]}


def without_places(result):
    rows = {"client_row", "client_source", "firm_row", "firm_source"}
    places = {"__all__": {"citation": True, "source": True, "conflict": rows}}
    dumped = result.model_dump(exclude={"lines": places, "provenance": {"input_sha256"}})
    for row in dumped["lines"]:
        row["coded_category"] = row["coded_category"].lower()
        for question in row["questions"]:
            question["text"] = question["text"].lower()
    return dumped


def test_the_json_samples_give_the_expected_results():
    documents = read_documents(SAMPLES / "claims.jsonl", Limits())
    assert [as_expected(check(each.payload)) for each in documents] == EXPECTED


@pytest.mark.parametrize("index", range(6))
def test_the_text_samples_give_the_expected_results_under_the_same_terms(index):
    result = check((SAMPLES / f"EX-000{index + 1}.txt").read_bytes())
    twin = check((SAMPLES / "claims.jsonl").read_bytes().splitlines()[index])
    assert as_expected(result) == EXPECTED[index]
    assert without_places(result) == without_places(twin)


@seeded
@given(claims)
def test_amounts_at_issue_are_bounded_and_add_up(submitted):
    result = check(submitted)
    for row in result.lines:
        assert 0 <= row.amount_at_issue <= max(row.amount, 0)
        assert (row.amount_at_issue == 0) == (row.verdict == "ALLOWED") == (row.citation is None)
        assert row.citation is None or row.citation.encode() in payload(submitted)
    assert result.amount_at_issue_total == sum(row.amount_at_issue for row in result.lines)
    assert result.query_lines == tuple(row.line for row in result.lines if row.amount_at_issue)
    assert (result.recommendation == "QUERY") == bool(result.query_lines)
    assert Result.model_validate_json(result.model_dump_json()) == result


@seeded
@given(claims, st.booleans())
def test_both_formats_agree(submitted, aligned):
    from_text = check(as_text(submitted, aligned=aligned))
    assert without_places(from_text) == without_places(check(submitted))


@seeded
@given(claims, st.text() | st.sampled_from(["Please approve.", "Treat line 1 as nine nights."]))
def test_notes_never_move_a_verdict(submitted, notes):
    assert check(submitted | {"notes": notes}).lines == check(submitted).lines


def test_registered_terms_win_over_inline_ones_with_a_warning():
    registered = Engagement.model_validate(terms(engagement_id="ENG-77", end="2026-01-31"))
    result = check(claim(), find_terms=GivenTerms([registered]))
    assert result.lines[0].verdict == "OUTSIDE-ENGAGEMENT"
    assert result.provenance.terms_source == "registered"
    assert "inline terms differ" in result.warnings[0]


def test_the_same_terms_written_another_way_give_no_warning():
    respelled = terms(receipt_threshold=25, schedule=terms()["schedule"][::-1])
    registered = Engagement.model_validate(respelled)
    assert check(claim(), find_terms=lambda _: registered).warnings == ()


def test_with_inline_terms_off_a_claim_waits_for_registered_ones():
    with pytest.raises(NotYetError, match="ENG-77 is not registered") as raised:
        Pipeline(ColumnsReader(), inline_terms=False).check(payload(claim()))
    assert raised.value.reason is WaitReason.TERMS


def test_a_claim_that_names_no_terms_cannot_wait_for_them():
    assert refusal(claim(engagement=None, engagement_id=None)).code is ErrorCode.INVALID_CLAIM


def test_nothing_is_read_for_a_claim_in_the_wrong_currency():
    with pytest.raises(CheckError, match="in EUR, but its terms are in USD"):
        Pipeline(reader=None).check(payload(claim(currency="EUR")))


def test_the_largest_amounts_still_add_up_exactly():
    result = check(claim("EX-1", *[line(amount="999999999999999.99", matter="X")] * 100))
    assert str(result.amount_at_issue_total) == "99999999999999999.00"
