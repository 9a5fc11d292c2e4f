"""The state of the whole service at one moment, for the shared gauges."""

from typing import Any

from redis import Redis, ResponseError

from adapters.ledger import Store, keys
from monitoring.shared import Snapshot
from policy.errors import WaitReason

_STREAMS = {"claims": keys.CLAIMS, "results": keys.RESULTS, "failed": keys.FAILED}


def take_snapshot(store: Store) -> Snapshot:
    redis, gate = store.redis, store.gate.status()
    used, limit = store.memory()
    seconds, microseconds = redis.time()
    now = seconds + microseconds / 1e6
    groups = {name: _groups(redis, stream) for name, stream in _STREAMS.items()}
    unread = _unread_since(redis, groups["claims"])
    queued = [*unread, *_earliest(redis, keys.place("ready"), keys.place("suspect"))]
    # The journal is trimmed as the archive commits, so the lag shows while the database is down.
    is_archived = store.has_lasting_archive
    unarchived = _times_of(redis.xrange(keys.JOURNAL, count=1))
    return Snapshot(
        claims={state.value: count for state, count in store.claims.counts().items()},
        oldest_queued_seconds=now - min([now, *queued]),
        oldest_unfinished_seconds=now - min([now, *unread, *_earliest(redis, keys.OPEN)]),
        consumer_lag={name: _lag(redis, _STREAMS[name], each) for name, each in groups.items()},
        gate_closed={
            WaitReason.PAUSED: gate.paused,
            WaitReason.BUDGET: gate.closed_for is WaitReason.BUDGET,
            WaitReason.PROVIDER: gate.closed_for is WaitReason.PROVIDER,
        },
        calls_used=gate.calls_today,
        calls_limit=gate.allowance.calls if gate.allowance else None,
        cost_used_usd=gate.cost_today_usd,
        cost_limit_usd=gate.allowance.cost_usd if gate.allowance else None,
        memory_used_bytes=used or None,
        memory_limit_bytes=limit or None,
        archive_lag_seconds=now - min([now, *unarchived]) if is_archived else None,
        archive_lag_changes=redis.xlen(keys.JOURNAL) if is_archived else None,
    )


def _groups(redis: Redis, stream: str) -> list[dict[str, Any]]:
    try:
        return redis.xinfo_groups(stream)
    except ResponseError:  # Nothing has been written to it yet.
        return []


def _lag(redis: Redis, stream: str, groups: list[dict[str, Any]]) -> int:
    # Redis cannot tell a group's lag after some deletions; the stream's length bounds it.
    behind = (redis.xlen(stream) if g["lag"] is None else g["lag"] + g["pending"] for g in groups)
    return max(behind, default=0)


def _unread_since(redis: Redis, groups: list[dict[str, Any]]) -> list[float]:
    """When the oldest claim that intake has not reached was sent, if there is one."""
    intake = (group for group in groups if group["name"].decode() == keys.INTAKE_GROUP)
    read_up_to = next((group["last-delivered-id"] for group in intake), b"0")
    return _times_of(redis.xrange(keys.CLAIMS, b"(" + read_up_to, count=1))


def _times_of(entries: Any) -> list[float]:
    return [int(entry_id.partition(b"-")[0]) / 1000 for entry_id, _ in entries]


def _earliest(redis: Redis, *sorted_sets: str) -> list[float]:
    heads: list[Any] = [redis.zrange(name, 0, 0, withscores=True) for name in sorted_sets]
    return [score for head in heads for _, score in head]
