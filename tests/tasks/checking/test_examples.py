"""The examples show what their README says they show."""

from pathlib import Path

import pytest

from adapters.formats import Limits, load_terms
from adapters.readers.columns import ColumnsReader
from adapters.readers.embedded import EmbeddedReader
from policy.results.verdicts import Verdict
from policy.rules.given_terms import GivenTerms
from tasks.checking.pipeline import Pipeline

EXAMPLES = Path(__file__).parents[3] / "examples"
LETTERS = EXAMPLES / "letters"


def check_all(reader):
    registered = GivenTerms(load_terms(EXAMPLES / "terms.yaml", Limits()))
    paths = (EXAMPLES / "claims").iterdir()
    results = (Pipeline(reader).check(path.read_bytes(), registered) for path in paths)
    return {result.claim_id: result for result in results}


@pytest.fixture(scope="module")
def read():
    return check_all(EmbeddedReader())


def test_every_verdict_appears(read):
    assert {line.verdict for result in read.values() for line in result.lines} == set(Verdict)


def test_reading_moves_money_both_ways_for_counts_and_for_categories(read):
    moved = {
        claim_id: (str(unread.amount_at_issue_total), str(read[claim_id].amount_at_issue_total))
        for claim_id, unread in check_all(ColumnsReader()).items()
        if unread.amount_at_issue_total != read[claim_id].amount_at_issue_total
    }
    assert moved == {
        "EX-1003": ("500.00", "0.00"),
        "EX-1004": ("0.00", "230.00"),
        "EX-1005": ("64.50", "0.00"),
        "EX-1006": ("0.00", "412.00"),
    }
    first_lines = [read[claim_id].lines[0] for claim_id in sorted(moved)]
    assert [line.covered_units for line in first_lines[:2]] == [3, 2]
    categories = [line.true_category for line in first_lines[2:]]
    assert categories == ["ground-transport", "staff-entertainment"]


def test_there_is_a_clear_claim_a_question_and_a_note_that_asks(read):
    assert not read["EX-1001"].needs_review
    assert "MISC-90" in read["EX-1010"].lines[0].questions[0].text
    assert [finding.check for finding in read["EX-1011"].findings] == ["note-instruction"]


def test_the_readme_lists_every_claim(read):
    readme = (EXAMPLES / "README.md").read_text()
    assert [claim_id for claim_id in read if f"| {claim_id} |" not in readme] == []


def test_every_quote_of_the_example_terms_is_in_its_letter():
    [terms] = load_terms(LETTERS / "terms.yaml", Limits())
    cited = [*terms.basis_of.values(), *(x.basis for x in (*terms.schedule, *terms.reminders))]
    for basis in cited:
        assert basis.quote in " ".join((LETTERS / basis.document).read_text().split())


def test_a_city_cap_an_amendment_and_a_mileage_rate_each_cite_their_letter():
    registered = GivenTerms(load_terms(LETTERS / "terms.yaml", Limits()))
    result = Pipeline(EmbeddedReader()).check((LETTERS / "claim.json").read_bytes(), registered)
    assert [(str(x.amount_at_issue), x.basis.place) for x in result.lines[1:4]] == [
        ("70.00", "engagement-letter.md, 4(b)"),
        ("25.00", "amendment-1.md, paragraph 1"),
        ("9.00", "engagement-letter.md, 4(d)"),
    ]
    assert result.lines[4].questions[0].facts == ("city",)
