"""Removing single entries from the public streams."""

from collections.abc import Iterator, Sequence
from typing import Any

from redis import Redis

from adapters.ledger import keys
from adapters.ledger.history import order_of

_BATCH = 500


def entries(redis: Redis, stream: str) -> Iterator[tuple[str, dict[bytes, bytes]]]:
    """Up to the last that is there now, so that a busy stream still ends."""
    last: Any = redis.xrevrange(stream, count=1)
    start = b"-"
    while last:
        batch: Any = redis.xrange(stream, start, last[0][0], count=_BATCH)
        yield from ((entry_id.decode(), fields) for entry_id, fields in batch)
        if len(batch) < _BATCH:
            return
        start = b"(" + batch[-1][0]


def remove(redis: Redis, stream: str, entry_ids: Sequence[str]) -> None:
    """Acknowledged first, so that no consumer is handed an entry without its fields."""
    if entry_ids:
        for group in redis.xinfo_groups(stream):
            redis.xack(stream, group["name"], *entry_ids)
        redis.xdel(stream, *entry_ids)


def retract_dropped(redis: Redis) -> None:
    """Remove what was published of the claims that `drop` in `lua/prelude.lua` has noted."""
    for stream in (keys.RESULTS, keys.FAILED):
        notes: Any = redis.smembers(keys.to_retract(stream))
        if not notes:
            continue
        pairs = (note.split(b" ", 1) for note in notes)
        bounds = sorted((order_of(last.decode()), claim_id) for last, claim_id in pairs)
        up_to = {claim_id: last for last, claim_id in bounds}
        published = [
            entry_id
            for entry_id, fields in entries(redis, stream)
            if order_of(entry_id) <= up_to.get(fields.get(b"claim_id"), (0, 0))
        ]
        remove(redis, stream, published)
        redis.srem(keys.to_retract(stream), *notes)
