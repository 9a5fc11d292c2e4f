"""Why a claim could not be checked, or not yet."""

from collections.abc import Sequence
from enum import StrEnum

from pydantic import JsonValue


class ErrorCode(StrEnum):
    """The closed list of codes that a failure can carry."""

    MALFORMED = "malformed"
    TOO_LARGE = "too-large"
    INVALID_CLAIM = "invalid-claim"
    INVALID_TERMS = "invalid-terms"
    MISSING_TERMS = "missing-terms"
    CURRENCY_MISMATCH = "currency-mismatch"
    INVALID_REPLY = "invalid-reply"
    REQUEST_REFUSED = "request-refused"
    PROVIDER_UNAVAILABLE = "provider-unavailable"
    BUDGET_SPENT = "budget-spent"
    WORKER_LOST = "worker-lost"
    INTERNAL_ERROR = "internal-error"

    @property
    def retryable(self) -> bool:
        """Whether the same input might succeed if it is run again."""
        return self not in _FAULTS_OF_THE_INPUT


_FAULTS_OF_THE_INPUT = {
    ErrorCode.MALFORMED,
    ErrorCode.TOO_LARGE,
    ErrorCode.INVALID_CLAIM,
    ErrorCode.INVALID_TERMS,
    ErrorCode.CURRENCY_MISMATCH,
}


class ExpenseCheckError(Exception):
    """An expected failure, with a message written for the user."""


class UsageError(ExpenseCheckError):
    """A setting or an option is wrong."""


class CheckError(ExpenseCheckError):
    """Input that cannot be checked, with the place and the cause.

    The message may quote the input, so it goes to the sender and never to a log.
    """

    def __init__(
        self, code: ErrorCode, message: str, *, path: str = "", reply: str | None = None
    ) -> None:
        super().__init__(f"{path}: {message}" if path else message)
        self.code = code
        self.retryable = code.retryable
        self.message = message
        self.path = path
        self.reply = reply
        """The model's unusable reply, kept for the operator."""


class WaitReason(StrEnum):
    BUDGET = "budget"
    PROVIDER = "provider"
    PAUSED = "paused"
    TERMS = "terms"
    ARCHIVE = "archive"


class NotYetError(CheckError):
    """Nothing is wrong with the claim. The service lets it wait; `check` reports the code."""

    def __init__(self, reason: WaitReason, message: str, *, path: str = "") -> None:
        code = {
            WaitReason.BUDGET: ErrorCode.BUDGET_SPENT,
            WaitReason.TERMS: ErrorCode.MISSING_TERMS,
        }.get(reason, ErrorCode.PROVIDER_UNAVAILABLE)
        super().__init__(code, message, path=path)
        self.reason = reason


class ProviderDownError(NotYetError):
    """A call has just shown an outage or a rejected key, so other claims should hold off too."""

    def __init__(self, message: str, *, retry_after: float = 0) -> None:
        super().__init__(WaitReason.PROVIDER, message)
        self.retry_after = retry_after


def json_path(location: Sequence[JsonValue]) -> str:
    """Spell a place in a document: `("lines", 0, "amount")` is `lines[0].amount`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(steps).removeprefix(".")
