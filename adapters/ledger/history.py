"""The history of claims in Redis. `lua/admit.lua` files each version; none expires.

One sorted set indexes them all. Its members are a key, an order and a claim id, so the claims under
a key are one range, in the order of submission. Each claim has a hash of its versions: a stream
entry's id leads to a digest, and the digest to the charges.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter
from redis import Redis

from adapters.ledger import keys
from policy.audit.history import SubmissionOrder, Version, first_distinct

_VERSION: TypeAdapter[Version] = TypeAdapter(Version)


def order_of(entry_id: str) -> SubmissionOrder:
    milliseconds, _, sequence = entry_id.partition("-")
    return int(milliseconds), int(sequence)


def filing(claim_id: str, entry_id: str, version: Version | None) -> tuple[bytes | str, ...]:
    """The stored version, then its members of the index."""
    if version is None:
        return ("",)
    order = _sortable(order_of(entry_id))
    members = (f"{key}{order}{claim_id}" for key in version.filed_under())
    return (_VERSION.dump_json(version), *members)


def _sortable(order: SubmissionOrder) -> str:
    return f"{order[0]:016x}{order[1]:016x}"


class StoredHistoryIndex:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def claims_under(
        self, wanted: Sequence[str], before: SubmissionOrder, most: int
    ) -> list[list[str]]:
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

    def versions(self, claim_ids: Sequence[str]) -> list[dict[SubmissionOrder, Version]]:
        reads: Any = self._redis.pipeline(transaction=False)
        for claim_id in claim_ids:
            reads.hgetall(keys.versions(claim_id))
        return [_by_order(stored) for stored in reads.execute()]


def _by_order(stored: dict[bytes, bytes]) -> dict[SubmissionOrder, Version]:
    entries = {name: digest for name, digest in stored.items() if b"-" in name}
    versions = {digest: _VERSION.validate_json(stored[digest]) for digest in set(entries.values())}
    return {order_of(name.decode()): versions[digest] for name, digest in entries.items()}
