"""The history of claims in Redis. `lua/admit.lua` files each version; none expires.

Each claim has a hash of its versions: a stream entry's id leads to a digest, and the digest to the
charges. Sorted sets index them. A member is a key, an order and a claim id, so the claims under a
key are one range, in the order of submission. There are many sets because Redis packs a small one
into far less room. One more set numbers the claims whose versions have changed since their first,
so that a running total knows which to read again.
"""

import json
import secrets
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from pydantic import TypeAdapter
from redis import Redis

from adapters.ledger import keys
from adapters.ledger.scripts import Argument, Scripts
from policy.audit.history import SubmissionOrder, Version
from policy.audit.history.charges import claimant_hash
from policy.audit.history.following import Bookmark, News
from policy.audit.history.tally import Tallies

_VERSION: TypeAdapter[Version] = TypeAdapter(Version)
# `lua/prelude.lua` and `lua/claims_under.lua` read the index too.
_SHARDS = 8192
_KEY_BYTES = 6
# Redis serves nobody else while a script runs.
_MOST_A_SCRIPT = 500


def order_of(entry_id: str) -> SubmissionOrder:
    milliseconds, _, sequence = entry_id.partition("-")
    return int(milliseconds), int(sequence)


def filing(claim_id: str, entry_id: str, version: Version | None) -> tuple[Argument, ...]:
    """The stored version, then each of its members of the index, after the name of its set."""
    if version is None:
        return ("",)
    stored = zlib.compress(_VERSION.dump_json(version))
    return (stored, *_members(claim_id, order_of(entry_id), version))


def _members(claim_id: str, order: SubmissionOrder, version: Version) -> Iterator[Argument]:
    for shard, start in map(_place_of, version.filed_under()):
        yield from (shard, start + _sortable(order) + claim_id.encode())


def _place_of(key: str) -> tuple[str, bytes]:
    """The set that holds a key's members, and how they start."""
    return keys.history_shard(int(key[:4], 16) % _SHARDS), bytes.fromhex(key[4:])


def _sortable(order: SubmissionOrder) -> bytes:
    """Each number after its length."""
    numbers = (number.to_bytes((number.bit_length() + 7) // 8) for number in order)
    return b"".join(bytes([len(number)]) + number for number in numbers)


def _filing_in(member: bytes) -> tuple[SubmissionOrder, str]:
    sequence_at = _KEY_BYTES + 1 + member[_KEY_BYTES]
    claim_at = sequence_at + 1 + member[sequence_at]
    milliseconds = int.from_bytes(member[_KEY_BYTES + 1 : sequence_at])
    sequence = int.from_bytes(member[sequence_at + 1 : claim_at])
    return (milliseconds, sequence), member[claim_at:].decode()


class StoredHistoryIndex:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._scripts = Scripts(redis)
        self.tallies = Tallies(self)

    def salt(self) -> bytes:
        """Never cached: a Redis that has been emptied gets a new one, which all must use."""
        return bytes(self._scripts.run("salt", secrets.token_hex(16)))

    def as_filed(self, version: Version) -> Version:
        return version.salted(self.salt())

    def claims_under(
        self, wanted: Sequence[str], before: SubmissionOrder, most: int, also: str | None = None
    ) -> list[list[str]]:
        rest = (_sortable(before), most, bytes.fromhex(also or ""))
        packed = (bytes.fromhex("".join(batch)) for batch in _batches(wanted))
        replies = (self._scripts.run("claims_under", each, *rest) for each in packed)
        return list(chain.from_iterable(map(json.loads, replies)))

    def news(self, key: str, since: Bookmark, before: SubmissionOrder) -> News:
        shard, start = _place_of(key)
        unread = start + _sortable((since.last[0], since.last[1] + 1))
        reads: Any = self._redis.pipeline(transaction=False)
        # The counter comes first, so that a change during these reads is seen again next time.
        reads.get(keys.REFILINGS)
        reads.zrangebyscore(keys.REFILED, f"({since.refilings}" if since.filings else "inf", "inf")
        reads.zlexcount(shard, b"[" + start, b"(" + unread)
        reads.zrangebylex(shard, b"[" + unread, b"(" + start + _sortable(before))
        refilings, refiled, known, members = reads.execute()
        new = list(map(_filing_in, members))
        return News(known, new, int(refilings or 0), [each.decode() for each in refiled])

    def versions(self, claim_ids: Sequence[str]) -> list[dict[SubmissionOrder, Version]]:
        """As the checks see them: a withdrawn claim has none."""
        return [{} if b"withdrawn" in x else _by_order(x) for x in self._stored(claim_ids)]

    def _stored(self, claim_ids: Sequence[str]) -> list[dict[bytes, bytes]]:
        replies = (self._scripts.run("versions", *batch) for batch in _batches(claim_ids))
        return [dict(zip(x[::2], x[1::2], strict=True)) for x in chain.from_iterable(replies)]

    def members(self, claim_id: str) -> list[Argument]:
        """All that the index may hold of a claim, as `unfile` in `lua/prelude.lua` takes it."""
        (versions,) = map(_by_order, self._stored([claim_id]))
        return list(chain.from_iterable(_members(claim_id, *each) for each in versions.items()))

    def filed_for(self, claimant: str) -> Iterator[tuple[str, dict[SubmissionOrder, Version]]]:
        """Each claim that has versions of this person's, with those. It reads the whole history."""
        wanted, prefix = claimant_hash(claimant, self.salt()), keys.versions("")
        names = self._redis.scan_iter(f"{prefix}*", count=1000)
        while batch := [name.decode().removeprefix(prefix) for name in islice(names, 100)]:
            for claim_id, versions in zip(batch, map(_by_order, self._stored(batch)), strict=True):
                theirs = {
                    order: version
                    for order, version in versions.items()
                    if any(charge.claimant == wanted for charge in version.charges.values())
                }
                if theirs:
                    yield claim_id, theirs

    def unfile(self, claim_id: str, versions: Mapping[SubmissionOrder, Version]) -> None:
        """The index goes first, since only the versions lead to it."""
        members = chain.from_iterable(_members(claim_id, *each) for each in versions.items())
        for shard, member in zip(members, members, strict=True):
            self._redis.zrem(str(shard), member)
        entries = [f"{milliseconds}-{sequence}" for milliseconds, sequence in versions]
        digests: Any = self._redis.hmget(keys.versions(claim_id), entries)
        self._redis.hdel(keys.versions(claim_id), *entries, *filter(None, digests))
        self._scripts.run("refile", claim_id)


def _batches(names: Sequence[str]) -> Iterator[Sequence[str]]:
    return (names[at : at + _MOST_A_SCRIPT] for at in range(0, len(names), _MOST_A_SCRIPT))


def _by_order(stored: dict[bytes, bytes]) -> dict[SubmissionOrder, Version]:
    entries = {name: digest for name, digest in stored.items() if b"-" in name}
    versions = {x: _VERSION.validate_json(zlib.decompress(stored[x])) for x in {*entries.values()}}
    return {order_of(name.decode()): versions[digest] for name, digest in entries.items()}


def refilings(claim_id: str, plain: dict[bytes, bytes], salt: bytes) -> Iterator[list[Argument]]:
    """Each entry of a hash of stored format 1, with its digest and its filing."""
    entries = sorted((name.decode() for name in plain if b"-" in name), key=order_of)
    previous = None
    for entry_id in entries:
        digest = plain[entry_id.encode()]
        version = _VERSION.validate_json(plain[digest]).salted(salt)
        stored, *members = filing(claim_id, entry_id, version)
        yield [entry_id, digest, stored, *(members if digest != previous else ())]
        previous = digest
