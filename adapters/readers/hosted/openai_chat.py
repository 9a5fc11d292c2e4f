"""OpenAI's Chat Completions API, which most other servers offer too."""

import openai
from pydantic import BaseModel, Field, NonNegativeInt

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

DEFAULT_MODEL = "gpt-5.4-mini"
_STOPS = {"stop": Stop.FINISHED, "length": Stop.CUT_OFF, "content_filter": Stop.REFUSED}


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    """Mistral's reasoning models send parts, with their thinking among them."""
    refusal: str | None = None

    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _CacheUsage(BaseModel):
    cached_tokens: NonNegativeInt | None = None
    cache_write_tokens: NonNegativeInt | None = None


class _ChatUsage(BaseModel):
    prompt_tokens: NonNegativeInt
    completion_tokens: NonNegativeInt
    total_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _CacheUsage | None = None

    def tokens(self) -> TokenCounts:
        cache = self.prompt_tokens_details or _CacheUsage()
        read, written = cache.cached_tokens or 0, cache.cache_write_tokens or 0
        # Some servers count thinking, which is billed as output, only in the total.
        output = max(self.completion_tokens, (self.total_tokens or 0) - self.prompt_tokens)
        return TokenCounts(self.prompt_tokens, output, read, written)


class _ChatCompletion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _ChatUsage | None = None


class OpenAIChat:
    name = "openai"

    def __init__(self, options: HostedOptions) -> None:
        self.model = options.model or DEFAULT_MODEL
        self._options = options
        self._connections = Connections(
            openai.OpenAI, "/chat/completions", options, key=options.key("OPENAI_API_KEY")
        )
        self._is_openai = self._connections.url.host.endswith(".openai.com")
        self.thinking_tokens = THINKING_TOKENS.get(
            options.reasoning or "none", THINKING_TOKENS["low"]
        )

    def request(self, prompt: Prompt, most_output_tokens: int) -> Body:
        options = self._options
        # OpenAI's reasoning models reject the older field, and Ollama reads only that one.
        takes_newer_field = self._is_openai or options.base_url is None
        usual_field = "max_completion_tokens" if takes_newer_field else "max_tokens"
        response_format: Body = {"type": options.schema_mode}
        if options.schema_mode == "json_schema":
            schema = {"name": "readings", "strict": True, "schema": prompt.schema}
            response_format["json_schema"] = schema
        body = {
            "model": self.model,
            "messages": [{"role": "system", "content": prompt.instructions}, *prompt.messages],
            "response_format": response_format,
            options.token_limit_field or usual_field: most_output_tokens,
            "temperature": options.temperature,
            "reasoning_effort": options.reasoning,
            # Gemini and Mistral reject a field that they do not know.
            "store": False if self._is_openai else None,
        }
        return {name: value for name, value in body.items() if value is not None}

    def send(self, body: Body) -> Completion:
        envelope = self._connections.post(body, _ChatCompletion)
        choice = envelope.choices[0]
        tokens = envelope.usage.tokens() if envelope.usage else None
        if choice.message.refusal:
            return Completion(choice.message.refusal, Stop.REFUSED, tokens)
        stop = _STOPS.get(choice.finish_reason or "", Stop.UNKNOWN)
        return Completion(choice.message.text(), stop, tokens)
