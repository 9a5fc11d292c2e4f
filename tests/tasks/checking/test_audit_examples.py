"""Each audit check has a worked example that gives its finding, and a row in the manual."""

from pathlib import Path

import pytest

from policy.audit.checks import OPTIONAL
from tests.support.cli import CommandLine

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples" / "audit"
CHECKS = [check.id for check in OPTIONAL]


def test_each_example_gives_its_own_finding_and_no_other(tmp_path, monkeypatch, capfd):
    reference = EXAMPLES / "reference"
    outcome = CommandLine(tmp_path, monkeypatch, capfd)(
        *("check", EXAMPLES / "claims", "--json", "--reader", "embedded"),
        *("--ecb-rates", reference / "ecb.csv", "--gsa-rates", reference / "gsa.csv"),
        *("--card-statements", reference / "statement.csv"),
    )
    results = [each for each in outcome.objects if each["findings"]]

    assert outcome.status == 0
    assert {each["claim_id"]: {x["check"] for x in each["findings"]} for each in results} == {
        f"AUD-{check}": {check} for check in CHECKS
    }
    assert all(each["recommendation"] == "CLEAR" and each["needs_review"] for each in results)


@pytest.mark.parametrize("check", OPTIONAL, ids=CHECKS)
def test_the_manual_has_a_row_for_each_check_that_names_its_parameters(check):
    rows = (ROOT / "docs/reviewer/audit-checks.md").read_text().splitlines()
    row = next(row for row in rows if row.startswith(f"| `{check.id}` |"))

    names = {field.alias or name for name, field in check.parameters.model_fields.items()}

    assert [name for name in names - {"basis"} if f"`{name}`" not in row] == []
