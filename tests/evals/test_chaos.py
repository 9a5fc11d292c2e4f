import json
from decimal import Decimal
from random import Random

import pytest
from sqlalchemy import text

from adapters.ledger import keys
from evals.chaos import audit
from evals.chaos.faults import FAULTS, poison_claim, schedule
from evals.chaos.run import run
from evals.chaos.workload import POISON, Stay
from tests.support.claims import claim
from tests.support.ledger import drain, submit

OVER = Stay("EX-1", nights=2, amount=Decimal("600.00"))
WITHIN = Stay("EX-2", nights=3, amount=Decimal("600.00"))


def result(claim_id, recommendation, at_issue, nights):
    return {
        "claim_id": claim_id,
        "recommendation": recommendation,
        "amount_at_issue_total": at_issue,
        "lines": [{"amount": "600.00", "covered_units": nights}],
    }


def failure(claim_id, code="worker-lost"):
    return {"claim_id": claim_id, "error": {"code": code}}


FIRST, SECOND = result("EX-1", "QUERY", "40.00", 2), result("EX-2", "CLEAR", "0.00", 3)
GIVEN_UP = failure(POISON)


@pytest.mark.parametrize(
    ("results", "failures", "breaches"),
    [
        ([FIRST, SECOND], [GIVEN_UP], []),
        ([FIRST], [GIVEN_UP], ["lost: 1 (EX-2)"]),
        ([FIRST, SECOND], [], ["lost: 1 (POISON)"]),
        ([FIRST, SECOND, FIRST], [GIVEN_UP], ["published twice: 1 (EX-1)"]),
        ([FIRST, SECOND], [GIVEN_UP, GIVEN_UP], ["published twice: 1 (POISON)"]),
        ([result("EX-1", "QUERY", "40.01", 2), SECOND], [GIVEN_UP], ["wrong result: 1 (EX-1)"]),
        ([result("EX-1", "CLEAR", "40.00", 2), SECOND], [GIVEN_UP], ["wrong result: 1 (EX-1)"]),
        ([FIRST, result("EX-2", "CLEAR", "0.00", 4)], [GIVEN_UP], ["wrong result: 1 (EX-2)"]),
        ([FIRST, SECOND, FIRST | {"claim_id": "EX-9"}], [GIVEN_UP], ["wrong result: 1 (EX-9)"]),
        ([FIRST], [GIVEN_UP, failure("EX-2")], ["wrongly failed: 1 (EX-2 as worker-lost)"]),
        (
            [FIRST, SECOND],
            [failure(POISON, "internal-error")],
            ["wrongly failed: 1 (POISON as internal-error)"],
        ),
    ],
)
def test_the_audit_names_each_breach_of_delivery(store, results, failures, breaches):
    for each in results:
        store.redis.xadd(keys.RESULTS, {"result": json.dumps(each)})
    for each in failures:
        store.redis.xadd(keys.FAILED, {"error": json.dumps(each)})

    assert list(audit.delivery_breaches([OVER, WITHIN], *audit.published(store.redis))) == breaches


@pytest.mark.parametrize(
    ("calls_by_day", "breaches"),
    [
        ([100, 100, 7], []),
        ([90, 101, 7], ["budget exceeded: 101 calls on day 2, of 100 allowed"]),
        ([100], ["budget untested: the run never needed more than one day's calls"]),
    ],
)
def test_the_audit_wants_a_budget_that_binds_and_holds(calls_by_day, breaches):
    assert list(audit.budget_breaches(calls_by_day, 100)) == breaches


@pytest.mark.parametrize(
    ("damage", "breaches"),
    [
        ("SELECT 1", []),
        ("DELETE FROM claims", ["not archived: 1 (EX-1)"]),
        ("UPDATE claims SET state = 'queued'", ["archived differently: 1 (EX-1)"]),
        ("UPDATE claim_log SET body = '{}'", ["archived differently: 1 (EX-1)"]),
        (
            "UPDATE claim_log SET claim_id = 'EX-9'",
            ["archived but never published: 1 (EX-9)", "archived differently: 1 (EX-1)"],
        ),
    ],
)
def test_the_audit_names_each_way_in_which_the_archive_differs(store, damage, breaches):
    submit(store, claim("EX-1"))
    drain(store)

    with store.archiver.caught_up() as archive:
        archive.execute(text(damage))
        assert list(audit.archive_breaches(archive, *audit.published(store.redis))) == breaches


def test_a_seed_fixes_a_schedule_with_every_kind_and_one_poison_claim():
    plan = schedule(30, Random(0))

    assert plan == schedule(30, Random(0)) != schedule(30, Random(1))
    assert (len(plan), set(plan), plan.count(poison_claim)) == (30, set(FAULTS), 1)


@pytest.mark.heavy
@pytest.mark.timeout(400)
def test_no_kind_of_fault_loses_repeats_or_overspends(tmp_path):
    report = run(tmp_path, claims=800, faults=len(FAULTS), seed=0, on_strike=print)

    assert report.breaches == []
    assert len({strike.fault for strike in report.strikes}) == len(FAULTS)
    assert (report.results, report.failures) == (799, 1)
    assert report.repeats_sent > 0
    accounted_for = report.results + report.repeat_calls + report.spoilt_calls + report.poison_calls
    assert sum(report.calls_by_day) == accounted_for
