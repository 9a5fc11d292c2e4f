"""Reading a claim with a hosted model: ask, check the reply, correct it once, save it."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from adapters.readers.base import Budget, Reader, ReplyCache
from adapters.readers.hosted.caller import ProviderCaller
from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.prices import find_prices
from adapters.readers.hosted.prompt import VERSION, Prompt, category_names, chunks
from adapters.readers.hosted.provider import Body, Provider, Stop
from adapters.readers.hosted.reply import InvalidReplyError, parse_reply
from policy.claims.reading import ClaimReading, LineText, Reading, Usage
from policy.errors import CheckError, ErrorCode
from policy.terms.categories import Category

_SPARE_TOKENS = 1000
_TOKENS_PER_LINE = 150
_REASONING_TOKENS = 4000
_UNFINISHED = {
    Stop.CUT_OFF: "it was cut off at the output token limit",
    Stop.UNKNOWN: "it stopped before it was finished",
}


def hosted_reader(
    provider: Literal["openai", "anthropic"],
    options: HostedOptions,
    budget: Budget,
    replies: ReplyCache,
    *,
    sleep: Callable[[float], None] = time.sleep,
) -> Reader:
    """Raises `UsageError` if the options cannot work. Makes no call."""
    api: Provider
    if provider == "openai":
        from adapters.readers.hosted.openai_chat import OpenAIChat

        api = OpenAIChat(options)
    else:
        from adapters.readers.hosted.anthropic_messages import AnthropicMessages

        api = AnthropicMessages(options)
    prices = find_prices(api.name, api.model, options)
    caller = ProviderCaller(api, budget, prices, attempts=options.call_attempts, sleep=sleep)
    return HostedReader(api, options, caller, replies)


@dataclass(frozen=True, slots=True)
class HostedReader:
    provider: Provider
    options: HostedOptions
    caller: ProviderCaller
    replies: ReplyCache
    prompt_version: str = VERSION

    @property
    def name(self) -> str:
        return self.provider.name

    @property
    def model(self) -> str:
        return self.provider.model

    def read(self, lines: Sequence[LineText], categories: Sequence[Category]) -> ClaimReading:
        readings: dict[int, Reading] = {}
        usage = Usage()
        for chunk in chunks(lines):
            part = self._read_chunk(chunk, categories)
            readings.update(part.readings)
            usage += part.usage
        return ClaimReading(readings, usage)

    def _read_chunk(self, lines: list[LineText], categories: Sequence[Category]) -> ClaimReading:
        names = category_names(categories)
        parse = partial(parse_reply, lines=lines, categories=names, read_by=self.name)
        prompt = Prompt.about(lines, categories)
        limit = self._most_output_tokens(len(lines))
        body = self.provider.request(prompt, limit)
        key = self._cache_key(body)
        if (saved := self.replies.get(key)) is not None:
            # A reply saved by a more lenient release is bought again.
            with suppress(InvalidReplyError):
                return ClaimReading(parse(saved))

        usage = Usage()
        for _ in ("first reply", "correction"):
            completion, bought = self.caller.call(body, limit)
            usage += bought
            try:
                if completion.stop is not Stop.FINISHED:
                    raise InvalidReplyError(_UNFINISHED[completion.stop])
                readings = parse(completion.text)
            except InvalidReplyError as error:
                fault = str(error)
                body = self.provider.request(prompt.correcting(completion.text, fault), limit)
            else:
                if readings:  # A reply that reads nothing is a fallback, which is never saved.
                    self.replies.put(key, completion.text)
                return ClaimReading(readings, usage)
        message = f"{self.name}: the reply was still invalid after one correction: {fault}"
        raise CheckError(ErrorCode.INVALID_REPLY, message, reply=completion.text)

    def _most_output_tokens(self, lines: int) -> int:
        reasoning = 0 if self.options.reasoning in {None, "none"} else _REASONING_TOKENS
        usual = _SPARE_TOKENS + _TOKENS_PER_LINE * lines + reasoning
        return self.options.max_output_tokens or usual

    def _cache_key(self, body: Body) -> str:
        request = json.dumps([self.name, self.options.base_url, body])
        return hashlib.sha256(request.encode()).hexdigest()
