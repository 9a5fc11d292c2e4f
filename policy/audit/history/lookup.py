"""Finding the lines that were submitted before a claim's own."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, Protocol

from policy.audit.history.charges import Charge, Version, version_of
from policy.claims.claim import Claim

SubmissionOrder = tuple[int, int]
"""A place in the order of submission."""

MOST_CLAIMS_A_KEY = 200


class HistoryLine(NamedTuple):
    """A line in the history. Lines sort by seniority."""

    turn: SubmissionOrder
    """Since when the claim has held this line unchanged."""
    claim_id: str
    line: int
    charge: Charge


class HistoryIndex(Protocol):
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
        (versions,) = self._index.versions([self._claim.claim_id])
        # The claim is being checked, so it is not stale, whatever else has been filed.
        checked = self._index.as_filed(version_of(self._claim))._replace(source_version=None)
        latest = {**versions, self._as_of: checked}
        return {each.line: each for each in _standing(self._claim.claim_id, latest, self._as_of)}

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
            for filed in _standing(claim_id, versions, self._as_of):
                for key in filed.charge.filed_under():
                    by_key[key].append(filed)


def _standing(
    claim_id: str, versions: Mapping[SubmissionOrder, Version], as_of: SubmissionOrder
) -> list[HistoryLine]:
    """The lines of the version then in force. As in the ledger, a lower source version is stale."""
    lines: dict[tuple[Charge, int], HistoryLine] = {}
    highest = None
    for order in sorted(each for each in versions if each <= as_of):
        source_version, charges = versions[order]
        if source_version is not None:
            if highest is not None and source_version < highest:
                continue
            highest = source_version
        if not charges:
            continue
        before, lines, repeats = lines, {}, Counter[Charge]()
        for number, charge in charges.items():
            repeats[charge] += 1
            unchanged = before.get(mark := (charge, repeats[charge]))
            lines[mark] = HistoryLine(
                unchanged.turn if unchanged else order, claim_id, number, charge
            )
    return list(lines.values())


class LocalHistoryIndex:
    """The claims of one run. One thread files them in order, while others may read."""

    def __init__(self) -> None:
        self._filed = 0
        self._index: dict[str, list[tuple[SubmissionOrder, str]]] = {}
        self._versions: dict[str, dict[SubmissionOrder, Version]] = {}

    def file(self, claim_id: str, version: Version) -> SubmissionOrder:
        self._filed += 1
        order = (self._filed, 0)
        self._versions[claim_id] = {**self._versions.get(claim_id, {}), order: version}
        for key in version.filed_under():
            self._index.setdefault(key, []).append((order, claim_id))
        return order

    def claims_under(
        self, keys: Sequence[str], before: SubmissionOrder, most: int
    ) -> list[list[str]]:
        filed = (takewhile(lambda x: x[0] < before, self._index.get(key, ())) for key in keys)
        return [first_distinct((name for _, name in each), most) for each in filed]

    def versions(self, claim_ids: Sequence[str]) -> list[dict[SubmissionOrder, Version]]:
        return [self._versions.get(claim_id, {}) for claim_id in claim_ids]

    def as_filed(self, version: Version) -> Version:
        return version
