"""How to reach a hosted model."""

import os
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal
from urllib.parse import urlsplit

from policy.errors import UsageError

# The SDKs insist on a key, even for a server that needs none.
_PLACEHOLDER_KEY = "no-key-configured"


@dataclass(frozen=True, slots=True, kw_only=True)
class HostedOptions:
    """The settings of the same names. Prices are USD per million tokens."""

    model: str | None = None
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    call_timeout_seconds: float = 60
    call_attempts: int = 3
    temperature: float | None = None
    reasoning: str | None = None
    token_limit_field: Literal["max_completion_tokens", "max_tokens"] | None = None
    max_output_tokens: int | None = None
    schema_mode: Literal["json_schema", "json_object"] = "json_schema"
    price_input: Decimal | None = None
    price_cached: Decimal | None = None
    price_output: Decimal | None = None
    concurrency: int = 16
    max_cost_per_day: Decimal | None = None

    def __post_init__(self) -> None:
        if self.base_url is not None and not _is_web_address(self.base_url):
            raise UsageError("EXPENSECHECK_BASE_URL: expected http(s)://host[:port][/path]")

    def key(self, sdk_variable: str) -> str:
        """The key to send. The one in `sdk_variable` never goes to a host of the user's choice."""
        fallback = _PLACEHOLDER_KEY if self.base_url else os.environ.get(sdk_variable, "")
        key = (self.api_key or fallback).strip()
        if not key:
            raise UsageError(
                f"a hosted reader needs a key: set EXPENSECHECK_API_KEY or {sdk_variable}, "
                "or EXPENSECHECK_BASE_URL for a server that needs none"
            )
        if not (key.isascii() and key.isprintable()):
            raise UsageError("the API key holds characters that cannot be sent in a header")
        return key


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in {"http", "https"} and url.isprintable()
