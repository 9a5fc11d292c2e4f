"""What a process remembers of the claims under one key, so that it reads only what is new."""

import datetime as dt
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple, Protocol

from policy.audit.history.charges import Charge
from policy.audit.history.seniority import SubmissionOrder, Versions

_CLAIMS_A_READ = 500


class Bookmark(NamedTuple):
    """How far a follower has read."""

    last: SubmissionOrder = (0, 0)
    filings: int = 0
    refilings: int = 0


class News(NamedTuple):
    filings_known: int
    """How many the key has up to the bookmark."""
    filed: Sequence[tuple[SubmissionOrder, str]]
    refilings: int
    refiled: Sequence[str]
    """The claims, under any key, whose versions have changed since the bookmark."""


class NewsSource(Protocol):
    def news(self, key: str, since: Bookmark, before: SubmissionOrder, /) -> News: ...

    def versions(self, claim_ids: Sequence[str]) -> Sequence[Versions]: ...


class Follower(ABC):
    def __init__(self, key: str) -> None:
        self.lock = threading.Lock()
        self._key = key
        self._start_again()

    def _start_again(self) -> None:
        self._read = Bookmark()
        self._known: set[str] = set()

    @abstractmethod
    def _take(self, claim_id: str, versions: Versions) -> None:
        """A claim that is new, or that has changed."""

    def catch_up(self, source: NewsSource, before: SubmissionOrder) -> None:
        news = source.news(self._key, self._read, before)
        if news.filings_known != self._read.filings or news.refilings < self._read.refilings:
            # A claim was discarded or erased, or the store was restored.
            self._start_again()
            news = source.news(self._key, self._read, before)
        changed = [claim_id for claim_id in news.refiled if claim_id in self._known]
        unread = iter(dict.fromkeys([*changed, *(claim_id for _, claim_id in news.filed)]))
        try:
            while batch := list(islice(unread, _CLAIMS_A_READ)):
                self._known.update(batch)
                for claim_id, versions in zip(batch, source.versions(batch), strict=True):
                    self._take(claim_id, versions)
        except BaseException:
            self._start_again()  # The bookmark would not cover the claims that were taken.
            raise
        last = news.filed[-1][0] if news.filed else self._read.last
        self._read = Bookmark(last, self._read.filings + len(news.filed), news.refilings)


Trait = Decimal | str | None
"""A line's amount, its currency or the id of its card transaction."""


def traits_of(charge: Charge) -> list[Trait]:
    named = [charge.card_transaction] if charge.card_transaction else []
    return [charge.amount, charge.currency, *named]


class BusyDay(Follower):
    """The claims of one claimant and day, by the traits that any version's lines have had."""

    def __init__(self, key: str, day: dt.date) -> None:
        self._day = day
        super().__init__(key)

    def _start_again(self) -> None:
        super()._start_again()
        # New objects, since other threads may still be reading the old.
        self.claims = ClaimsByTrait({}, defaultdict(set), set())

    def _take(self, claim_id: str, versions: Versions) -> None:
        self.claims.versions[claim_id] = versions
        for version in versions.values():
            for charge in version.charges.values():
                if charge.date == self._day:
                    self.claims.currencies.add(charge.currency)
                    for trait in traits_of(charge):
                        self.claims.ids[trait].add(claim_id)


class ClaimsByTrait(NamedTuple):
    """It only grows, so it may hold more than a reader is entitled to see."""

    versions: dict[str, Versions]
    ids: dict[Trait, set[str]]
    currencies: set[str | None]
