"""Where providers, and generations of one provider's models, differ."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from adapters.readers.hosted import HostedOptions
from adapters.readers.hosted.caller import ProviderCaller
from adapters.readers.hosted.prices import find_prices
from adapters.readers.hosted.prompt import prompt_about
from evals.provider import ScriptedProvider, http_error, reading, readings
from policy.errors import CheckError, UsageError
from policy.terms.categories import STANDARD
from tests.support.hosted import HOTEL, KEY, PROVIDERS, Rig

PROMPT = prompt_about([HOTEL], [STANDARD["hotel"]])
ANSWER = readings(reading(1, "hotel", 3, "three nights"))


@pytest.fixture
def provider():
    with ScriptedProvider() as provider:
        yield provider


def test_store_is_sent_to_openai_alone(provider, monkeypatch):
    rig = Rig("openai", provider)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    never_sent = rig.model(base_url=None).provider.request(PROMPT, 100)
    rig.read()
    monkeypatch.setenv("OPENAI_BASE_URL", provider.base_url("openai"))
    rig.read(base_url=None)

    assert never_sent["store"] is False
    assert ["store" in each for each in provider.requests] == [False, False]


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_an_azure_address_keeps_its_version_and_gets_its_key_header(provider, ending):
    deployment, query = "/openai/deployments/claims", "?api-version=2024-10-21"

    Rig("openai", provider).read(base_url=provider.url + deployment + ending + query)

    assert provider.targets == [f"{deployment}/chat/completions{query}"]
    assert provider.headers[0]["api-key"] == KEY
    assert "authorization" not in provider.headers[0]


def test_a_query_is_kept_for_anthropic_too(provider):
    Rig("anthropic", provider).read(base_url=f"{provider.url}?team=billing")

    assert provider.targets == ["/v1/messages?team=billing"]


@pytest.mark.parametrize(
    ("model", "reasoning", "thinking", "effort", "limit"),
    [
        (None, "low", {"type": "enabled", "budget_tokens": 4000}, None, 5150),
        (
            "claude-opus-4-20250514",
            "high",
            {"type": "enabled", "budget_tokens": 16000},
            None,
            17150,
        ),
        ("claude-sonnet-4-6", "medium", {"type": "adaptive"}, "medium", 9150),
        (None, "none", {"type": "disabled"}, None, 1150),
        ("claude-sonnet-5", "none", {"type": "disabled"}, None, 1150),
        ("claude-fable-5", "none", None, "low", 5150),
        ("claude-opus-5-5", "none", None, "low", 5150),
        ("claude-opus-5", None, None, None, 9150),
        ("home-made", "low", None, "low", 5150),
    ],
)
def test_each_claude_is_asked_to_think_in_the_way_it_accepts(
    provider, model, reasoning, thinking, effort, limit
):
    Rig("anthropic", provider).read(model=model, reasoning=reasoning)

    (sent,) = provider.requests
    assert sent.get("thinking") == thinking
    assert (sent["output_config"].get("effort"), sent["max_tokens"]) == (effort, limit)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"reasoning": "minimal"}, "one of none, low"),
        ({"reasoning": "low", "temperature": 0}, "TEMPERATURE"),
        ({"reasoning": "low", "max_output_tokens": 2000}, "at least 2048"),
    ],
)
def test_reasoning_that_anthropic_would_refuse_is_refused_at_start_up(provider, options, remedy):
    with pytest.raises(UsageError, match=remedy):
        Rig("anthropic", provider).reader(**options)


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_reply_crowded_out_by_thinking_is_asked_for_again_with_room(provider, name):
    provider.respond = lambda _: replace(ANSWER, thinking_tokens=3000)
    rig = Rig(name, provider)

    read, again = rig.read(), rig.read()

    first, second = provider.requests
    assert read.readings[1].covered_units == again.readings[1].covered_units == 3
    assert second == first | {"max_tokens": 17150}
    assert read.usage.output_tokens == provider.served.output_tokens
    assert all(cost <= reserved for reserved, cost, _ in rig.budget.settled)


def test_thinking_never_raises_a_limit_that_was_set(provider):
    provider.respond = lambda _: replace(ANSWER, thinking_tokens=3000)

    with pytest.raises(CheckError, match="thinking used up"):
        Rig("openai", provider).read(max_output_tokens=500)

    assert [each["max_tokens"] for each in provider.requests] == [500, 500]


def test_thinking_in_the_content_is_skipped_and_thinking_in_the_total_is_counted(provider):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": ANSWER.text}]
    body = {
        "choices": [{"message": {"content": parts}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 20, "completion_tokens": 30, "total_tokens": 450},
    }
    provider.script(http_error(200, body=body))

    read = Rig("openai", provider).read()

    assert (read.readings[1].covered_units, read.usage.output_tokens) == (3, 430)


def test_a_call_is_priced_at_its_own_time_of_day(provider):
    rig = Rig("openai", provider)
    api = rig.model().provider
    hour = 12

    def clock():
        return datetime(2025, 6, 2, hour, tzinfo=UTC).timestamp()

    prices = find_prices("deepseek", "deepseek-chat", HostedOptions(), clock)
    caller = ProviderCaller(api, rig.budget, prices, attempts=1, sleep=rig.sleeps.append)
    caller.call(api.request(PROMPT, 100), 100)
    hour = 20
    caller.call(api.request(PROMPT, 100), 100)

    (reserved_at_noon, cost_at_noon, _), (reserved_at_night, cost_at_night, _) = rig.budget.settled
    assert (reserved_at_noon, cost_at_noon) == (2 * reserved_at_night, 2 * cost_at_night)
    assert cost_at_night > 0
