"""On a Redis that writes a script's 100000000 as 1e+8: github.com/redis/redis/issues/13113."""

from decimal import Decimal
from importlib.resources import files

import pytest
from redis import ResponseError

from adapters.ledger import Store
from adapters.programs import conda_program
from adapters.readers.base import Allowance
from tests.support.redis_servers import Server

pytestmark = pytest.mark.heavy

PRELUDE = (files("adapters.ledger") / "lua" / "prelude.lua").read_text()


@pytest.fixture
def redis(tmp_path):
    executable = conda_program("redis-server", "redis-server>=7.2.0,<=7.2.4")
    with Server(tmp_path / "redis", password="secret", executable=executable) as server:
        yield server.client


@pytest.mark.parametrize("call", ["call", "pcall"])
@pytest.mark.parametrize("number", [10**8, -3 * 10**9, 10**15])
def test_any_script_can_count_in_large_round_numbers(redis, call, number):
    script = f"return redis.{call}('HINCRBY', 'tally', 'cost', tonumber(ARGV[1]))"
    with pytest.raises(ResponseError, match="not an integer"):
        redis.eval(script, 0, number)

    assert redis.eval(PRELUDE + script, 0, number) == number


def test_fractions_and_text_are_passed_on_as_they_are(redis):
    redis.eval(PRELUDE + "redis.call('RPUSH', 'seen', 1800000000.25, '1e+8', '007', 18e8)", 0)
    fraction, *others = redis.lrange("seen", 0, -1)
    assert (float(fraction), others) == (1800000000.25, [b"1e+8", b"007", b"1800000000"])


def test_the_budget_adds_up_round_costs(redis):
    store = Store(redis)
    store.prepare()
    budget = store.budget(Allowance(10**8, cost_usd=Decimal(10)))
    budget.settle(budget.reserve(Decimal("0.3")), Decimal("0.1"), answered=True)
    budget.reserve(Decimal(1))
    assert store.gate.status().cost_today_usd == Decimal("1.1")
