"""The versions of a claim that were sent, and what each took away from those before it."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from adapters.archive.records import EntryKind
from adapters.formats import Limits, parse_claim
from adapters.formats.encoding import encoding_of
from policy.claims.claim import Claim
from policy.claims.replacement import has_same_content, losses
from policy.errors import CheckError, ExpenseCheckError
from tasks.status import look_up

if TYPE_CHECKING:
    from adapters.ledger import Store

_VERSIONS_COMPARED = 20


class UnknownVersionError(ExpenseCheckError):
    def __init__(self, claim_id: str, number: int) -> None:
        super().__init__(f"no version {number} of {claim_id} is kept")


@dataclass(frozen=True, slots=True)
class SentVersion:
    version: int
    sent_at: dt.datetime
    sender: str | None
    notes: tuple[str, ...]
    content: str | None = None
    """The claim as it was sent, if this version was asked for by its number."""


class ClaimVersions:
    def __init__(self, store: Store, limits: Limits, claim_id: str) -> None:
        log = store.claims.log(claim_id)
        self.entries = {x.number: x for x in log if x.kind is EntryKind.VERSION}
        self._published = {x.version for x in log if x.kind is EntryKind.REVISION}
        self.claim = cache(lambda n: claim_if_valid(store.claims.payload(claim_id, n), limits))

    def notes_on(self, version: int) -> tuple[str, ...]:
        """What a stored version replaced."""
        entry = self.entries.get(version)
        return self._notes(version, self.claim(version), entry.by) if entry else ()

    def notes_on_next(self, claim: Claim | None, sender: str | None) -> tuple[str, ...]:
        """What a claim would replace. None stands for one that is not valid."""
        return self._notes(max(self.entries, default=0) + 1, claim, sender or "")

    def _notes(self, version: int, claim: Claim | None, sender: str) -> tuple[str, ...]:
        earlier = sorted(number for number in self.entries if number < version)
        changes = self._changes(earlier, claim, sender) if earlier else ()
        return tuple(f"This version {change}." for change in changes)

    def _changes(self, earlier: list[int], claim: Claim | None, sender: str) -> Iterator[str]:
        *older, last = earlier
        # The version before may have been overtaken, so that no result told of what it dropped.
        reported = max(self._published.intersection(earlier), default=earlier[0])
        for number in sorted({reported, last}):
            if was := self.claim(number):
                invalid = [f"is not a valid claim, and replaces version {number}"]
                yield from losses(was, claim, number) if claim else invalid
            if self.entries[number].by != sender:
                yield f"comes from another sender than version {number}"

        def is_like(number: int) -> bool:
            return bool(claim and (was := self.claim(number)) and has_same_content(was, claim))

        if not is_like(last) and (
            same := next(filter(is_like, older[::-1][:_VERSIONS_COMPARED]), 0)
        ):
            yield f"goes back to the content of version {same}"


def versions(
    store: Store,
    limits: Limits,
    claim_id: str,
    number: int | None = None,
    *,
    sender: str | None = None,
) -> list[SentVersion]:
    """Every version that is kept, oldest first; or the one with a number, with its content."""
    look_up(store, claim_id, sender=sender)
    stored = ClaimVersions(store, limits, claim_id)
    content = None
    if number is not None:
        if number not in stored.entries or (body := store.claims.payload(claim_id, number)) is None:
            raise UnknownVersionError(claim_id, number)
        content = body.decode(encoding_of(body), errors="replace")

    def shown(name: str) -> str | None:
        """A submitter is not told reviewers' names."""
        return name if name and sender in (None, name) else None

    return [
        SentVersion(x.number, x.at, shown(x.by), stored.notes_on(x.number), content)
        for x in stored.entries.values()
        if number in (None, x.number)
    ]


def claim_if_valid(payload: bytes | None, limits: Limits) -> Claim | None:
    try:
        return parse_claim(payload, limits) if payload else None
    except CheckError:
        return None
