"""A claim in another currency than its terms."""

import pytest

from adapters.formats import Limits
from adapters.readers.columns import ColumnsReader
from tasks.checking.pipeline import Pipeline
from tasks.checking.runner import Runner
from tasks.replay import replay, replay_failed
from tasks.review.answer import answer
from tests.support.audit import result_of
from tests.support.claims import claim, line
from tests.support.cli import CommandLine
from tests.support.ledger import submit
from tests.support.reference import reference, written
from tests.support.service import eventually, until

RATES = ("Date,USD,JPY", "2026-02-10,1.25,180.5", "2026-02-13,1.5,181.5")
IN_EUROS = claim(
    "EX-1", line(amount="200.00"), line(amount="200.00", date="2026-02-15"), currency="EUR"
)


@pytest.fixture
def ecb(tmp_path):
    return written(tmp_path / "ecb.csv", *RATES)


def amounts(result):
    return [str(each.amount) for each in result.lines]


def run(store, ecb):
    """As a worker that has just read the file would."""
    pipeline = Pipeline(ColumnsReader(), reference=reference(ecb))
    for claim_id in store.leases.dispatch(64).to_wake:
        Runner(store, pipeline, longest_run_seconds=60).run(claim_id)
    return store.claims.get("EX-1")


def test_each_line_is_checked_at_the_rate_of_its_date(ecb):
    result = result_of(IN_EUROS, reference=reference(ecb))

    assert amounts(result) == ["250.00", "300.00"]
    assert [each.verdict for each in result.lines] == ["ALLOWED", "OVER-CAP"]
    assert (result.currency, str(result.amount_at_issue_total)) == ("USD", "20.00")
    assert str(result.lines[1].conversion.rate_date) == "2026-02-13"
    assert (result.totals.currency, result.totals.claimed) == ("EUR", 400)


def test_check_needs_the_rates_and_names_a_bad_file(ecb, tmp_path, monkeypatch, capfd):
    cli = CommandLine(tmp_path, monkeypatch, capfd)
    name = cli.write("claim.json", IN_EUROS)
    (without,) = cli("check", name, "--json").objects
    (result,) = cli("check", name, "--json", "--ecb-rates", ecb).objects
    refused = cli("check", name, "--ecb-rates", written(ecb, "Date,USD", "2026-02-10,x"))

    assert without["error"]["code"] == "currency-mismatch"
    assert not without["error"]["retryable"]
    assert [each["amount"] for each in result["lines"]] == ["250.00", "300.00"]
    assert refused.status == 2
    assert "EXPENSECHECK_ECB_RATES" in refused.stderr


def test_the_kept_cross_rate_reproduces_the_amount(ecb):
    in_yen = claim("EX-1", line(amount="987654321987"), currency="JPY")
    (checked,) = result_of(in_yen, reference=reference(ecb)).lines

    assert str(checked.conversion.rate) == "0.006925207756"
    assert checked.amount == round(checked.conversion.amount * checked.conversion.rate, 2)


def test_a_replay_and_an_answer_keep_the_rates_after_the_file_changes(store, ecb):
    submit(store, IN_EUROS)
    run(store, ecb)
    written(ecb, "Date,USD", "2026-02-10,2.0", "2026-02-13,2.0")
    replay(store, "EX-1", force=True)
    run(store, ecb)
    answer(store, Limits(), "EX-1", line=2, category="hotel", units=2, by="R. Viewer")
    run(store, ecb)
    submit(store, IN_EUROS | {"claim_id": "EX-2"})
    run(store, ecb)

    for revision in (1, 2, 3):
        assert amounts(store.claims.result_at("EX-1", revision)) == ["250.00", "300.00"]
    assert amounts(store.claims.get("EX-2").result) == ["400.00", "400.00"]


def test_a_missing_rate_fails_the_claim_until_it_is_there(store, ecb):
    submit(store, IN_EUROS)
    error = run(store, written(ecb, *RATES[:2])).failure.error
    assert (error.code, error.retryable) == ("currency-mismatch", True)
    assert error.message.endswith("the ECB rates end on 2026-02-10, before 2026-02-13")

    replay(store, "EX-1")
    assert amounts(run(store, written(ecb, *RATES)).result) == ["250.00", "300.00"]


@pytest.mark.heavy
def test_a_running_worker_picks_up_new_rates(store, start_worker, ecb):
    start_worker(ecb_rates=written(ecb, *RATES[:2])).ready()
    submit(store, IN_EUROS)
    until(store, failed=1)
    written(ecb, *RATES)

    eventually(lambda: not replay_failed(store) and store.claims.get("EX-1").result)
    assert amounts(store.claims.get("EX-1").result) == ["250.00", "300.00"]
