"""Where `check` and `submit` take claims from, and where `check` writes."""

import io
import json

import openpyxl
import pytest

from tests.support.claims import claim, terms

SHEET = "Day;Total cost;Category\n01/02/2026;300,50;hotel\n"


@pytest.fixture
def check(cli):
    cli.write("terms.json", terms(engagement_id="ENG-77"))
    return lambda *arguments: cli("check", "--terms", "terms.json", *arguments)


def test_a_folder_is_read_but_for_its_terms_and_what_is_not_a_claim(cli, check):
    (cli.directory / "march").mkdir()
    cli.write("a.json", claim("A"))
    cli.write("march/b.jsonl", claim("B"), claim("C"))
    cli.write("march/~$open.xlsx", "lock")
    cli.write("march/minutes.docx", "not a claim")

    outcome = check(".", "--json")
    assert (outcome.status, [each["claim_id"] for each in outcome.objects]) == (0, ["A", "B", "C"])
    assert "minutes.docx: passed over" in outcome.stderr


@pytest.mark.parametrize("name", ["march.xls", "march.ODS"])
def test_an_older_workbook_in_a_folder_is_opened_and_a_phone_s_photo_is_not(cli, check, name):
    cli.write(name, "not what its name says")
    cli.write("IMG_0001.HEIC", "a receipt")

    outcome = check(".", "--json")
    assert [each["claim_id"].endswith(name) for each in outcome.objects] == [True]
    assert "passed over" not in outcome.stderr


def test_json_lines_on_standard_input_fail_one_by_one(check, monkeypatch):
    rows = [json.dumps(claim("A")), '{"broken', json.dumps(claim("B"))]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(rows).encode())))

    assert [each["claim_id"] for each in check("-", "--json").objects] == ["A", "stdin:2", "B"]


def test_options_settle_what_a_sheet_leaves_open(cli, check):
    given = [cli.write("sheet.csv", SHEET), "--json", "--column", "amount=Total cost"]
    given += ["--column", "date=Day"]
    assert "--date-order" in check(*given).objects[0]["error"]["message"]

    [line] = check(*given, "--date-order", "dmy").objects[0]["lines"]
    assert (line["date"], line["amount_at_issue"]) == ("2026-02-01", "20.50")


@pytest.mark.parametrize(
    "wrong", [("--column", "amount"), ("--encoding", "klingon"), ("--output", "sheet.csv")]
)
def test_a_wrong_option_is_wrong_usage_and_harms_nothing(cli, check, wrong):
    assert check(cli.write("sheet.csv", SHEET), *wrong).status == 2
    assert (cli.directory / "sheet.csv").read_text().startswith(SHEET)


def test_output_writes_the_workbook_and_shows_totals(cli, check):
    outcome = check(cli.write("a.json", claim("EX-9")), "--output", "out.xlsx")

    assert (outcome.status, "Totals" in outcome.stdout, "EX-9" in outcome.stdout) == (
        0,
        True,
        False,
    )
    book = openpyxl.load_workbook(cli.directory / "out.xlsx")
    assert any("EX-9" in row for sheet in book for row in sheet.values)
