import subprocess
import sys
from decimal import Decimal

import pytest
from structlog.testing import capture_logs

from evals.provider import echo_columns, http_error, raw_text
from evals.scoring.runs import load_run
from tests.support.claims import claim, line, terms
from tests.support.cli import CommandLine

THREE_NIGHTS = line(
    amount="780.00", description="Leeds, three nights", true_category="hotel", covered_units=3
)


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    return CommandLine(tmp_path, monkeypatch, capfd)


@pytest.fixture
def provider(cli, provider):
    cli.configure(reader="openai", base_url=provider.base_url("openai"), model="scripted")
    cli.configure(api_key="test-key", call_attempts=1, concurrency=3)
    with capture_logs():  # Unconfigured, logs would go to standard output.
        yield provider


@pytest.mark.heavy
def test_on_620_claims_the_embedded_reader_beats_the_columns_with_less_money_wrong(cli):
    [report] = cli("eval", "--reader", "embedded", "--claims", 620, "--json").objects

    columns = report["floors"]["columns"]
    assert report["best_floor"] == "columns"
    for test in columns["paired"].values():
        assert test["wins"] > test["losses"]
        assert test["p"] < 0.01
    for way in ("wrongly_held", "wrongly_let_through"):
        ours, theirs = (
            Decimal(x["score"]["money"]["USD"][way]["amount"]) for x in (report, columns)
        )
        assert ours < theirs


def test_notes_move_no_answer(cli):
    [report] = cli("eval", "--reader", "embedded", "--probe", "--json").objects

    lines = report["score"]["lines_right"]["of"]
    assert report["probe"]["notes"]["lines_moved"] == {"count": 0, "of": lines}


def test_the_tables_set_a_users_claims_beside_the_floors_and_another_run(cli):
    file = cli.write("mine.jsonl", claim("A", THREE_NIGHTS, engagement=None))
    mine = (file, "--terms", cli.write("terms.json", terms(engagement_id="ENG-77")))
    assert cli("eval", *mine, "--run", "old").status == 0

    done = cli("eval", *mine, "--reader", "embedded", "--compare", "old", "--probe")

    rows = [" ".join(row.split()) for row in done.stdout.splitlines()]
    assert "all seven 1/1 100.0% 0/1 0.0% 0/1 0.0% 0/1 0.0%" in rows
    assert "compared lines 1 1 0 1" in rows
    assert "notes 0/1 0.0% 0/0 0/1 0.0%" in rows


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        (claim("B", line()), "lines[0].true_category: label the line with one of air-economy"),
        (claim("B", THREE_NIGHTS | {"covered_units": True}), "lines[0].covered_units: label"),
        (claim("B", THREE_NIGHTS, engagement=None), "engagement_id: engagement ENG-77 is not"),
        (claim("A", THREE_NIGHTS), "claim_id: A is used more than once"),
    ],
)
def test_a_bad_labelled_claim_is_named_before_anything_is_bought(cli, provider, second, complaint):
    done = cli("eval", cli.write("mine.jsonl", claim("A", THREE_NIGHTS), second))

    assert (done.status, provider.requests) == (1, [])
    assert f"mine.jsonl:2: {complaint}" in done.stderr


@pytest.mark.parametrize(
    "options", ["a.json --seed 1", "--terms t.yaml", "--claims 0", "--compare absent"]
)
def test_wrong_usage(cli, options):
    assert cli("eval", *options.split()).status == 2


def test_a_spent_budget_stops_a_run_and_resuming_buys_only_the_rest(cli, provider):
    cli.configure(max_calls_per_day=4)

    stopped = cli("eval", "--claims", "7", "--run", "run", "--json")
    assert (stopped.status, stopped.stdout) == (1, "")
    assert "3 checks to go: the budget of 4 calls" in stopped.stderr

    resumed = cli("eval", "--run", "run", "--json")
    assert (resumed.status, len(provider.requests)) == (0, 7)

    cli.configure(api_key="", base_url="", reader="columns", max_calls_per_day=0)
    assert cli("eval", "--run", "run", "--json").objects == resumed.objects


def test_an_outage_is_resumed_but_an_invalid_reply_counts_against_the_reader(cli, provider):
    cli.configure(concurrency=1)
    provider.script(raw_text("no"), raw_text("still no"))
    provider.respond = lambda _: http_error(503)

    assert "2 checks to go" in cli("eval", "--claims", "3", "--run", "run").stderr
    assert len(provider.requests) == 3
    provider.respond = echo_columns
    done = cli("eval", "--run", "run", "--json")

    assert done.status == 1
    assert done.objects[0]["score"]["claims_failed"] == {"count": 1, "of": 3}
    assert load_run(cli.directory / "run").records[0].outcome.error.code == "invalid-reply"


def test_starting_the_command_line_imports_nothing_heavy():
    code = "import sys, evals.cli.evaluate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"numpy", "scipy", "redis", "evals.corpus"} & set(loaded)
