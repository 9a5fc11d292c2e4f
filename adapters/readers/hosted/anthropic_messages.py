"""Anthropic's Messages API."""

import re
from dataclasses import dataclass

import anthropic
from pydantic import BaseModel, NonNegativeInt

from adapters.readers.hosted.connections import Connections
from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.provider import (
    THINKING_TOKENS,
    Body,
    Completion,
    Prompt,
    Stop,
    TokenCounts,
)
from policy.errors import UsageError

DEFAULT_MODEL = "claude-haiku-4-5"
_STOPS = {
    "end_turn": Stop.FINISHED,
    "max_tokens": Stop.CUT_OFF,
    "refusal": Stop.REFUSED,
    "model_context_window_exceeded": Stop.CONTEXT_FULL,
}
_SMALLEST_BUDGET = 1024
# A minor version is one digit, which tells it from the date in `claude-opus-4-20250514`.
_CLAUDE = re.compile(r"claude-(?:[a-z]+-)?(?:(\d)(?:[-.](\d)(?!\d))?|preview)")


class _Block(BaseModel):
    type: str
    text: str = ""


class _MessageUsage(BaseModel):
    input_tokens: NonNegativeInt
    output_tokens: NonNegativeInt
    cache_read_input_tokens: NonNegativeInt | None = None
    cache_creation_input_tokens: NonNegativeInt | None = None

    def tokens(self) -> TokenCounts:
        read, written = self.cache_read_input_tokens or 0, self.cache_creation_input_tokens or 0
        return TokenCounts(self.input_tokens + read + written, self.output_tokens, read, written)


class _AnthropicMessage(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _MessageUsage | None = None


@dataclass(frozen=True, slots=True)
class _Thinking:
    tokens: int
    mode: Body | None = None
    effort: str | None = None


def _thinking_of(model: str, options: HostedOptions) -> _Thinking:
    """Raises `UsageError` for settings with which Anthropic would refuse every request."""
    effort = options.reasoning
    if effort is not None and effort not in THINKING_TOKENS:
        raise UsageError(f"EXPENSECHECK_REASONING: expected one of {', '.join(THINKING_TOKENS)}")
    named = _CLAUDE.search(model)
    version = (int(named[1] or 5), int(named[2] or 0)) if named else None
    if effort is None:
        thinks_unasked = version is not None and version >= (5, 0)
        return _Thinking(THINKING_TOKENS["medium"] if thinks_unasked else 0)
    if effort == "none":
        if version and (version > (5, 0) or "fable" in model or "mythos" in model):
            return _Thinking(THINKING_TOKENS["low"], effort="low")  # They cannot stop.
        return _Thinking(0, {"type": "disabled"})
    if version is None:
        return _Thinking(THINKING_TOKENS[effort], effort=effort)
    if options.temperature not in {None, 1}:
        raise UsageError(f"{model} takes no EXPENSECHECK_TEMPERATURE with EXPENSECHECK_REASONING")
    if version >= (4, 6):
        return _Thinking(THINKING_TOKENS[effort], {"type": "adaptive"}, effort)
    return _within_a_budget(THINKING_TOKENS[effort], options.max_output_tokens)


def _within_a_budget(tokens: int, most_output_tokens: int | None) -> _Thinking:
    if most_output_tokens is not None:
        tokens = min(tokens, most_output_tokens // 2)
    if tokens < _SMALLEST_BUDGET:
        raise UsageError(
            f"EXPENSECHECK_MAX_OUTPUT_TOKENS must be at least {2 * _SMALLEST_BUDGET}, "
            "to hold both the reply and the thinking that EXPENSECHECK_REASONING asks for"
        )
    return _Thinking(tokens, {"type": "enabled", "budget_tokens": tokens})


class AnthropicMessages:
    name = "anthropic"

    def __init__(self, options: HostedOptions) -> None:
        self.model = options.model or DEFAULT_MODEL
        self._options = options
        self._thinking = _thinking_of(self.model, options)
        self.thinking_tokens = self._thinking.tokens
        self._connections = Connections(
            anthropic.Anthropic, "/v1/messages", options, key=options.key("ANTHROPIC_API_KEY")
        )

    def request(self, prompt: Prompt, most_output_tokens: int) -> Body:
        options = self._options
        output: Body = {}
        if options.schema_mode == "json_schema":
            output["format"] = {"type": "json_schema", "schema": prompt.schema}
        if self._thinking.effort:
            output["effort"] = self._thinking.effort
        body = {
            "model": self.model,
            "system": prompt.instructions,
            "messages": list(prompt.messages),
            "max_tokens": most_output_tokens,
            "output_config": output or None,
            "temperature": options.temperature,
            "thinking": self._thinking.mode,
        }
        return {name: value for name, value in body.items() if value is not None}

    def send(self, body: Body) -> Completion:
        envelope = self._connections.post(body, _AnthropicMessage)
        return Completion(
            "".join(block.text for block in envelope.content if block.type == "text"),
            _STOPS.get(envelope.stop_reason or "", Stop.UNKNOWN),
            envelope.usage.tokens() if envelope.usage else None,
        )
