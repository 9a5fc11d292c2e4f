import hashlib
import re

import pytest
from openpyxl import load_workbook

from adapters.redis.server import LocalRedis
from tests.support.checking import check
from tests.support.claims import claim, line
from tests.support.ledger import drain, submit
from tests.support.rich_result import CONVERSION, rich_result
from worker.settings import load_settings
from worker.wiring import open_store

CLAIMS = (
    claim("CLEAR", line(), line(amount="-10.00")),
    claim("OVER", line(amount="300.00", description="=1+1"), line(), client="Other"),
    claim("BAD", line(amount="x")),
)


def saved(*lines, **options):
    return check(claim("A", *lines), **options).model_dump(mode="json")


def summary(cli, *arguments):
    outcome = cli("sample", "--seed", 7, "--json", *arguments)
    assert outcome.status == 0, outcome.stderr
    return outcome.objects[0]


def rows(cli, sheet):
    headings, *body = load_workbook(cli.directory / "sample.xlsx")[sheet].values
    return [dict(zip(headings, row, strict=True)) for row in body]


@pytest.fixture
def results(cli):
    return cli.write("results.jsonl", cli("check", cli.write("c.jsonl", *CLAIMS), "--json").stdout)


def test_the_service_and_a_saved_run_give_the_same_sample(cli, results):
    with LocalRedis(cli.directory / "data" / "redis"):
        store = open_store(load_settings())
        submit(store, *reversed(CLAIMS), claim("WAITING", engagement=None))
        drain(store)
        assert summary(cli, "--size", 2) == summary(cli, results, "--size", 2) | {"unfinished": 1}
        assert summary(cli, "--client", "other")["population"]["lines"] == 2
        nothing = cli("sample", "--since", "2999-01-01")
    assert (nothing.status, "no checked line that matches" in nothing.stderr) == (1, True)


def test_the_workpaper_states_its_basis_and_each_test(cli, results):
    printed = summary(cli, results)
    assert printed["currencies"]["USD"]["projected_error"] == "20.00"
    facts = [tuple(row.values()) for row in rows(cli, "Summary")]
    assert {
        ("Seed", "7"),
        ("Size", "4 lines in 2 claims"),
        ("Value, net of refunds", "$810.00"),
        ("Left out, with no result", "1 failed claim"),
        ("Digest", printed["population"]["digest"]),
        ("Exceptions in the sample", "1 of 4 lines (25.00%)"),
        ("Upper limit", "25.00% at 95% confidence, or 1 of 4 lines"),
    } <= set(facts)
    assert "$20.00 ÷ 4 × 4" in rows(cli, "Projection")[0].values()
    (over,) = (row for row in rows(cli, "Sample") if row["At issue"])
    assert (over["E-6 per unit cap"], over["E-5 no markup"]) == ("exception", "passed")
    assert (over["Description"], over["Auditor's notes"]) == ("=1+1", None)
    ranks = {row["Text that was hashed"]: row["Rank (SHA-256)"] for row in rows(cli, "Selection")}
    assert ranks["7:OVER:1"] == hashlib.sha256(b"7:OVER:1").hexdigest()


def test_a_line_carries_its_findings_conversion_and_receipt(cli):
    summary(cli, cli.write("r.jsonl", rich_result().model_dump_json()))
    first, second = sorted(rows(cli, "Sample"), key=lambda row: row["Line"])
    assert first["Findings and open questions"] == "VAT to come, $12.00: Seen twice."
    assert (first["Arithmetic"], second["Findings and open questions"]) == (CONVERSION, None)
    assert "parc.pdf" in first["Receipts"]


def test_a_seed_that_was_picked_is_printed_and_repeats(cli, results):
    seed = re.search(r"with seed (\d+) into sample.xlsx", cli("sample", results).stdout)[1]
    first = rows(cli, "Sample")
    cli("sample", results, "--seed", seed)
    assert rows(cli, "Sample") == first


def test_filters_apply_to_files_and_are_stated(cli, results):
    printed = summary(cli, results, "--client", "OTHER", "--needs-review")
    assert printed["filters"] == {"client": "OTHER", "needs_review": True}
    assert {each["claim_id"] for each in printed["lines"]} == {"OVER"}
    assert cli("sample", results, "--since", "2026-01-01").status == 2
    assert cli("sample", results, "--output", "sample.csv").status == 2


def test_the_latest_revision_counts_once_in_any_order(cli):
    revisions = saved(line(amount="300")), saved(line(amount="301")), saved(line(), revision=2)
    for order in (revisions, revisions[::-1]):
        name = cli.write("r.jsonl", *order)
        population = summary(cli, name, name)["population"]
        assert (population["lines"], population["exceptions"]) == (1, 0)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{", "not a line of JSON"),
        ([1], "not a result"),
        (claim(), "not a result"),
        (saved() | {"revision": "x"}, "revision: expected a whole number"),
        (saved() | {"currency": "ZZZ"}, "'ZZZ' is not an ISO 4217"),
        (saved() | {"lines": saved()["lines"] * 2}, "a line number is used more than once"),
        (saved(line(amount="1")), "revision 1 of A differs from that at r.jsonl, row 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_is_named_and_nothing_is_written(cli, row, cause):
    outcome = cli("sample", cli.write("r.jsonl", saved(), "", row))
    assert (outcome.status, f"r.jsonl, row 3: {cause}" in outcome.stderr) == (1, True)
    assert not (cli.directory / "sample.xlsx").exists()


def test_a_missing_file_is_named(cli):
    assert "Cannot read gone.jsonl: no such file" in cli("sample", "gone.jsonl").stderr
