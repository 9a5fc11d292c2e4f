"""What a failed call means: try again, hold every claim, or fail this one."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import Any

_LONGEST_DETAIL = 300
_LONGEST_RETRY_AFTER_SECONDS = 3600
_GATEWAY_TIMEOUTS = {504, 524}


class AttemptOutcome(StrEnum):
    """How one attempt ended."""

    ANSWERED = "answered"
    REFUSED = "refused"
    RATE_LIMITED = "rate-limited"
    SERVER_ERROR = "server-error"
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    GARBAGE = "garbage"
    KEY_REJECTED = "key-rejected"
    BILLING = "billing"
    NOT_FOUND = "not-found"
    BLOCKED = "blocked"
    UNSUPPORTED = "unsupported"

    @property
    def shows_provider_up(self) -> bool:
        return self in {AttemptOutcome.ANSWERED, AttemptOutcome.REFUSED}

    @property
    def is_transient(self) -> bool:
        needs_a_person = {
            AttemptOutcome.KEY_REJECTED,
            AttemptOutcome.BILLING,
            AttemptOutcome.NOT_FOUND,
            AttemptOutcome.BLOCKED,
            AttemptOutcome.UNSUPPORTED,
        }
        return not self.shows_provider_up and self not in needs_a_person


# What every request would meet, though its status says a bad request or a passing limit. A pattern
# must match a code or the start of a message: further on, a message may quote a claimant's words.
_SIGNS = {
    AttemptOutcome.BILLING: re.compile(
        r"\w*(insufficient_quota|credit_balance_\w+|spend_limit_(exceeded|reached))$"
        r"|billing_(not_active|hard_limit_reached|error)$"
        r"|Your credit balance is too low|You have reached your specified"
    ),
    AttemptOutcome.KEY_REJECTED: re.compile(
        r"API_KEY_(INVALID|EXPIRED)$|invalid_api_key$|claude_code_key_creator_not_member$"
        r"|API key (not valid|expired)"
    ),
    AttemptOutcome.BLOCKED: re.compile(
        r"organization_(on_hold|type_not_supported)$|workspace_policy_violation$"
        r"|cmek_(key_disabled|key_network_blocked|not_approved)$|inference_geo_required$"
        r"|FAILED_PRECONDITION$|This organization has been disabled"
    ),
    AttemptOutcome.UNSUPPORTED: re.compile(
        r"unsupported_(parameter|value)$|unknown_parameter$|extra_forbidden$"
        r"|Invalid JSON payload received\. Unknown name|This model does not support"
        r"|\S+ is not supported for this model"
    ),
    AttemptOutcome.NOT_FOUND: re.compile(r"model_not_found$"),
    AttemptOutcome.SERVER_ERROR: re.compile(r"request_body_timeout$"),
}
_CAUSES = {
    AttemptOutcome.BILLING: "the account is out of credit or over its spending limit",
    AttemptOutcome.KEY_REJECTED: "the key was rejected; check EXPENSECHECK_API_KEY",
    AttemptOutcome.BLOCKED: "the account is on hold or barred; see the provider's console",
    AttemptOutcome.UNSUPPORTED: (
        "the model does not take one of the settings; check EXPENSECHECK_REASONING, "
        "EXPENSECHECK_TEMPERATURE, EXPENSECHECK_TOKEN_LIMIT_FIELD and EXPENSECHECK_SCHEMA_MODE"
    ),
    AttemptOutcome.NOT_FOUND: (
        "no such model or endpoint; check EXPENSECHECK_MODEL and EXPENSECHECK_BASE_URL"
    ),
    AttemptOutcome.RATE_LIMITED: "the rate limit was reached",
    AttemptOutcome.SERVER_ERROR: "the server failed or is overloaded",
    AttemptOutcome.REFUSED: "the request was refused",
}


class CallError(Exception):
    """The message is in our own words and safe to log. `detail` is the provider's, and is not."""

    def __init__(
        self,
        outcome: AttemptOutcome,
        message: str,
        *,
        detail: str = "",
        retry_after: float = 0,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(message)
        self.outcome = outcome
        self.detail = detail
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed


def from_response(status: int, headers: Mapping[str, str], body: str) -> CallError:
    error = _error_object(body)
    detail = str(error.get("message") or body)
    outcome = _classify(status, [*_codes(error), detail])
    return CallError(
        outcome,
        f"{_CAUSES[outcome]} (HTTP {status})",
        detail=detail[:_LONGEST_DETAIL],
        retry_after=_retry_after(headers),
        maybe_billed=status in _GATEWAY_TIMEOUTS,
    )


def _classify(status: int, said: list[str]) -> AttemptOutcome:
    for outcome, sign in _SIGNS.items():
        if any(sign.match(each) for each in said):
            return outcome
    if status == 402:
        return AttemptOutcome.BILLING
    if status in {401, 403, 407}:
        return AttemptOutcome.KEY_REJECTED
    if status < 400 or status in {404, 405, 410}:
        return AttemptOutcome.NOT_FOUND
    if status == 429:
        return AttemptOutcome.RATE_LIMITED
    if status >= 500 or status in {408, 409, 425}:
        return AttemptOutcome.SERVER_ERROR
    return AttemptOutcome.REFUSED


def _error_object(body: str) -> dict[str, Any]:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    if isinstance(document, list) and document:  # Gemini wraps its error in a list.
        document = document[0]
    error = document.get("error", document) if isinstance(document, dict) else None
    return error if isinstance(error, dict) else {}


def _codes(error: dict[str, Any]) -> list[str]:
    """Anthropic, Gemini and Mistral each put the telling one a level or two further down."""
    message = error.get("message")
    listed = (message if isinstance(message, dict) else error).get("detail") or error.get("details")
    return [
        str(each[name])
        for each in [error, *(listed if isinstance(listed, list) else [listed])]
        if isinstance(each, dict)
        for name in ("type", "code", "error_code", "status", "reason")
        if each.get(name)
    ]


def _retry_after(headers: Mapping[str, str]) -> float:
    seconds = _asked_wait(headers)
    return 0 if math.isnan(seconds) else min(max(seconds, 0), _LONGEST_RETRY_AFTER_SECONDS)


def _asked_wait(headers: Mapping[str, str]) -> float:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        until = parsedate_to_datetime(headers["retry-after"])
        return (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return 0
