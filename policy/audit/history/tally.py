"""Running totals of an engagement's lines, so that no claim has to read all those before it.

A tally is only a faster way to add up the history. It asks the index what is new before each use,
and answers for any point in the order of submission, so every process gets the same sums.
"""

import datetime as dt
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple, Protocol

from policy.audit.history.charges import Charge, Version, engagement_key
from policy.audit.history.following import BusyDay, ClaimsByTrait, Follower, NewsSource
from policy.audit.history.seniority import Lines, SubmissionOrder, Versions, timeline

Total = Hashable
"""Names one sum."""

NEVER: SubmissionOrder = (2**64, 0)
"""After every submission."""

_MOST_TALLIES = 1024
_MOST_BUSY_DAYS = 256


class TallyMethod(Protocol):
    """A way to add up an engagement's lines. Two that are equal share a tally."""

    @property
    def engagement(self) -> str: ...

    def amounts(self, charge: Charge) -> Iterable[tuple[Total, Decimal]]: ...

    def __hash__(self) -> int: ...


class _Posting(NamedTuple):
    """What one line adds to one total, from its turn until it is withdrawn."""

    turn: SubmissionOrder
    until: SubmissionOrder
    amount: Decimal
    total: Total


_TURN_AND_AMOUNT = attrgetter("turn", "amount")
_UNTIL = attrgetter("until")


class _RunningSum:
    def __init__(self) -> None:
        self._standing: list[tuple[SubmissionOrder, Decimal]] = []
        self._sums = [Decimal(0)]
        """Of the first so many that stand, as far as they have been needed."""
        self._withdrawn: list[_Posting] = []

    def add(self, posting: _Posting) -> None:
        if posting.until == NEVER:
            self._standing.insert(self._disturb(posting), _TURN_AND_AMOUNT(posting))
        else:
            insort(self._withdrawn, posting, key=_UNTIL)

    def remove(self, posting: _Posting) -> None:
        if posting.until == NEVER:
            del self._standing[self._disturb(posting)]
        else:
            self._withdrawn.remove(posting)

    def _disturb(self, posting: _Posting) -> int:
        """Its position, from which on the sums no longer hold."""
        position = bisect_left(self._standing, _TURN_AND_AMOUNT(posting))
        del self._sums[position + 1 :]
        return position

    def before(self, turn: SubmissionOrder, as_of: SubmissionOrder) -> Decimal:
        count = bisect_left(self._standing, (turn,))
        for _, amount in self._standing[len(self._sums) - 1 : count]:
            self._sums.append(self._sums[-1] + amount)
        stood_then = takewhile(lambda each: each.until > as_of, reversed(self._withdrawn))
        return self._sums[count] + sum(each.amount for each in stood_then if each.turn < turn)


class EngagementTally(Follower):
    def __init__(self, method: TallyMethod) -> None:
        self._method = method
        super().__init__(engagement_key(method.engagement))

    def _start_again(self) -> None:
        super()._start_again()
        self._postings: dict[str, list[_Posting]] = {}
        self._sums: dict[Total, _RunningSum] = defaultdict(_RunningSum)

    def before(
        self, total: Total, turn: SubmissionOrder, as_of: SubmissionOrder, *, but: str
    ) -> Decimal:
        """Of the lines senior to a turn that stood at a point, but for one claim's."""
        own = (x for x in self._postings.get(but, ()) if x.total == total)
        counted = sum(x.amount for x in own if x.turn < turn and x.until > as_of)
        return self._sums[total].before(turn, as_of) - counted

    def totals(self) -> dict[Total, Decimal]:
        """Of all the lines that stand."""
        return {total: each.before(NEVER, NEVER) for total, each in self._sums.items()}

    def _take(self, claim_id: str, versions: Versions) -> None:
        postings = list(self._postings_of(claim_id, versions))
        for posting in self._postings.get(claim_id, ()):
            self._sums[posting.total].remove(posting)
        for posting in postings:
            self._sums[posting.total].add(posting)
        self._postings[claim_id] = postings

    def _postings_of(self, claim_id: str, versions: Versions) -> Iterator[_Posting]:
        stood: Lines = {}
        for order, lines in (*timeline(claim_id, versions, Version.billed), (NEVER, {})):
            for mark, line in stood.items():
                is_ours = line.charge.engagement.casefold() == self._method.engagement.casefold()
                if is_ours and mark not in lines:
                    for total, amount in self._method.amounts(line.charge):
                        yield _Posting(line.turn, order, amount, total)
            stood = lines


class Tallies:
    """Those of one index, shared by the threads of a process."""

    def __init__(self, source: NewsSource) -> None:
        self._source = source
        self._tally = lru_cache(_MOST_TALLIES)(EngagementTally)
        self._busy_day = lru_cache(_MOST_BUSY_DAYS)(BusyDay)

    @contextmanager
    def up_to(self, method: TallyMethod, before: SubmissionOrder) -> Iterator[EngagementTally]:
        tally = self._tally(method)
        with tally.lock:
            tally.catch_up(self._source, before)
            yield tally

    def busy_day(self, key: str, day: dt.date, before: SubmissionOrder) -> ClaimsByTrait:
        followed = self._busy_day(key, day)
        with followed.lock:
            followed.catch_up(self._source, before)
            return followed.claims
