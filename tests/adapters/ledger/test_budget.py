from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from adapters.readers.base import Allowance
from adapters.readers.local import LocalBudget
from policy.errors import NotYetError, ProviderDownError
from tests.support.claims import claim
from tests.support.ledger import submit

CENT = Decimal("0.01")


@pytest.fixture(params=["shared", "local"])
def budget_of(request):
    return request.getfixturevalue("store").budget if request.param == "shared" else LocalBudget


def refusal(budget, cost=CENT):
    try:
        budget.reserve(cost)
    except NotYetError as error:
        return error.reason
    return None


@pytest.mark.parametrize("calls", [0, 7])
def test_racing_callers_get_exactly_the_allowance(budget_of, calls):
    budget = budget_of(Allowance(calls))
    with ThreadPoolExecutor(8) as pool:
        refusals = list(pool.map(refusal, [budget] * 40))
    assert refusals.count(None) == calls


def test_the_worst_case_is_held_until_the_real_cost_is_known(budget_of):
    budget = budget_of(Allowance(100, cost_usd=3 * CENT))
    held = budget.reserve(2 * CENT)
    assert refusal(budget, 2 * CENT) == "budget"

    budget.settle(held, CENT, answered=True)
    assert refusal(budget, 2 * CENT) is None
    assert refusal(budget) == "budget"


def test_settling_again_after_a_lost_reply_changes_nothing(store):
    budget = store.budget(Allowance(5))
    held = budget.reserve(3 * CENT)
    budget.settle(held, CENT, answered=True)
    budget.settle(held, CENT, answered=True)
    assert store.gate.status().cost_today_usd == CENT


def test_a_pause_stops_calls_until_it_is_lifted(store):
    budget = store.budget(Allowance(5))
    store.gate.pause()
    assert refusal(budget) == "paused"
    store.gate.resume()
    assert refusal(budget) is None


def test_a_closed_gate_lets_one_probe_through_and_opens_on_its_answer(store):
    budget = store.budget(Allowance(5))
    submit(store, claim())
    store.leases.park(store.leases.start("EX-1"), ProviderDownError("down", retry_after=600))
    assert refusal(budget) == "provider"
    assert store.leases.dispatch(5).to_wake == []

    store.gate.resume()
    probe = budget.reserve(CENT)
    assert refusal(budget) == "provider"
    budget.settle(probe, CENT, answered=True)
    assert refusal(budget) is None
