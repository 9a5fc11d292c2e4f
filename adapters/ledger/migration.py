"""From stored format 1 to 2. Every step can be repeated, so a kill at any point does no harm."""

import json
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from redis import Redis

from adapters.archive.records import EntryKind, concerns_as_text
from adapters.ledger import history, keys
from adapters.ledger.records import BATCH, all_claim_ids, named
from adapters.ledger.scripts import Argument, Scripts
from policy.errors import ExpenseCheckError
from policy.review.answer import Answer

_FIELDS = ("format", "place", "admitted", "updated", "sender", "listing", "published", "error")
_LISTS_NOW_IN_SQL = ("review:*", "review-totals:*", "review-clients", "sent-by:*")
# A worker of format 1 renews this key's ten seconds every two.
_REPORTER_ALIVE_MILLISECONDS = 6500
_PATIENCE_SECONDS = 8


def refuse_beside_old_workers(redis: Redis) -> None:
    """What they went on writing would be in no journal, and so in no archive."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (
        redis.pttl(keys.REPORTER) > _REPORTER_ALIVE_MILLISECONDS and redis.get(keys.FORMAT) == b"1"
    ):
        if time.monotonic() > deadline:
            raise ExpenseCheckError(
                "a worker of an earlier release is running on this Redis. Stop its workers and "
                "servers, and this release will then upgrade what is stored"
            )
        time.sleep(0.2)


def migrate(redis: Redis, scripts: Scripts) -> None:
    scripts.run_each("migrate_terms", [(name,) for name in redis.hkeys(keys.TERMS)])
    remaining = all_claim_ids(redis)
    while batch := list(islice(remaining, BATCH)):
        scripts.run_each("migrate_claim", _conversions(redis, batch))
    for pattern in _LISTS_NOW_IN_SQL:
        for name in redis.scan_iter(keys.PREFIX + pattern, count=1000):
            redis.unlink(name)
    _salt_history(redis, scripts)


def _salt_history(redis: Redis, scripts: Scripts) -> None:
    """The old index goes first: it can be rebuilt from the versions, and the new needs its room."""
    redis.unlink(keys.HISTORY)
    salt, prefix = history.StoredHistoryIndex(redis).salt(), f"{keys.PREFIX}versions:"
    remaining = redis.scan_iter(f"{prefix}*", count=1000)
    while names := list(islice(remaining, BATCH)):
        reads: Any = redis.pipeline(transaction=False)
        for name in names:
            reads.hgetall(name)
        claim_ids = (name.decode().removeprefix(prefix) for name in names)
        versions = (
            (claim_id, *each)
            for claim_id, plain in zip(claim_ids, reads.execute(), strict=True)
            for each in history.refilings(claim_id, plain, salt)
        )
        scripts.run_each("migrate_version", versions)
        redis.unlink(*names)


def _conversions(redis: Redis, claim_ids: list[str]) -> Iterator[tuple[Argument, ...]]:
    reads: Any = redis.pipeline(transaction=False)
    for claim_id in claim_ids:
        reads.hmget(keys.record(claim_id), _FIELDS).lrange(
            f"{keys.PREFIX}answers:{claim_id}", 0, -1
        )
    replies = reads.execute()
    for claim_id, values, answers in zip(claim_ids, replies[::2], replies[1::2], strict=True):
        stored = named(_FIELDS, values)
        if stored.get("format") == "1":
            concerns = json.loads(stored["listing"])["concerns"] if "listing" in stored else ()
            entries = sorted(_log_entries(stored, answers), key=lambda entry: entry["at"])
            yield claim_id, concerns_as_text(concerns), *map(json.dumps, entries)


def _log_entries(stored: dict[str, str], answers: list[bytes]) -> Iterator[dict[str, Any]]:
    """Format 1 kept only the latest payload, which becomes version 1."""
    if "place" not in stored:
        return
    sent = int(stored["admitted"].partition("-")[0]) // 1000
    yield {
        "kind": EntryKind.VERSION,
        "at": sent,
        "number": 1,
        "version": 1,
        "by": stored.get("sender", ""),
    }
    for line in filter(None, stored.get("published", "").split("\n")):
        seconds, summary = line.split(" ", 1)
        number = json.loads(summary)["revision"]
        yield {"kind": EntryKind.REVISION, "at": int(seconds), "number": number, "data": summary}
    for text in answers:
        answer = Answer.model_validate_json(text)
        at = answer.at.timestamp()
        yield {"kind": EntryKind.ANSWER, "at": at, "by": answer.by, "data": text.decode()}
    if "error" in stored:
        yield {"kind": EntryKind.FAILURE, "at": float(stored["updated"]), "data": stored["error"]}
