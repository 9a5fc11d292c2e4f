"""What is asked of a provider's API, and what it gives back."""

import json
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Protocol, Self

from pydantic import BaseModel

Body = dict[str, Any]
THINKING_TOKENS = {
    "none": 0,
    "low": 4000,
    "medium": 8000,
    "high": 16_000,
    "xhigh": 32_000,
    "max": 32_000,
}
"""By effort. Providers count thinking against the output limit, so the limit is raised by this."""
_LONGEST_ECHO = 4000
_FEWEST_CHARACTERS_PER_TOKEN = 2


@dataclass(frozen=True, slots=True)
class Prompt:
    instructions: str
    schema: Body
    messages: tuple[dict[str, str], ...]

    def correcting(self, reply: str, fault: str) -> Self:
        complaint = f"That reply is invalid: {fault}. Send the whole JSON reply again, corrected."
        turns = (
            # Anthropic rejects an empty turn.
            {"role": "assistant", "content": reply.strip()[:_LONGEST_ECHO] or "(nothing)"},
            {"role": "user", "content": complaint},
        )
        return replace(self, messages=self.messages + turns)


def data_turn(**data: object) -> dict[str, str]:
    """Other people's words go as JSON, where they cannot pass for the end of the data."""
    return {"role": "user", "content": json.dumps(data, ensure_ascii=False, separators=(",", ":"))}


def closed_object(**properties: Body) -> Body:
    """The schema of an object, as both providers' strict modes require it."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def strict_schema(shape: type[BaseModel]) -> Body:
    """With every key required, and none of the titles, defaults or references of pydantic's own."""
    whole = shape.model_json_schema()

    def strict(schema: Body) -> Body:
        if "$ref" in schema:
            return strict(whole["$defs"][schema["$ref"].rpartition("/")[-1]])
        if "properties" in schema:
            return closed_object(**{key: strict(x) for key, x in schema["properties"].items()})
        if "items" in schema:
            return {"type": "array", "items": strict(schema["items"])}
        return {key: schema[key] for key in ("type", "enum") if key in schema}

    return strict(whole)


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

    @property
    def is_cut_off_by_thinking(self) -> bool:
        """Far more tokens were counted than the text can account for."""
        if self.stop is not Stop.CUT_OFF:
            return False
        counted = self.tokens.output if self.tokens else 0
        return not self.text or len(self.text) < counted * _FEWEST_CHARACTERS_PER_TOKEN


class Provider(Protocol):
    name: str
    model: str
    thinking_tokens: int
    """What the output limit must allow for thinking, with these settings."""

    def request(self, prompt: Prompt, most_output_tokens: int) -> Body: ...

    def send(self, body: Body) -> Completion:
        """Make exactly one HTTP request. Raises `CallError`."""
