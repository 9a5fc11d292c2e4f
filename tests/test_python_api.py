"""`import expensecheck`, as the manual describes it."""

import datetime as dt
import re
import socket
from decimal import Decimal
from pathlib import Path

import pytest

import expensecheck
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain
from tests.support.web import API_TOKENS, TOKENS, Site

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


def python_in(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture
def site(store):
    site = Site(store, api_tokens=API_TOKENS)
    yield site
    site.stop()


def test_it_offers_a_dozen_names_at_most():
    assert {name for name in vars(expensecheck) if name[0] != "_"} == set(expensecheck.__all__)
    assert len(expensecheck.__all__) <= 12


def test_the_manual_s_examples_run(store, start_worker, capsys):
    site, names = Site(store), {}
    start_worker(reader="embedded")
    try:
        for example in python_in("docs/integrator/python.md"):
            exec(example.replace("http://127.0.0.1:8400", site.url), names)
    finally:
        site.stop()

    assert capsys.readouterr().out == "£40.00 is at issue: line 1, over the cap.\n" * 2


def test_a_spreadsheet_is_checked_and_its_remarks_are_told(tmp_path):
    remarks, sheet = [], tmp_path / "march.csv"
    sheet.write_text((EXAMPLES / "march.csv").read_text() + "Total,,,,,,,,1.00,,,,\n")
    results = list(
        expensecheck.check(sheet, str(EXAMPLES / "terms.yaml"), on_remark=remarks.append)
    )

    assert {type(each) for each in results} == {expensecheck.Result}
    assert {each.provenance.reader for each in results} == {"embedded"}
    assert any("a total" in each for each in remarks)


@pytest.mark.parametrize("amount", ["280.10", 280.1, Decimal("2.801E+2")])
def test_python_s_own_values_are_exact(amount):
    stated = claim("A", line(amount=amount, date=dt.date(2026, 3, 2)), engagement=None)

    (result,) = expensecheck.check(stated, [terms(engagement_id="ENG-77")], "columns")

    assert result.amount_at_issue_total == Decimal("0.10")


def test_a_bad_claim_is_a_failure_and_the_rest_go_on():
    claims = iter([claim("A", line(amount=0.1 + 0.2)), {"lines": []}, claim("C")])

    first, second, third = expensecheck.check(claims, reader="columns")

    assert (first.claim_id, first.error.code) == ("A", expensecheck.ErrorCode.INVALID_CLAIM)
    assert second.claim_id == "claims[1]"
    assert third.recommendation == "CLEAR"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"terms": terms(currency="Dollars")}, "currency"), ({"reader": "oracle"}, "READER")],
)
def test_wrong_terms_or_settings_raise_at_the_call(arguments, cause):
    with pytest.raises(expensecheck.ExpenseCheckError, match=cause):
        expensecheck.check([], **arguments)


@pytest.mark.parametrize("claim_id", ["EX-1", "a/b c?", ".."])
def test_the_client_sends_a_claim_and_fetches_its_result(site, store, claim_id):
    with expensecheck.Client(site.url, token=TOKENS["sam"]) as client:
        outcomes = [client.submit(claim(claim_id)).outcome for _ in range(2)]
        waited = client.wait(claim_id, timeout=0)
        drain(store)

        assert outcomes == ["accepted", "duplicate"]
        assert waited.state == "queued"
        assert client.wait(claim_id).result.claim_id == claim_id


def test_the_client_raises_the_service_s_own_error(site):
    with (
        expensecheck.Client(site.url, token=TOKENS["sam"]) as client,
        pytest.raises(expensecheck.ServiceError, match="admin") as raised,
    ):
        client.add_terms("ENG-1", terms())

    assert (raised.value.code, raised.value.retryable) == ("forbidden", False)


def test_the_client_says_when_nothing_answers():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with (
            expensecheck.Client(f"http://127.0.0.1:{closed.getsockname()[1]}") as client,
            pytest.raises(expensecheck.ServiceError) as raised,
        ):
            client.status("EX-1")

    assert (raised.value.code, raised.value.retryable) == ("unreachable", True)
