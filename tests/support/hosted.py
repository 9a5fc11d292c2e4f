"""A hosted reader wired to a scripted provider, with everything it did on record."""

from adapters.readers.base import Allowance
from adapters.readers.hosted import HostedOptions, hosted_reader
from adapters.readers.hosted.model import hosted_model
from adapters.readers.local import LocalBudget, LocalReplyCache
from policy.claims.reading import LineText
from policy.terms.categories import STANDARD

PROVIDERS = ["openai", "anthropic"]
KEY = "sk-test-0123456789"
HOTEL = LineText(1, "hotel", 1, "Leeds, three nights for the stock count")


class RecordingBudget(LocalBudget):
    def __init__(self, allowance):
        super().__init__(allowance)
        self.settled = []

    def settle(self, reservation, cost_usd, *, answered):
        self.settled.append((reservation.cost_usd, cost_usd, answered))
        super().settle(reservation, cost_usd, answered=answered)


class Rig:
    def __init__(self, name, provider):
        self.name = name
        self.provider = provider
        self.budget = RecordingBudget(Allowance(1000))
        self.replies = LocalReplyCache()
        self.sleeps = []

    def model(self, **options):
        return self._built(hosted_model, **options)

    def reader(self, **options):
        return self._built(hosted_reader, **options)

    def _built(self, build, **options):
        options = {"base_url": self.provider.base_url(self.name), "api_key": KEY} | options
        return build(
            self.name, HostedOptions(**options), self.budget, self.replies, sleep=self.sleeps.append
        )

    def read(self, lines=(HOTEL,), categories=None, **options):
        return self.reader(**options).read(lines, categories or tuple(STANDARD.values()))
