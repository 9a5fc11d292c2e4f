"""The steps of an erasure in Redis. Each can be repeated; `tasks/erase.py` gives their order."""

import time
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any

from redis import Redis, ResponseError

from adapters.ledger import keys
from adapters.ledger.erasure import streams
from adapters.ledger.history import StoredHistoryIndex
from adapters.ledger.inbox import StreamEntry
from adapters.ledger.records import BATCH, all_claim_ids
from adapters.ledger.scripts import Scripts
from adapters.redis.info import info

_REWRITE_FIELDS = {
    "aof_enabled",
    "aof_rewrite_in_progress",
    "aof_rewrite_scheduled",
    "aof_last_bgrewrite_status",
}
_REWRITE_SECONDS = 120
_LOOK_AGAIN_SECONDS = 0.02


class Eraser:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def incoming(self) -> Iterator[StreamEntry]:
        """What is on the claims stream, whether or not it has been admitted."""
        for entry_id, fields in streams.entries(self._redis, keys.CLAIMS):
            yield StreamEntry.from_stream(entry_id.encode(), fields)

    def remove_incoming(self, entry: StreamEntry) -> None:
        streams.remove(self._redis, keys.CLAIMS, [entry.id])

    def drop(self, claim_id: str, version_seen: int | None) -> bool:
        """False if it has another version by now. None stands for a claim that has expired."""
        members = StoredHistoryIndex(self._redis).members(claim_id)
        return bool(self._scripts.run("erase", claim_id, version_seen or "", *members))

    def drop_log_before(self, claim_id: str, change: str) -> None:
        self._scripts.run("erase_earlier", claim_id, change)

    def drop_remnants(self, is_wanted: Callable[[str], bool]) -> None:
        """Of dropped and expired claims with such an id, even the id and the revision counter."""
        wanted = filter(is_wanted, all_claim_ids(self._redis))
        history = StoredHistoryIndex(self._redis)
        self._scripts.run_each("erase_remnant", ((x, *history.members(x)) for x in wanted))

    def retract_dropped(self) -> None:
        streams.retract_dropped(self._redis)

    def retract(self, stream: str, is_wanted: Callable[[str, bytes], bool]) -> None:
        """`is_wanted` is given each entry's claim id, and its result or failure."""
        found = [
            entry_id
            for entry_id, fields in streams.entries(self._redis, stream)
            if is_wanted(fields.pop(b"claim_id", b"").decode(), b"".join(fields.values()))
        ]
        streams.remove(self._redis, stream, found)

    def drop_replies(self, is_wanted: Callable[[bytes], bool]) -> None:
        remaining = self._redis.scan_iter(keys.reply("*"), count=1000)
        while names := list(islice(remaining, BATCH)):
            replies: Any = self._redis.mget(names)
            if found := [x for x, y in zip(names, replies, strict=True) if y and is_wanted(y)]:
                self._redis.delete(*found)

    def note_receipts(self, digests: Collection[str]) -> None:
        """So that they are not lost sight of once the claims that cite them have gone."""
        self._scripts.run_each("note_receipt", ((digest,) for digest in digests))

    def noted_receipts(self) -> set[str]:
        noted: Any = self._redis.smembers(keys.RECEIPTS_TO_ERASE)
        return {digest.decode() for digest in noted}

    def forget_noted_receipts(self, digests: Collection[str]) -> None:
        if digests:
            self._redis.srem(keys.RECEIPTS_TO_ERASE, *digests)

    def record(self, by: str, claims: int, receipts: int) -> None:
        self._scripts.run_replicated("log_erasure", by, claims, receipts)

    def rewrite_own_records(self) -> bool:
        """Redis keeps past commands in its slow log and on disk. False if they may remain."""
        deadline = time.monotonic() + _REWRITE_SECONDS
        try:
            self._redis.slowlog_reset()
            state = info(self._redis, "persistence")
            if not (state.keys() >= _REWRITE_FIELDS and state["aof_enabled"]):
                return False
            # A rewrite that is under way began with what has just been erased.
            if not self._finishes_rewriting(deadline):
                return False
            self._redis.bgrewriteaof()
            is_finished = self._finishes_rewriting(deadline)
        except ResponseError:  # Hosted services withhold these commands.
            return False
        return is_finished and self._redis.info("persistence")["aof_last_bgrewrite_status"] == "ok"

    def _finishes_rewriting(self, deadline: float) -> bool:
        while time.monotonic() < deadline:
            state = self._redis.info("persistence")
            if not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]):
                return True
            time.sleep(_LOOK_AGAIN_SECONDS)
        return False
