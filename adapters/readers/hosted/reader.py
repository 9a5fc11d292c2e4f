"""Reading a claim's lines with a hosted model."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from adapters.readers.base import Budget, Reader, ReplyCache
from adapters.readers.hosted.model import HostedModel, ProviderName, hosted_model
from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.prompt import VERSION, category_names, chunks, prompt_about
from adapters.readers.hosted.reply import parse_reply
from policy.claims.reading import ClaimReading, LineText, Reading, Usage
from policy.terms.categories import Category

_TOKENS_PER_LINE = 150


def hosted_reader(
    provider: ProviderName,
    options: HostedOptions,
    budget: Budget,
    replies: ReplyCache,
    *,
    sleep: Callable[[float], None] = time.sleep,
) -> Reader:
    """Raises `UsageError` if the options cannot work. Makes no call."""
    return HostedReader(hosted_model(provider, options, budget, replies, sleep=sleep))


@dataclass(frozen=True, slots=True)
class HostedReader:
    hosted: HostedModel
    prompt_version: str = VERSION

    @property
    def name(self) -> str:
        return self.hosted.provider.name

    @property
    def model(self) -> str:
        return self.hosted.provider.model

    def read(self, lines: Sequence[LineText], categories: Sequence[Category]) -> ClaimReading:
        names = category_names(categories)
        readings: dict[int, Reading] = {}
        usage = Usage()
        for chunk in chunks(lines):
            part, bought = self.hosted.ask(
                prompt_about(chunk, categories),
                partial(parse_reply, lines=chunk, categories=names, read_by=self.name),
                output_tokens=_TOKENS_PER_LINE * len(chunk),
                is_worth_saving=bool,  # A reply that reads nothing is a fallback.
            )
            readings.update(part)
            usage += bought
        return ClaimReading(readings, usage)
