"""Asking a hosted model anything: ask, check the reply, correct it once, save it."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeVar

from pydantic import ValidationError

from adapters.readers.base import Budget, ReplyCache
from adapters.readers.hosted.caller import ProviderCaller
from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.prices import find_prices
from adapters.readers.hosted.provider import Body, Prompt, Provider, Stop
from policy.claims.reading import Usage
from policy.errors import CheckError, ErrorCode, json_path
from policy.fields import Model

ProviderName = Literal["openai", "anthropic"]
Parsed = TypeVar("Parsed")

_MOST_FAULTS_NAMED = 5
_SPARE_TOKENS = 1000
_MORE_THINKING_TOKENS = 16_000
_THOUGHT_TOO_LONG = (
    "thinking used up the output token limit; "
    "lower EXPENSECHECK_REASONING or raise EXPENSECHECK_MAX_OUTPUT_TOKENS"
)
_UNFINISHED = {
    Stop.CUT_OFF: "it was cut off at the output token limit",
    Stop.UNKNOWN: "it stopped before it was finished",
}


class InvalidReplyError(Exception):
    """Its message names the fault, for the model to correct."""


@dataclass(frozen=True, slots=True)
class HostedModel:
    provider: Provider
    options: HostedOptions
    caller: ProviderCaller
    replies: ReplyCache

    def ask(
        self,
        prompt: Prompt,
        parse: Callable[[str], Parsed],
        *,
        output_tokens: int,
        correcting: Callable[[Prompt, str, str], Prompt] = Prompt.correcting,
        is_worth_saving: Callable[[Parsed], bool] = lambda _: True,
    ) -> tuple[Parsed, Usage]:
        """`parse` raises `InvalidReplyError` to have the reply corrected.

        Raises `NotYetError` in an outage or with the budget spent, and `CheckError` if the request
        is refused or the correction is invalid too.
        """
        limit = self._most_output_tokens(output_tokens)
        body = self.provider.request(prompt, limit)
        key = self._cache_key(body)
        if (saved := self.replies.get(key)) is not None:
            # A reply saved by a more lenient release is bought again.
            with suppress(InvalidReplyError):
                return parse(saved), Usage()

        usage = Usage()
        for _ in ("first reply", "correction"):
            completion, bought = self.caller.call(body, limit)
            usage += bought
            if completion.is_cut_off_by_thinking:
                # There is nothing to correct. The same question needs more room.
                fault = _THOUGHT_TOO_LONG
                limit = self._most_output_tokens(output_tokens + _MORE_THINKING_TOKENS)
                body = self.provider.request(prompt, limit)
                continue
            try:
                if completion.stop is not Stop.FINISHED:
                    raise InvalidReplyError(_UNFINISHED[completion.stop])
                parsed = parse(completion.text)
            except InvalidReplyError as error:
                fault = str(error)
                body = self.provider.request(correcting(prompt, completion.text, fault), limit)
            else:
                if is_worth_saving(parsed):
                    self.replies.put(key, completion.text)
                return parsed, usage
        message = f"{self.provider.name}: the reply was still invalid after one correction: {fault}"
        raise CheckError(ErrorCode.INVALID_REPLY, message, reply=completion.text)

    def _most_output_tokens(self, expected: int) -> int:
        usual = _SPARE_TOKENS + expected + self.provider.thinking_tokens
        return self.options.max_output_tokens or usual

    def _cache_key(self, body: Body) -> str:
        request = json.dumps([self.provider.name, self.options.base_url, body])
        return hashlib.sha256(request.encode()).hexdigest()


def hosted_model(
    provider: ProviderName,
    options: HostedOptions,
    budget: Budget,
    replies: ReplyCache,
    *,
    sleep: Callable[[float], None] = time.sleep,
) -> HostedModel:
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
    return HostedModel(api, options, caller, replies)


def reply_as(shape: type[Model], reply: str) -> Model:
    # Where a server does not enforce the schema, models like to fence their JSON.
    bare = reply.strip().removeprefix("```json").strip("`")
    try:
        return shape.model_validate_json(bare)
    except ValidationError as error:
        faults = (
            f"{json_path(each['loc']) or 'reply'}: {each['msg']}"
            for each in error.errors()[:_MOST_FAULTS_NAMED]
        )
        raise InvalidReplyError("; ".join(faults)) from None
