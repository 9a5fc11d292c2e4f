"""Anthropic's Messages API."""

import anthropic
from pydantic import BaseModel, NonNegativeInt

from adapters.readers.hosted.connections import Connections
from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.provider import Body, Completion, Prompt, Stop, TokenCounts

DEFAULT_MODEL = "claude-haiku-4-5"
_STOPS = {
    "end_turn": Stop.FINISHED,
    "max_tokens": Stop.CUT_OFF,
    "refusal": Stop.REFUSED,
    "model_context_window_exceeded": Stop.CONTEXT_FULL,
}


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


class AnthropicMessages:
    name = "anthropic"

    def __init__(self, options: HostedOptions) -> None:
        self.model = options.model or DEFAULT_MODEL
        self._options = options
        self._connections = Connections(
            anthropic.Anthropic,
            options,
            key=options.key("ANTHROPIC_API_KEY"),
            status_error=anthropic.APIStatusError,
            connection_error=anthropic.APIConnectionError,
        )

    def request(self, prompt: Prompt, most_output_tokens: int) -> Body:
        options = self._options
        output: Body = {}
        if options.schema_mode == "json_schema":
            output["format"] = {"type": "json_schema", "schema": prompt.schema}
        if options.reasoning not in {None, "none"}:
            output["effort"] = options.reasoning
        body = {
            "model": self.model,
            "system": prompt.instructions,
            "messages": list(prompt.messages),
            "max_tokens": most_output_tokens,
            "output_config": output or None,
            "temperature": options.temperature,
            "thinking": {"type": "disabled"} if options.reasoning == "none" else None,
        }
        return {name: value for name, value in body.items() if value is not None}

    def send(self, body: Body) -> Completion:
        envelope = self._connections.post("/v1/messages", body, _AnthropicMessage)
        return Completion(
            "".join(block.text for block in envelope.content if block.type == "text"),
            _STOPS.get(envelope.stop_reason or "", Stop.UNKNOWN),
            envelope.usage.tokens() if envelope.usage else None,
        )
