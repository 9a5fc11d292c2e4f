"""The history of claims in Redis. `lua/admit.lua` files each version; none expires.

One sorted set indexes them all. Its members are a key, a turn and a claim id, so the claims under
a key are one range, in the order of submission. Each claim has a hash of its versions: a stream
entry's id leads to a digest, and the digest to the charges.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter
from redis import Redis

from adapters.store import keys
from policy.history import Turn, Version, first_distinct

_VERSION: TypeAdapter[Version] = TypeAdapter(Version)


def turn_of(entry_id: str) -> Turn:
    milliseconds, _, sequence = entry_id.partition("-")
    return int(milliseconds), int(sequence)


def filing(claim_id: str, entry_id: str, version: Version | None) -> tuple[bytes | str, ...]:
    """The stored version, then its members of the index."""
    if version is None:
        return ("",)
    turn = _sortable(turn_of(entry_id))
    members = (f"{key}{turn}{claim_id}" for key in version.filed_under())
    return (_VERSION.dump_json(version), *members)


def _sortable(turn: Turn) -> str:
    return f"{turn[0]:016x}{turn[1]:016x}"


class StoredArchive:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def claims_under(self, wanted: Sequence[str], before: Turn, most: int) -> list[list[str]]:
        bounds = [(key, f"{key}{_sortable(before)}") for key in wanted]
        reads: Any = self._redis.pipeline(transaction=False)
        for start, end in bounds:
            reads.zrangebylex(keys.HISTORY, f"[{start}", f"({end}", start=0, num=most)
        return [
            first_distinct(self._ids_from(members, end, most), most)
            for (_, end), members in zip(bounds, reads.execute(), strict=True)
        ]

    def _ids_from(self, members: Any, end: str, batch: int) -> Iterator[str]:
        """Those of the members, then of any that follow them before the end."""
        while True:
            yield from (member[len(end) :].decode() for member in members)
            if len(members) < batch:
                return
            after = b"(" + members[-1]
            members = self._redis.zrangebylex(keys.HISTORY, after, f"({end}", start=0, num=batch)

    def versions(self, claim_ids: Sequence[str]) -> list[dict[Turn, Version]]:
        reads: Any = self._redis.pipeline(transaction=False)
        for claim_id in claim_ids:
            reads.hgetall(keys.versions(claim_id))
        return [_by_turn(stored) for stored in reads.execute()]


def _by_turn(stored: dict[bytes, bytes]) -> dict[Turn, Version]:
    entries = {name: digest for name, digest in stored.items() if b"-" in name}
    versions = {digest: _VERSION.validate_json(stored[digest]) for digest in set(entries.values())}
    return {turn_of(name.decode()): versions[digest] for name, digest in entries.items()}
