"""What the reader needs from a provider's API."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol

from adapters.readers.hosted.prompt import Prompt

Body = dict[str, Any]


class Stop(Enum):
    FINISHED = auto()
    CUT_OFF = auto()
    REFUSED = auto()
    CONTEXT_FULL = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class TokenCounts:
    """`input` includes those read from the provider's prompt cache, and those written to it."""

    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    stop: Stop
    tokens: TokenCounts | None
    """None if the server does not report them."""


class Provider(Protocol):
    name: str
    model: str

    def request(self, prompt: Prompt, most_output_tokens: int) -> Body: ...

    def send(self, body: Body) -> Completion:
        """Make exactly one HTTP request. Raises `CallError`."""
