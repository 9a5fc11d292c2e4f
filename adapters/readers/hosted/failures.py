"""What a failed call means: try again, hold every claim, or fail this one."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import Any

_LONGEST_DETAIL = 300
_LONGEST_RETRY_AFTER_SECONDS = 3600
_GATEWAY_TIMEOUTS = {504, 524}
_BILLING_CODES = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_not_active",
    "billing_hard_limit_reached",
    "billing_error",
    "_spend_limit_exceeded",
    "enforced_spend_limit_reached",
)
# Anthropic reports these as a plain 400, with no code.
_BILLING_MESSAGES = ("Your credit balance is too low", "You have reached your specified")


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

    @property
    def shows_provider_up(self) -> bool:
        return self in {AttemptOutcome.ANSWERED, AttemptOutcome.REFUSED}

    @property
    def is_transient(self) -> bool:
        needs_a_person = {
            AttemptOutcome.KEY_REJECTED,
            AttemptOutcome.BILLING,
            AttemptOutcome.NOT_FOUND,
        }
        return not self.shows_provider_up and self not in needs_a_person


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
    outcome, cause = _classify(status, _codes(error), detail)
    return CallError(
        outcome,
        f"{cause} (HTTP {status})",
        detail=detail[:_LONGEST_DETAIL],
        retry_after=_retry_after(headers),
        maybe_billed=status in _GATEWAY_TIMEOUTS,
    )


def _classify(status: int, codes: list[str], message: str) -> tuple[AttemptOutcome, str]:
    unpaid = any(code.endswith(_BILLING_CODES) for code in codes)
    if status == 402 or unpaid or message.startswith(_BILLING_MESSAGES):
        return AttemptOutcome.BILLING, "the account is out of credit or over its spending limit"
    if status in {401, 403, 407}:
        return AttemptOutcome.KEY_REJECTED, "the key was rejected; check EXPENSECHECK_API_KEY"
    if status < 400 or status in {404, 405, 410} or "model_not_found" in codes:
        advice = "check EXPENSECHECK_MODEL and EXPENSECHECK_BASE_URL"
        return AttemptOutcome.NOT_FOUND, f"no such model or endpoint; {advice}"
    if status == 429:
        return AttemptOutcome.RATE_LIMITED, "the rate limit was reached"
    if status >= 500 or status in {408, 409, 425}:
        return AttemptOutcome.SERVER_ERROR, "the server failed or is overloaded"
    return AttemptOutcome.REFUSED, "the request was refused"


def _error_object(body: str) -> dict[str, Any]:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    error = document.get("error", document) if isinstance(document, dict) else None
    return error if isinstance(error, dict) else {}


def _codes(error: dict[str, Any]) -> list[str]:
    details = error.get("details")
    detailed = details.get("error_code") if isinstance(details, dict) else None
    return [str(code) for code in (error.get("type"), error.get("code"), detailed) if code]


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
