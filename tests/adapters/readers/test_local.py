from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from adapters.readers.base import Allowance
from adapters.readers.local import LocalBudget, LocalReplyCache
from policy.errors import NotYetError


def test_threads_share_one_limit_on_calls():
    budget = LocalBudget(Allowance(50))

    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(budget.reserve, Decimal(0)) for _ in range(200)]

    assert sum(each.exception() is None for each in tries) == 50


def test_an_allowance_of_zero_permits_no_call():
    with pytest.raises(NotYetError, match="MAX_CALLS_PER_DAY"):
        LocalBudget(Allowance(0)).reserve(Decimal(0))


def test_settling_frees_the_unspent_cost_once():
    budget = LocalBudget(Allowance(10, Decimal(10)))
    reservation = budget.reserve(Decimal(8))
    with pytest.raises(NotYetError, match="MAX_COST_PER_DAY"):
        budget.reserve(Decimal(3))

    budget.settle(reservation, Decimal(2), answered=True)
    budget.settle(reservation, Decimal(2), answered=True)

    budget.reserve(Decimal(8))
    with pytest.raises(NotYetError):
        budget.reserve(Decimal("0.01"))


def test_a_new_day_starts_afresh_and_owes_nothing_to_the_last():
    days = ["2026-03-01"]
    budget = LocalBudget(Allowance(2, Decimal(5)), today=lambda: days[-1])
    yesterday = budget.reserve(Decimal(5))
    days.append("2026-03-02")

    budget.reserve(Decimal(5))
    budget.settle(yesterday, Decimal(0), answered=True)

    with pytest.raises(NotYetError, match="MAX_COST_PER_DAY"):
        budget.reserve(Decimal(1))


def test_a_reply_is_found_by_its_key():
    replies = LocalReplyCache()

    replies.put("a", "reply")

    assert (replies.get("a"), replies.get("b")) == ("reply", None)
