import json
from pathlib import Path

import pytest
import yaml

from tests.support.checking import check
from tests.support.claims import claim, line, terms

CASES = yaml.safe_load(Path(__file__).with_name("rules.yaml").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_rule(case):
    submitted = claim(
        "EX-1",
        line(**case.get("line", {})),
        engagement=terms(**case.get("terms", {})),
        not_supplied=case.get("not_supplied", []),
    )
    result = check(submitted)
    [row] = result.lines
    assert f"{row.verdict} {row.amount_at_issue}" == case["gives"]
    assert list(row.also_breaches) == case.get("also", [])
    assert list(row.unchecked) == case.get("unchecked", [])
    assert result.needs_review == case.get("review", row.verdict != "ALLOWED")


def test_a_conflict_cites_both_rows_and_prefers_neither_cap():
    engagement = terms(firm_policy=[{"category": "hotel", "cap": "300.00"}])
    [row] = check(claim(engagement=engagement)).lines
    assert row.cap is None
    assert row.conflict.model_dump(mode="json") == {
        "client_cap": "280.00",
        "client_row": json.dumps(engagement["schedule"][0]),
        "client_source": "engagement.schedule[0]",
        "firm_cap": "300.00",
        "firm_row": '{"category": "hotel", "cap": "300.00"}',
        "firm_source": "engagement.firm_policy[0]",
    }


@pytest.mark.parametrize(
    ("code", "amount", "excess"), [("JPY", "281", "1"), ("KWD", "280.001", "0.001")]
)
def test_money_is_exact_in_the_currencys_minor_unit(code, amount, excess):
    result = check(claim("A", line(amount=amount), currency=code, engagement=terms(currency=code)))
    assert str(result.amount_at_issue_total) == excess


def test_the_summary_names_the_sum_and_each_reason():
    result = check(claim("A", line(amount="1300"), line(), *[line(receipt=False)] * 2))
    assert result.why == (
        "$1,540.00 is at issue: line 1, over the cap; lines 3 and 4, needs a receipt."
    )
