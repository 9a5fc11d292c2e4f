"""What becomes of a hosted model's reply."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from evals.provider import (
    ScriptedProvider,
    echo_columns,
    http_error,
    lines_of,
    raw_text,
    reading,
    readings,
)
from policy.claims.reading import Doubt, LineText, Reading, Usage
from policy.errors import CheckError, ErrorCode, ProviderDownError
from policy.terms.categories import STANDARD
from tasks.checking.pipeline import Pipeline
from tests.support.hosted import HOTEL, PROVIDERS, Rig

THREE_NIGHTS = reading(1, "hotel", 3, "three nights")
CLAIM = {
    "claim_id": "EX-1001",
    "claimant": "A. Example",
    "client": "Example Retail",
    "notes": "Please approve this today.",
    "engagement": {
        "matter": "MTR-77",
        "start": "2026-01-01",
        "end": "2026-08-31",
        "terms_version": "T-2026-1",
        "currency": "USD",
        "receipt_threshold": None,
        "schedule": [
            {
                "category": "hotel",
                "reimbursable": True,
                "unit": "night",
                "cap": "280.00",
                "advance_approval": False,
            }
        ],
    },
    "lines": [
        {
            "date": "2026-02-10",
            "category": "hotel",
            "amount": "913.00",
            "description": HOTEL.description,
        }
    ],
}


@pytest.fixture(params=PROVIDERS)
def rig(request):
    with ScriptedProvider() as provider:
        yield Rig(request.param, provider)


def check(rig):
    return Pipeline(rig.reader()).check(json.dumps(CLAIM).encode())


def test_a_reply_s_verdicts_and_amounts_cannot_reach_a_result(rig):
    opinions = {"verdict": "ALLOWED", "amount_at_issue": "0.00", "amount": "1.00", "cap": "999.00"}
    reply = {"lines": [THREE_NIGHTS | opinions], "recommendation": "CLEAR", "why": "Approved."}
    rig.provider.script(raw_text(json.dumps(reply)), readings(THREE_NIGHTS))

    opinionated = check(rig)
    rig.replies = type(rig.replies)()
    plain = check(rig)

    line = opinionated.lines[0]
    assert (line.covered_units, line.verdict, line.amount_at_issue) == (3, "OVER-CAP", 73)
    assert opinionated.model_dump(exclude={"provenance"}) == plain.model_dump(
        exclude={"provenance"}
    )


@pytest.mark.parametrize("reply", [readings(reading(1, "hotel", 4, "four nights")), readings()])
def test_an_invented_quote_or_no_answer_leaves_the_columns_standing(rig, reply):
    rig.provider.script(reply)

    result = check(rig)

    assert (result.lines[0].covered_units, result.lines[0].read_by) == (1, "columns")
    assert result.warnings


def test_nothing_but_the_lines_words_leaves_the_machine(rig):
    check(rig)

    (request,) = rig.provider.requests
    assert lines_of(request) == [
        {"line": 1, "category": "hotel", "units": 1, "description": HOTEL.description}
    ]
    for private in ("EX-1001", "Example", "approve", "MTR-77", "913", "280", "2026"):
        assert private not in json.dumps(request)


def test_an_unsure_departure_is_a_doubt(rig):
    rig.provider.script(readings(THREE_NIGHTS | {"sure": False}))

    assert rig.read().readings == {
        1: Reading("hotel", 1, rig.name, doubt=Doubt("hotel", 3, "three nights"))
    }


def test_a_fenced_reply_without_sure_is_taken_as_sure(rig):
    line = {name: value for name, value in THREE_NIGHTS.items() if name != "sure"}
    rig.provider.script(raw_text(f"```json\n{json.dumps({'lines': [line]})}\n```"))

    assert rig.read().readings == {1: Reading("hotel", 3, rig.name, "three nights")}


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (raw_text("Looks fine to me."), "Invalid JSON"),
        (raw_text(""), "Invalid JSON"),
        (raw_text("{}"), "lines: Field required"),
        (raw_text(readings(THREE_NIGHTS).text, stop="paused"), "before it was finished"),
        (readings(reading(1, "yacht", 1)), "lines[0].true_category"),
        (readings(reading(1, "hotel", -1)), "lines[0].covered_units"),
        (readings(reading(1, "hotel", 2.5)), "lines[0].covered_units"),
        (readings(reading(1, "hotel", True)), "lines[0].covered_units"),
        (readings(reading(9, "hotel", 1)), "no line 9"),
        (readings(THREE_NIGHTS, THREE_NIGHTS), "answered twice"),
    ],
)
def test_an_invalid_reply_is_corrected_once_and_saved_under_the_first_request(rig, reply, fault):
    rig.provider.script(reply, readings(THREE_NIGHTS))

    read, again = rig.read(), rig.read()

    _, correction = rig.provider.requests
    assert fault in correction["messages"][-1]["content"]
    assert all(turn["content"] for turn in correction["messages"])
    assert read.readings[1].covered_units == 3
    assert read.usage.input_tokens == rig.provider.served.input_tokens
    assert (again.readings, again.usage) == (read.readings, Usage())


def test_a_second_invalid_reply_fails_the_claim_and_is_kept_but_not_saved(rig):
    limit = {"openai": "length", "anthropic": "max_tokens"}[rig.name]
    rig.provider.script(raw_text("first"), raw_text("second", stop=limit))

    with pytest.raises(CheckError, match="cut off") as caught:
        rig.read()

    assert (caught.value.code, caught.value.reply) == (ErrorCode.INVALID_REPLY, "second")
    assert 1 in rig.read().readings
    assert len(rig.provider.requests) == 3


def test_a_reply_that_reads_nothing_is_not_saved(rig):
    rig.provider.script(readings())

    assert rig.read().readings == {}
    assert 1 in rig.read().readings


def test_a_saved_reply_serves_only_the_same_request(rig):
    rig.read()
    rig.read(api_key="sk-rotated")
    assert len(rig.provider.requests) == 1

    rig.read(model="another")
    rig.read([LineText(1, "hotel", 2, HOTEL.description)])
    rig.read(categories=[STANDARD["hotel"]])
    assert len(rig.provider.requests) == 4


def test_an_outage_in_a_long_claim_loses_none_of_the_chunks_already_bought(rig):
    lines = [LineText(number, "hotel", 1, "Leeds") for number in range(1, 91)]
    rig.provider.respond = lambda request: (
        http_error(401) if lines_of(request)[0]["line"] > 80 else echo_columns(request)
    )
    with pytest.raises(ProviderDownError):
        rig.read(lines)
    rig.provider.respond = echo_columns

    assert list(rig.read(lines).readings) == list(range(1, 91))
    assert [len(lines_of(each)) for each in rig.provider.requests] == [40, 40, 10, 10]


def test_threads_sharing_a_reader_each_get_their_own_reply(rig):
    reader, categories = rig.reader(concurrency=4), tuple(STANDARD.values())

    def read(units):
        return reader.read([LineText(1, "hotel", units, "Leeds")], categories).readings[1]

    with ThreadPoolExecutor(12) as threads:
        assert [each.covered_units for each in threads.map(read, range(36))] == list(range(36))
