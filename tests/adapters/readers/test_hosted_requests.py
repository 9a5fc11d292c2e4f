"""What a hosted reader sends, and what it counts."""

import subprocess
import sys
from decimal import Decimal

import pytest

from adapters.readers.hosted import HostedOptions
from evals.provider import ScriptedCompletion, ScriptedProvider, lines_of, reading, readings
from policy.claims.reading import LineText
from policy.errors import UsageError
from policy.terms.categories import STANDARD, Category
from tests.support.hosted import KEY, PROVIDERS, Rig


@pytest.fixture(params=PROVIDERS)
def rig(request):
    with ScriptedProvider() as provider:
        yield Rig(request.param, provider)


def test_a_five_line_request_is_at_most_5000_characters(rig):
    description = "Dinner in Leeds with the client's finance director after the stock count. " * 3

    rig.read([LineText(number, "client-entertainment", 2, description) for number in range(1, 6)])

    assert "additionalProperties" in str(rig.provider.requests[0])
    assert int(rig.provider.headers[0]["content-length"]) <= 5000


def test_long_descriptions_make_smaller_chunks(rig):
    rig.read([LineText(number, "hotel", 1, "x" * 4000) for number in range(1, 8)])

    assert [len(lines_of(each)) for each in rig.provider.requests] == [3, 3, 1]


def test_the_terms_own_categories_are_offered(rig):
    rig.provider.script(readings(reading(1, "court-fees", 1, "Leeds")))

    read = rig.read(
        categories=[*STANDARD.values(), Category("court-fees", "paid to file", "filing")]
    )

    assert "court-fees [filing]: paid to file" in str(rig.provider.requests[0])
    assert read.readings[1].true_category == "court-fees"


def test_the_sdk_s_typed_method_would_send_the_same_request(rig):
    import anthropic
    import openai

    rig.read(reasoning="none")
    reach = {"base_url": rig.provider.base_url(rig.name), "api_key": KEY}
    if rig.name == "openai":
        openai.OpenAI(**reach).chat.completions.create(**rig.provider.requests[0])
    else:
        anthropic.Anthropic(**reach).messages.create(**rig.provider.requests[0])

    ours, theirs = rig.provider.requests
    assert ours == theirs
    for name in (
        "authorization",
        "x-api-key",
        "anthropic-version",
        "anthropic-beta",
        "content-type",
    ):
        assert rig.provider.headers[0].get(name) == rig.provider.headers[1].get(name)


def test_settings_shape_the_request(rig):
    rig.read(max_output_tokens=77)
    rig.read(
        temperature=1,
        reasoning="low",
        schema_mode="json_object",
        token_limit_field="max_completion_tokens",
    )

    usual, changed = rig.provider.requests
    assert usual["max_tokens"] == 77
    assert not {"temperature", "reasoning_effort", "thinking"} & set(usual)
    assert changed["temperature"] == 1
    if rig.name == "openai":
        assert usual["response_format"]["json_schema"]["strict"] is True
        assert changed["response_format"] == {"type": "json_object"}
        assert (changed["reasoning_effort"], changed["max_completion_tokens"]) == ("low", 5150)
    else:
        assert usual["output_config"]["format"]["type"] == "json_schema"
        assert "output_config" not in changed
        assert (changed["thinking"]["budget_tokens"], changed["max_tokens"]) == (4000, 5150)


def test_a_temperature_of_zero_is_sent(rig):
    rig.read(temperature=0)

    assert rig.provider.requests[0]["temperature"] == 0


def test_the_provider_s_own_key_is_not_sent_to_another_server(rig, monkeypatch):
    monkeypatch.setenv(f"{rig.name.upper()}_API_KEY", KEY)

    rig.read(api_key=None)

    assert KEY not in str(rig.provider.headers)


def test_without_a_base_url_the_sdk_s_variables_apply(rig, monkeypatch):
    monkeypatch.setenv(f"{rig.name.upper()}_BASE_URL", rig.provider.base_url(rig.name))
    monkeypatch.delenv(f"{rig.name.upper()}_API_KEY", raising=False)
    with pytest.raises(UsageError, match="EXPENSECHECK_API_KEY"):
        rig.reader(base_url=None, api_key=None)
    monkeypatch.setenv(f"{rig.name.upper()}_API_KEY", KEY)

    rig.read(base_url=None, api_key=None)

    assert KEY in str(rig.provider.headers)
    assert ("max_completion_tokens" in rig.provider.requests[0]) is (rig.name == "openai")


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"base_url": "localhost:8080"}, "EXPENSECHECK_BASE_URL"),
        ({"api_key": "sk-“pasted”"}, "API key"),
        ({"model": "home-made", "max_cost_per_day": Decimal(5)}, "EXPENSECHECK_PRICE_INPUT"),
        ({"model": "home-made", "price_input": Decimal(1)}, "EXPENSECHECK_PRICE_OUTPUT"),
    ],
)
def test_settings_that_cannot_work_are_refused_at_once(rig, options, remedy):
    with pytest.raises(UsageError, match=remedy):
        rig.reader(**options)


def test_cached_tokens_are_part_of_the_input_and_have_their_own_price(rig):
    rig.provider.script(
        ScriptedCompletion(readings(reading(1, "hotel", 1)).text, cached_tokens=400)
    )

    usage = rig.read(
        price_input=Decimal(10), price_cached=Decimal(1), price_output=Decimal(50)
    ).usage

    served = rig.provider.served
    assert (usage.input_tokens, usage.cached_tokens) == (served.input_tokens, 400)
    assert (
        usage.cost_usd * 10**6 == (served.input_tokens - 400) * 10 + 400 + served.output_tokens * 50
    )
    ((reserved, settled, _),) = rig.budget.settled
    assert settled == usage.cost_usd < reserved


def test_the_default_model_has_a_price_and_an_unknown_one_is_not_free(rig):
    assert rig.read(max_cost_per_day=Decimal(5)).usage.cost_usd > 0
    assert rig.read(model="home-made").usage.cost_usd is None


def test_options_do_not_show_the_key():
    assert KEY not in repr(HostedOptions(api_key=KEY))


def test_importing_the_package_imports_no_sdk():
    script = "import sys, adapters.readers.hosted; print(*sys.modules)"

    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert not {"openai", "anthropic", "genai_prices"} & set(modules)
