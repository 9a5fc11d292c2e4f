"""What a hosted reader does when a call goes wrong."""

import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from structlog.testing import capture_logs

from adapters.readers.base import Allowance
from evals.provider import (
    ScriptedProvider,
    drip,
    dropped_connection,
    garbage,
    hang,
    http_error,
    raw_text,
)
from policy.errors import CheckError, ErrorCode, NotYetError, ProviderDownError, WaitReason
from tests.support.hosted import HOTEL, KEY, PROVIDERS, RecordingBudget, Rig


@pytest.fixture(params=PROVIDERS)
def rig(request):
    with ScriptedProvider() as provider:
        yield Rig(request.param, provider)


def error(status, **fields):
    return http_error(status, body={"error": fields})


@pytest.mark.parametrize("status", [408, 409, 429, 500, 502, 503, 529])
def test_a_transient_status_is_retried_and_costs_nothing(rig, status):
    rig.provider.script(http_error(status))

    assert 1 in rig.read().readings

    failed, answered = rig.budget.settled
    assert failed[1:] == (0, False)
    assert answered[2] is True
    assert len(rig.sleeps) == 1


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        (hang(), "timeout"),
        (drip(), "timeout"),
        (dropped_connection(), "unreachable"),
        (garbage(b" " * 3_000_000), "unreachable"),
        (garbage(), "garbage"),
        (garbage(b'{"choices": [], "content": null}'), "garbage"),
        (http_error(504), "server-error"),
    ],
)
def test_a_call_of_unknown_cost_is_retried_and_charged_at_its_worst(rig, fault, outcome):
    rig.provider.script(fault, fault)
    seconds = 0.15 if outcome == "timeout" else 60

    with capture_logs() as logs, pytest.raises(ProviderDownError):
        rig.read(call_timeout_seconds=seconds, call_attempts=2)

    assert [each["outcome"] for each in logs] == [outcome] * 2
    worst = rig.budget.settled[0][0]
    assert worst > 0
    assert rig.budget.settled == [(worst, worst, False)] * 2


def test_attempts_are_bounded_and_waits_are_jittered(rig):
    rig.provider.respond = lambda _: http_error(503)

    with pytest.raises(ProviderDownError, match="HTTP 503"):
        rig.read(call_attempts=9)

    assert len(rig.provider.requests) == 9
    assert len(set(rig.sleeps)) == 8
    assert max(rig.sleeps) <= 8


def test_a_closed_port_makes_the_claim_wait_and_costs_nothing(rig):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(ProviderDownError, match="no connection"):
            rig.read(base_url=f"http://127.0.0.1:{unheard.getsockname()[1]}")

    assert [each[1:] for each in rig.budget.settled] == [(0, False)] * 3


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after-ms": "2500", "retry-after": "9"}, 2.5),
        ({"retry-after": "Sun, 06 Nov 1994 08:49:37 GMT"}, 0),
        ({"retry-after": "soon"}, 0),
        ({"retry-after": "nan"}, 0),
    ],
)
def test_a_short_retry_after_is_slept(rig, headers, seconds):
    rig.provider.script(http_error(429, headers=headers))

    rig.read()

    assert seconds <= rig.sleeps[0] <= seconds + 0.5


def test_a_long_retry_after_is_handed_to_the_service(rig):
    until = format_datetime(datetime.now(UTC) + timedelta(minutes=30), usegmt=True)
    rig.provider.script(http_error(429, headers={"retry-after": until}))

    with pytest.raises(ProviderDownError) as caught:
        rig.read()

    assert 1500 < caught.value.retry_after <= 1800
    assert rig.sleeps == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(401), "key was rejected"),
        (error(403), "key was rejected"),
        (error(402), "out of credit"),
        (error(429, type="insufficient_quota"), "out of credit"),
        (error(429, code="credit_balance_exhausted"), "out of credit"),
        (error(429, code="project_spend_limit_exceeded"), "out of credit"),
        (error(429, code="billing_not_active"), "out of credit"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), "out of credit"),
        (error(400, message="Your credit balance is too low to access the API"), "out of credit"),
        (error(429, details={"error_code": "contract_spend_limit_reached"}), "out of credit"),
        (error(400, details={"error_code": "organization_on_hold"}), "on hold"),
        (error(400, details={"error_code": "cmek_key_disabled"}), "on hold"),
        (error(400, message="This organization has been disabled."), "on hold"),
        (http_error(400, body=[{"error": {"status": "FAILED_PRECONDITION"}}]), "on hold"),
        (
            http_error(400, body=[{"error": {"details": [{"reason": "API_KEY_INVALID"}]}}]),
            "key was",
        ),
        (error(400, code="unsupported_parameter"), "settings"),
        (error(400, message="This model does not support the effort parameter."), "settings"),
        (error(422, message={"detail": [{"type": "extra_forbidden"}]}), "settings"),
        (error(404), "no such model"),
        (error(400, code="model_not_found"), "no such model"),
        (http_error(307, headers={"location": "/v1/messages"}), "no such model or endpoint"),
    ],
)
def test_a_fault_of_the_account_makes_the_claim_wait_without_a_retry(rig, reply, cause):
    rig.provider.script(reply)

    with pytest.raises(ProviderDownError, match=cause):
        rig.read()

    assert len(rig.provider.requests) == 1
    assert [each[1:] for each in rig.budget.settled] == [(0, False)]


@pytest.mark.parametrize(
    "reply",
    [
        error(400, code="context_length_exceeded"),
        error(400, code="content_filter"),
        error(400, message="Flagged: This organization has been disabled, organization_on_hold"),
        error(413),
        error(422),
    ],
)
def test_a_fault_of_the_request_fails_only_that_claim(rig, reply):
    rig.provider.script(reply)

    with pytest.raises(CheckError) as caught:
        rig.read()

    assert caught.value.code is ErrorCode.REQUEST_REFUSED
    assert [each[1:] for each in rig.budget.settled] == [(0, True)]


def test_a_refusal_by_the_model_fails_the_claim_and_is_paid_for(rig):
    refusal = garbage(b'{"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}')
    replies = {
        "openai": [raw_text("No.", stop="content_filter"), refusal],
        "anthropic": [
            raw_text("No.", stop="refusal"),
            raw_text("No.", stop="model_context_window_exceeded"),
        ],
    }[rig.name]
    rig.provider.script(*replies)

    for _ in replies:
        with pytest.raises(CheckError) as caught:
            rig.read()
        assert (caught.value.code, caught.value.reply) == (ErrorCode.REQUEST_REFUSED, "No.")

    assert [(cost > 0, answered) for _, cost, answered in rig.budget.settled] == [(True, True)] * 2


def test_no_attempt_is_made_without_a_reservation(rig):
    rig.budget = RecordingBudget(Allowance(1))
    rig.provider.script(http_error(500))

    with pytest.raises(NotYetError) as caught:
        rig.read()

    assert caught.value.reason is WaitReason.BUDGET
    assert len(rig.provider.requests) == 1


@pytest.mark.parametrize("status", [400, 401, 500])
def test_what_the_provider_echoes_stays_out_of_logs_and_waiting_reasons(rig, status):
    echo = f"{KEY} {HOTEL.description}"
    rig.provider.respond = lambda _: error(status, message=echo, code=echo)

    with capture_logs() as logs, pytest.raises(CheckError) as caught:
        rig.read()

    assert logs
    assert KEY not in f"{logs} {caught.value}"
    assert "Leeds" not in str(logs)
    assert ("Leeds" in str(caught.value)) is not isinstance(caught.value, ProviderDownError)
