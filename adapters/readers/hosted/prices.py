"""What tokens cost. These are estimates for a budget, not the provider's bill."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache

from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.provider import TokenCounts
from policy.errors import UsageError

_MILLION = 1_000_000
# Small enough to fall in the lowest price tier, as every request of ours does.
_SAMPLE_TOKENS = 1000


@dataclass(frozen=True, slots=True)
class Prices:
    """USD per million tokens."""

    input: Decimal
    output: Decimal
    cache_read: Decimal
    cache_write: Decimal

    def cost(self, tokens: TokenCounts) -> Decimal:
        uncached = max(tokens.input - tokens.cache_read - tokens.cache_write, 0)
        return (
            uncached * self.input
            + tokens.cache_read * self.cache_read
            + tokens.cache_write * self.cache_write
            + tokens.output * self.output
        ) / _MILLION

    def worst_cost(self, input_tokens: int, output_tokens: int) -> Decimal:
        dearest_input = max(self.input, self.cache_read, self.cache_write)
        return (input_tokens * dearest_input + output_tokens * self.output) / _MILLION


CurrentPrices = Callable[[], Prices | None]


def find_prices(
    provider: str, model: str, options: HostedOptions, clock: Callable[[], float] = time.time
) -> CurrentPrices:
    """Published prices change with the date and the time of day, but only on the minute."""

    @lru_cache(maxsize=1)
    def in_minute(minute: float) -> Prices | None:
        return _prices_at(datetime.fromtimestamp(minute * 60, UTC), provider, model, options)

    def current() -> Prices | None:
        return in_minute(clock() // 60)

    current()  # A limit that cannot be kept is refused at start-up.
    return current


def _prices_at(when: datetime, provider: str, model: str, options: HostedOptions) -> Prices | None:
    """The configured prices, else the published ones, else None."""
    given_input, cached, output = options.price_input, options.price_cached, options.price_output
    if given_input is not None and output is not None:
        return Prices(given_input, output, _either(cached, given_input), given_input)
    if listed := _published(when, provider, model, options.base_url):
        return Prices(
            _either(given_input, listed.input),
            _either(output, listed.output),
            _either(cached, listed.cache_read),
            _either(given_input, listed.cache_write),
        )
    if any(each is not None for each in (options.max_cost_per_day, given_input, cached, output)):
        raise UsageError(
            f"no price is known for the model {model}, so its cost cannot be counted or limited: "
            "set EXPENSECHECK_PRICE_INPUT and EXPENSECHECK_PRICE_OUTPUT (USD per million tokens)"
        )
    return None


def _either(given: Decimal | None, usual: Decimal) -> Decimal:
    return usual if given is None else given


def _published(when: datetime, provider: str, model: str, base_url: str | None) -> Prices | None:
    if base_url:
        with suppress(LookupError):
            return _look_up(when, model, base_url=base_url)
    with suppress(LookupError):
        return _look_up(when, model, provider=provider)
    return None


def _look_up(
    when: datetime, model: str, *, provider: str | None = None, base_url: str = ""
) -> Prices:
    from genai_prices import Usage, calc_price

    def rate(*kinds: str) -> Decimal:
        usage = Usage(**dict.fromkeys(kinds, _SAMPLE_TOKENS))
        if provider:
            sample = calc_price(usage, model, provider_id=provider, genai_request_timestamp=when)
        else:
            sample = calc_price(
                usage, model, provider_api_url=base_url, genai_request_timestamp=when
            )
        return sample.total_price * _MILLION / _SAMPLE_TOKENS

    prices = Prices(
        rate("input_tokens"),
        rate("output_tokens"),
        rate("input_tokens", "cache_read_tokens"),
        rate("input_tokens", "cache_write_tokens"),
    )
    if not (prices.input or prices.output):
        raise LookupError(f"{model} is listed without a price")
    return prices
