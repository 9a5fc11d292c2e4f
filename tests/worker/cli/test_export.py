import csv

import pytest
from openpyxl import load_workbook

from adapters.redis.server import LocalRedis
from tests.support.claims import claim, line
from tests.support.ledger import drain, submit
from worker.settings import load_settings
from worker.wiring import open_store


@pytest.fixture
def month(cli):
    with LocalRedis(cli.directory / "data" / "redis"):
        store = open_store(load_settings())
        submit(
            store,
            claim("CLEAR"),
            claim("OVER", line(amount="300.00"), client="Other"),
            claim("BAD", line(amount="x")),
            claim("WAITING", engagement=None),
        )
        drain(store)
        yield


def exported(cli, *filters):
    assert cli("export", "month.csv", *filters).status == 0
    with (cli.directory / "month.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["claim_id"] for row in csv.DictReader(file)}


@pytest.mark.usefixtures("month")
def test_a_workbook_holds_results_and_failures_and_the_rest_are_counted(cli):
    outcome = cli("export", "month.xlsx")
    assert outcome.status == 0
    assert outcome.stdout.splitlines() == [
        "Wrote 2 results and 1 failure to month.xlsx.",
        "Left out 1 unfinished claim; see `expensecheck status`.",
    ]
    book = load_workbook(cli.directory / "month.xlsx")
    assert (book["Queries"]["A2"].value, book["Not checked"]["A2"].value) == ("OVER", "BAD")
    assert cli("export", "month.xlsx", "--json").objects == [
        {"file": "month.xlsx", "results": 2, "failures": 1, "unfinished": 1}
    ]


@pytest.mark.usefixtures("month")
def test_filters(cli):
    assert exported(cli) == {"CLEAR", "OVER", "BAD"}
    assert exported(cli, "--needs-review") == {"OVER", "BAD"}
    assert exported(cli, "--client", "other") == {"OVER"}
    assert exported(cli, "--since", "2000-01-01") == {"CLEAR", "OVER", "BAD"}
    assert exported(cli, "--since", "2999-01-01") == set()
    assert exported(cli, "--until", "2000-01-01") == set()


def test_a_wrong_name_is_refused_before_redis_is_needed(cli):
    outcome = cli("export", "month.pdf")
    assert outcome.status == 2
    assert "must end in .xlsx or .csv" in outcome.stderr


def test_with_no_service_the_old_file_stays(cli):
    cli.write("month.csv", "last month")
    assert cli("export", "month.csv").status != 0
    assert (cli.directory / "month.csv").read_text() == "last month\n"
