"""Finding the lines that were submitted before a claim's own."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import takewhile
from operator import itemgetter
from typing import Protocol

from policy.audit.history.charges import Version, version_of
from policy.audit.history.seniority import HistoryLine, SubmissionOrder, Versions, standing
from policy.audit.history.tally import Bookmark, News, Tallies, TallyMethod, Total
from policy.claims.claim import Claim

MOST_CLAIMS_A_KEY = 200


class HistoryIndex(Protocol):
    @property
    def tallies(self) -> Tallies: ...

    def claims_under(
        self, keys: Sequence[str], before: SubmissionOrder, most: int, /
    ) -> Sequence[Sequence[str]]:
        """For each key, the ids of the first claims that were filed under it, each once."""

    def versions(self, claim_ids: Sequence[str]) -> Sequence[Mapping[SubmissionOrder, Version]]: ...

    def as_filed(self, version: Version, /) -> Version:
        """With its names hashed as those in this index are."""


def first_distinct(claim_ids: Iterable[str], most: int) -> list[str]:
    """Each version of a claim is filed anew, and must not crowd out other claims."""
    found: dict[str, None] = {}
    for claim_id in claim_ids:
        found[claim_id] = None
        if len(found) == most:
            break
    return list(found)


class History:
    """The claims that had been submitted by a point in the order. They are read on demand."""

    def __init__(self, archive: HistoryIndex, claim: Claim, as_of: SubmissionOrder) -> None:
        self._index = archive
        self._claim = claim
        self._as_of = as_of
        self._by_claim: dict[str, Mapping[str, Sequence[HistoryLine]]] = {claim.claim_id: {}}
        self.was_cut = False
        """Whether a key had more claims than are looked at."""

    @cached_property
    def own(self) -> dict[int, HistoryLine]:
        """The claim's own lines, by number."""
        return {x.line: x for x in standing(self._claim.claim_id, self._own_versions, self._as_of)}

    def own_billed(self) -> list[HistoryLine]:
        """Those going to the client, most senior first. Each counts from when it first was."""
        claim_id = self._claim.claim_id
        return sorted(standing(claim_id, self._own_versions, self._as_of, Version.billed))

    def totals_before(
        self, method: TallyMethod, wanted: Iterable[tuple[Total, SubmissionOrder]]
    ) -> dict[tuple[Total, SubmissionOrder], Decimal]:
        """What other claims had added to each total by each turn, however many they are."""
        with self._index.tallies.up_to(method, self._as_of) as tally:
            return {
                (total, turn): tally.before(total, turn, self._as_of, but=self._claim.claim_id)
                for total, turn in set(wanted)
            }

    @cached_property
    def _own_versions(self) -> Versions:
        (versions,) = self._index.versions([self._claim.claim_id])
        # The claim is being checked, so it is not stale, whatever else has been filed.
        checked = self._index.as_filed(version_of(self._claim))._replace(source_version=None)
        return {**versions, self._as_of: checked}

    def earlier(self, keys: Iterable[str]) -> dict[str, list[HistoryLine]]:
        """By key, other claims' lines that are senior to this claim's newest, most senior first."""
        wanted = sorted(set(keys))
        if not wanted:
            return {}
        newest = max(each.turn for each in self.own.values())
        found = self._index.claims_under(wanted, newest, MOST_CLAIMS_A_KEY + 1)
        self.was_cut |= any(len(claim_ids) > MOST_CLAIMS_A_KEY for claim_ids in found)
        self._load({claim_id for claim_ids in found for claim_id in claim_ids})
        return {
            key: sorted(
                filed
                for claim_id in claim_ids[:MOST_CLAIMS_A_KEY]
                for filed in self._by_claim[claim_id].get(key, ())
                if filed.turn < newest
            )
            for key, claim_ids in zip(wanted, found, strict=True)
        }

    def with_own(self, keys: Iterable[str]) -> dict[str, list[HistoryLine]]:
        """The same, with the claim's own lines among them."""
        found = self.earlier(keys)
        for filed in self.own.values() if found else ():
            for key in found.keys() & set(filed.charge.filed_under()):
                insort(found[key], filed)
        return found

    def _load(self, claim_ids: set[str]) -> None:
        unread = sorted(claim_ids - self._by_claim.keys())
        for claim_id, versions in zip(unread, self._index.versions(unread), strict=True):
            self._by_claim[claim_id] = by_key = defaultdict(list)
            for filed in standing(claim_id, versions, self._as_of):
                for key in filed.charge.filed_under():
                    by_key[key].append(filed)


class LocalHistoryIndex:
    """The claims of one run. One thread files them in order, while others may read."""

    def __init__(self) -> None:
        self._filed = 0
        self._index: dict[str, list[tuple[SubmissionOrder, str]]] = {}
        self._versions: dict[str, dict[SubmissionOrder, Version]] = {}
        self._refiled: list[str] = []
        self.tallies = Tallies(self)

    def file(self, claim_id: str, version: Version) -> SubmissionOrder:
        self._filed += 1
        order = (self._filed, 0)
        earlier = self._versions.get(claim_id, {})
        self._versions[claim_id] = {**earlier, order: version}
        if earlier:
            self._refiled.append(claim_id)
        for key in version.filed_under():
            self._index.setdefault(key, []).append((order, claim_id))
        return order

    def claims_under(
        self, keys: Sequence[str], before: SubmissionOrder, most: int
    ) -> list[list[str]]:
        filed = (takewhile(lambda x: x[0] < before, self._index.get(key, ())) for key in keys)
        return [first_distinct((name for _, name in each), most) for each in filed]

    def news(self, key: str, since: Bookmark, before: SubmissionOrder) -> News:
        filed, refilings = self._index.get(key, []), len(self._refiled)
        start = bisect_right(filed, since.last, key=itemgetter(0))
        new = filed[start : bisect_left(filed, before, key=itemgetter(0))]
        refiled = self._refiled[since.refilings : refilings] if since.filings else []
        return News(start, new, refilings, refiled)

    def versions(self, claim_ids: Sequence[str]) -> list[dict[SubmissionOrder, Version]]:
        return [self._versions.get(claim_id, {}) for claim_id in claim_ids]

    def as_filed(self, version: Version) -> Version:
        return version
