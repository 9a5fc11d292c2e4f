"""Finding the lines that were submitted before a claim's own."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, Protocol

from policy.claim import Claim
from policy.history.charges import Charge, Version, version_of

Turn = tuple[int, int]
"""A place in the order of submission."""

MOST_CLAIMS_A_KEY = 200


class Filed(NamedTuple):
    """A line in the history. Lines sort by seniority."""

    turn: Turn
    """Since when the claim has held this line unchanged."""
    claim_id: str
    line: int
    charge: Charge


class Archive(Protocol):
    def claims_under(
        self, keys: Sequence[str], before: Turn, most: int, /
    ) -> Sequence[Sequence[str]]:
        """For each key, the ids of the first claims that were filed under it, each once."""

    def versions(self, claim_ids: Sequence[str]) -> Sequence[Mapping[Turn, Version]]: ...


def first_distinct(claim_ids: Iterable[str], most: int) -> list[str]:
    """Each version of a claim is filed anew, and must not crowd out other claims."""
    found: dict[str, None] = {}
    for claim_id in claim_ids:
        found[claim_id] = None
        if len(found) == most:
            break
    return list(found)


class History:
    """One claim's view of the archive, as the archive stood at a turn. It is read on demand."""

    def __init__(self, archive: Archive, claim: Claim, as_of: Turn) -> None:
        self._archive = archive
        self._claim = claim
        self._as_of = as_of
        self._by_claim: dict[str, Mapping[str, Sequence[Filed]]] = {claim.claim_id: {}}
        self.was_cut = False
        """Whether a key had more claims than are looked at."""

    @cached_property
    def own(self) -> dict[int, Filed]:
        """The claim's own lines, by number."""
        (versions,) = self._archive.versions([self._claim.claim_id])
        # The claim is being checked, so it is not stale, whatever else has been filed.
        latest = {**versions, self._as_of: version_of(self._claim)._replace(source_version=None)}
        return {each.line: each for each in _standing(self._claim.claim_id, latest, self._as_of)}

    def earlier(self, keys: Iterable[str]) -> dict[str, list[Filed]]:
        """By key, other claims' lines that are senior to this claim's newest, most senior first."""
        wanted = sorted(set(keys))
        if not wanted:
            return {}
        newest = max(each.turn for each in self.own.values())
        found = self._archive.claims_under(wanted, newest, MOST_CLAIMS_A_KEY + 1)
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

    def with_own(self, keys: Iterable[str]) -> dict[str, list[Filed]]:
        """The same, with the claim's own lines among them."""
        found = self.earlier(keys)
        for filed in self.own.values() if found else ():
            for key in found.keys() & set(filed.charge.filed_under()):
                insort(found[key], filed)
        return found

    def _load(self, claim_ids: set[str]) -> None:
        unread = sorted(claim_ids - self._by_claim.keys())
        for claim_id, versions in zip(unread, self._archive.versions(unread), strict=True):
            self._by_claim[claim_id] = by_key = defaultdict(list)
            for filed in _standing(claim_id, versions, self._as_of):
                for key in filed.charge.filed_under():
                    by_key[key].append(filed)


def _standing(claim_id: str, versions: Mapping[Turn, Version], as_of: Turn) -> list[Filed]:
    """The lines of the version then in force. As in the ledger, a lower source version is stale."""
    lines: dict[tuple[Charge, int], Filed] = {}
    highest = None
    for turn in sorted(turn for turn in versions if turn <= as_of):
        source_version, charges = versions[turn]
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
            lines[mark] = Filed(unchanged.turn if unchanged else turn, claim_id, number, charge)
    return list(lines.values())


class LocalArchive:
    """The claims of one run. One thread files them in order, while others may read."""

    def __init__(self) -> None:
        self._filed = 0
        self._index: dict[str, list[tuple[Turn, str]]] = {}
        self._versions: dict[str, dict[Turn, Version]] = {}

    def file(self, claim_id: str, version: Version) -> Turn:
        self._filed += 1
        turn = (self._filed, 0)
        self._versions[claim_id] = {**self._versions.get(claim_id, {}), turn: version}
        for key in version.filed_under():
            self._index.setdefault(key, []).append((turn, claim_id))
        return turn

    def claims_under(self, keys: Sequence[str], before: Turn, most: int) -> list[list[str]]:
        filed = (takewhile(lambda x: x[0] < before, self._index.get(key, ())) for key in keys)
        return [first_distinct((name for _, name in each), most) for each in filed]

    def versions(self, claim_ids: Sequence[str]) -> list[dict[Turn, Version]]:
        return [self._versions.get(claim_id, {}) for claim_id in claim_ids]
