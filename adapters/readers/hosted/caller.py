"""Buying one completion: every attempt is reserved, made, settled and reported."""

import json
import time
from collections.abc import Callable
from decimal import Decimal

from adapters.readers.base import Budget
from adapters.readers.hosted.attempts import Attempt, report
from adapters.readers.hosted.failures import AttemptOutcome, CallError
from adapters.readers.hosted.prices import CurrentPrices, Prices
from adapters.readers.hosted.provider import Body, Completion, Provider, Stop, TokenCounts
from adapters.readers.hosted.retry import retrying
from policy.claims.reading import Usage
from policy.errors import CheckError, ErrorCode, ProviderDownError

_REFUSALS = {
    Stop.REFUSED: "the model declined to answer, or a content filter stopped it",
    Stop.CONTEXT_FULL: "the request and its reply do not fit the model's context",
}


class ProviderCaller:
    def __init__(
        self,
        provider: Provider,
        budget: Budget,
        prices: CurrentPrices,
        *,
        attempts: int,
        sleep: Callable[[float], None],
    ) -> None:
        self._provider = provider
        self._budget = budget
        self._prices = prices
        self._attempts = attempts
        self._sleep = sleep

    def call(self, body: Body, most_output_tokens: int) -> tuple[Completion, Usage]:
        """Raises `NotYetError` if the claim should wait, `CheckError` if it is refused."""
        name = self._provider.name
        try:
            attempts = retrying(self._attempts, self._sleep)
            completion, usage = attempts(self._attempt, body, most_output_tokens)
        except CallError as error:
            if error.outcome is AttemptOutcome.REFUSED:
                message = f"{name}: {error}: {error.detail}"
                raise CheckError(ErrorCode.REQUEST_REFUSED, message) from None
            raise ProviderDownError(f"{name}: {error}", retry_after=error.retry_after) from None
        if refusal := _REFUSALS.get(completion.stop):
            raise CheckError(ErrorCode.REQUEST_REFUSED, f"{name}: {refusal}", reply=completion.text)
        return completion, usage

    def _attempt(self, body: Body, most_output_tokens: int) -> tuple[Completion, Usage]:
        provider, prices = self._provider, self._prices()
        worst_cost = _worst_cost(prices, body, most_output_tokens)
        reservation = self._budget.reserve(worst_cost)
        started = time.monotonic()

        def finish(outcome: AttemptOutcome, usage: Usage) -> None:
            report(
                Attempt(provider.name, provider.model, outcome, time.monotonic() - started, usage)
            )
            cost = worst_cost if usage.cost_usd is None else usage.cost_usd
            self._budget.settle(reservation, cost, answered=outcome.shows_provider_up)

        try:
            completion = provider.send(body)
        except CallError as error:
            finish(error.outcome, Usage(cost_usd=None) if error.maybe_billed else Usage())
            raise
        outcome = (
            AttemptOutcome.REFUSED if completion.stop in _REFUSALS else AttemptOutcome.ANSWERED
        )
        usage = _usage(prices, completion.tokens)
        finish(outcome, usage)
        return completion, usage


def _worst_cost(prices: Prices | None, body: Body, most_output_tokens: int) -> Decimal:
    if prices is None:
        return Decimal(0)
    # No token is shorter than a byte.
    most_input_tokens = len(json.dumps(body, ensure_ascii=False).encode())
    return prices.worst_cost(most_input_tokens, most_output_tokens)


def _usage(prices: Prices | None, tokens: TokenCounts | None) -> Usage:
    if tokens is None:
        return Usage(cost_usd=None)
    cost = prices.cost(tokens) if prices else None
    return Usage(tokens.input, tokens.cache_read, tokens.output, cost)
