"""What has changed in the ledger, for an archive to follow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redis import Redis

from adapters.archive.records import BEGINNING, ClaimUpdate, LogEntry, sortable
from adapters.ledger import keys
from adapters.ledger.records import STATE_FIELDS, all_claim_ids, named, record_from
from adapters.ledger.scripts import Scripts

_FIELDS = (*STATE_FIELDS, "change", "purged")


@dataclass(frozen=True, slots=True)
class Binding:
    """What a Redis remembers of the lasting archive that it hands its claims to."""

    ledger_id: str
    """Tells this Redis from any other. A copy that was made under another id is rebuilt."""
    archive_id: str | None
    """None if there is no lasting archive."""
    file: Path | None
    """Where it is, if it is SQLite."""
    committed: str
    """The latest change that the archive is known to hold."""
    forgotten: str
    """The latest change that is now in the archive alone."""

    @classmethod
    def of(cls, stored: Mapping[bytes, bytes]) -> "Binding":
        fields = {name.decode(): value.decode() for name, value in stored.items()}
        return cls(
            ledger_id=fields.get("ledger", ""),
            archive_id=fields.get("id"),
            file=Path(fields["file"]) if fields.get("file") else None,
            committed=sortable(fields.get("committed", BEGINNING)),
            forgotten=sortable(fields.get("forgotten", BEGINNING)),
        )

    def names(self, archive_id: str, file: Path | None) -> bool:
        return (self.archive_id, self.file) == (archive_id, file)


@dataclass(frozen=True, slots=True)
class JournalBatch:
    binding: Binding
    is_unbroken: bool
    """Whether the journal still leads on from the position that was asked for."""
    end: str
    """The latest change of all."""
    position: str
    """The latest of these changes."""
    claim_ids: list[str]
    engagement_ids: list[str]


class Journal:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def binding(self) -> Binding:
        stored: Any = self._redis.hgetall(keys.ARCHIVE)
        return Binding.of(stored)

    def bind(self, archive_id: str, file: Path | None) -> bool:
        """False if another archive is the lasting one."""
        return bool(self._scripts.run("bind", archive_id, str(file or "")) == archive_id.encode())

    def after(self, position: str, most: int) -> JournalBatch:
        flat, is_unbroken, end, entries = self._scripts.run("changes", position, most)
        subjects = dict.fromkeys((kind, name.decode()) for _, (kind, name) in entries)
        return JournalBatch(
            binding=Binding.of(dict(zip(flat[::2], flat[1::2], strict=True))),
            is_unbroken=bool(is_unbroken),
            end=sortable(end.decode()),
            position=sortable(entries[-1][0].decode()) if entries else position,
            claim_ids=[name for kind, name in subjects if kind == b"claim"],
            engagement_ids=[name for kind, name in subjects if kind == b"terms"],
        )

    def all_claim_ids(self) -> Iterator[str]:
        return all_claim_ids(self._redis)

    def updates(self, known: Mapping[str, str]) -> Iterator[ClaimUpdate]:
        """Of those claims that have changed since the change that is given for each."""
        snapshots = self._scripts.run_each("snapshot", ((*x, *_FIELDS) for x in known.items()))
        for claim_id, snapshot in zip(known, snapshots, strict=True):
            if snapshot is None:
                continue
            stored, entries = named(_FIELDS, snapshot[0]), snapshot[1]
            yield ClaimUpdate(
                claim_id=claim_id,
                change=sortable(stored.get("change", BEGINNING)),
                record=record_from(claim_id, stored) if "place" in stored else None,
                entries=[(LogEntry.model_validate_json(entry), body) for entry, body in entries],
                purged=sortable(stored["purged"]) if "purged" in stored else None,
            )

    def committed(self, position: str) -> None:
        """The lasting archive has everything up to here."""
        self._scripts.run("trim_journal", position)

    def trim(self, older_than_seconds: float = 86_400) -> None:
        """Keep the journal short where there is no lasting archive to do so."""
        self._scripts.run("trim_journal", "", older_than_seconds)

    def cool(self, hot_seconds: float, most: int) -> int:
        return int(self._scripts.run("cool", hot_seconds, most))

    def expire(self, last_changes: list[tuple[str, str]]) -> int:
        """Of archived claims, those whose last change is still the one given."""
        return sum(self._scripts.run_each("expire_archived", last_changes))
