"""Both hosted readers against a real server. The model is too small for its readings to matter."""

from decimal import Decimal

import pytest

from adapters.readers.base import Allowance
from adapters.readers.hosted import HostedOptions, hosted_reader
from adapters.readers.local import LocalBudget, LocalReplyCache
from policy.claims.reading import LineText, Usage
from policy.errors import CheckError, ErrorCode, ProviderDownError
from policy.terms.categories import STANDARD
from tests.support.llama import CONTEXT_TOKENS, llama_server

pytestmark = [pytest.mark.heavy, pytest.mark.timeout(900)]

KEY = "sk-llama-test"
CATEGORIES = tuple(STANDARD.values())
LINES = [LineText(1, "hotel", 1, "Leeds, three nights for the stock count")]
# llama.cpp ignores the schema on its Messages endpoint, so a grammar holds the reply's shape there.
GRAMMAR = r"""
root ::= "{\"lines\":[{\"line\":1,\"evidence\":\"" [a-z ]{0,20} "\"," category "," units "}]}"
category ::= "\"true_category\":\"" ("hotel" | "meals") "\""
units ::= "\"covered_units\":" [0-9]
"""


@pytest.fixture(scope="module", params=["openai", "anthropic"])
def build(request, tmp_path_factory):
    name = request.param
    log = tmp_path_factory.mktemp("llama") / "server.log"
    arguments = ["--grammar", GRAMMAR] if name == "anthropic" else []
    with llama_server(log, key=KEY, arguments=arguments) as url:

        def build(api_key=KEY, max_output_tokens=200):
            options = HostedOptions(
                model="smollm2",
                base_url=f"{url}/v1" if name == "openai" else url,
                api_key=api_key,
                temperature=0,
                max_output_tokens=max_output_tokens,
                call_timeout_seconds=400,
                price_input=Decimal(1),
                price_output=Decimal(2),
            )
            return hosted_reader(name, options, LocalBudget(Allowance(10)), LocalReplyCache())

        yield build


def test_a_line_is_read_paid_for_and_saved(build):
    reader = build()

    read = reader.read(LINES, CATEGORIES)

    assert read.readings[1].read_by == reader.name
    usage = read.usage
    assert usage.input_tokens > 300
    assert usage.output_tokens > 10
    assert usage.cost_usd == Decimal(usage.input_tokens + 2 * usage.output_tokens) / 1_000_000
    assert reader.read(LINES, CATEGORIES).usage == Usage()


def test_a_repeated_prefix_is_counted_as_cached_input(build):
    build().read(LINES, CATEGORIES)

    usage = build().read(LINES, CATEGORIES).usage

    assert 300 < usage.cached_tokens <= usage.input_tokens


def test_the_output_limit_is_honoured(build):
    with pytest.raises(CheckError, match="cut off") as caught:
        build(max_output_tokens=3).read(LINES, CATEGORIES)

    assert caught.value.code is ErrorCode.INVALID_REPLY


def test_a_wrong_key_makes_the_claim_wait(build):
    with pytest.raises(ProviderDownError, match="key was rejected"):
        build(api_key="sk-wrong").read(LINES, CATEGORIES)


def test_a_request_beyond_the_context_is_refused(build):
    with pytest.raises(CheckError, match="context size") as caught:
        build().read([LineText(1, "hotel", 1, "7" * CONTEXT_TOKENS)], CATEGORIES)

    assert caught.value.code is ErrorCode.REQUEST_REFUSED
