"""Short waits happen in the calling thread. Longer ones are left to the service."""

from collections.abc import Callable

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_random_exponential,
)

from adapters.readers.hosted.failures import CallError
from monitoring import metrics

LONGEST_WAIT_SECONDS = 20
_jitter = wait_random_exponential(multiplier=0.5, max=8)


def retrying(attempts: int, sleep: Callable[[float], None]) -> Retrying:
    return Retrying(
        retry=retry_if_exception(_is_worth_retrying),
        stop=stop_after_attempt(attempts),
        wait=_wait,
        before_sleep=_count_retry,
        sleep=sleep,
        reraise=True,
    )


def _is_worth_retrying(error: BaseException) -> bool:
    return (
        isinstance(error, CallError)
        and error.outcome.is_transient
        and error.retry_after <= LONGEST_WAIT_SECONDS
    )


def _wait(state: RetryCallState) -> float:
    # Jitter comes on top of Retry-After, or every thread would return at the same instant.
    return _jitter(state) + _fault(state).retry_after


def _count_retry(state: RetryCallState) -> None:
    metrics.series(metrics.MODEL_RETRIES, _fault(state).outcome).inc()


def _fault(state: RetryCallState) -> CallError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, CallError), "nothing else is retried"
    return error
