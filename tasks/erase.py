"""Removing one person from Redis, the streams, the archive, the files and the saved replies.

Whatever leads to a thing is removed after it, or is noted in Redis first. So an erasure that is cut
short is finished by running it again, and the name itself is never written down.
"""

import json
import re
from dataclasses import dataclass

from adapters.archive.records import EntryKind
from adapters.documents import DocumentLimits
from adapters.formats import Limits, identify
from adapters.formats.encoding import encoding_of
from adapters.formats.identity import claimant_of
from adapters.ledger import Store, keys
from policy.claims.claimant import ClaimantName
from policy.errors import UsageError
from tasks.replay import WrongStateError
from tasks.terms.erasing import discard_drafts_naming, terms_naming

_DIGEST = re.compile(r"[0-9a-f]{64}")
_JSON_KEY = re.compile(r'"\w+"\s*:')


@dataclass(frozen=True, slots=True)
class Erasure:
    claims: int
    """Those that went, or that lost versions which were this person's."""
    receipts: int
    shared_receipts: int
    """Kept, because another person's claim cites them."""
    still_named_in: list[str]
    """Other people's claims that hold the name, such as among a dinner's attendees."""
    drafts: int
    """Drafts of terms that held the name, and were discarded with their documents."""
    still_in_terms: list[str]
    """Registered versions of terms, and the documents kept with them, that hold the name."""
    redis_file_rewritten: bool


def erase(
    store: Store,
    limits: Limits,
    claimant: str,
    *,
    by: str,
    document_limits: DocumentLimits | None = None,
) -> Erasure:
    name = ClaimantName(claimant)
    if not by.strip() or name.is_in(by):
        raise UsageError("say who erases: it is recorded, so it cannot be the claimant's own name")
    store.archiver.catch_up()  # If the archive is down, nothing is begun.

    store.uploads.drop_all()  # Any may hold the name, in a form that cannot be searched.
    removal = _Removal(store, limits, name)
    erased = removal.from_claims_stream() | removal.from_ledger() | removal.from_history(claimant)
    store.eraser.retract_dropped()

    noted = store.eraser.noted_receipts()
    still_named_in, shared = _what_others_hold(store, name, noted)
    store.receipts.delete(noted - shared)
    store.eraser.retract(keys.RESULTS, lambda _, result: _is_result_of(name, result))
    store.eraser.retract(
        keys.FAILED, lambda x, failure: x not in still_named_in and name.is_in(_text(failure))
    )
    # A reply belongs to no claim, and quotes only a few words. Any can be bought again.
    store.eraser.drop_replies(lambda reply: name.is_partly_in(_JSON_KEY.sub("", _text(reply))))

    document_limits = document_limits or DocumentLimits()
    drafts = discard_drafts_naming(store, name, document_limits)

    store.eraser.drop_remnants(name.is_in)  # An id is often made from a file's name.
    store.archiver.sweep()
    store.journal.trim(older_than_seconds=0)
    store.eraser.record(by.strip(), len(erased), len(noted - shared))
    store.eraser.forget_noted_receipts(noted)
    return Erasure(
        claims=len(erased),
        receipts=len(noted - shared),
        shared_receipts=len(shared),
        still_named_in=sorted(still_named_in),
        drafts=drafts,
        still_in_terms=list(terms_naming(store, name, document_limits)),
        redis_file_rewritten=store.eraser.rewrite_own_records(),
    )


@dataclass(frozen=True, slots=True)
class _Removal:
    """Each step returns the ids of the claims that it touched."""

    store: Store
    limits: Limits
    name: ClaimantName

    def from_claims_stream(self) -> set[str]:
        claim_ids = set()
        for entry in self.store.eraser.incoming():
            if self._is_theirs(entry.payload):
                self.store.eraser.note_receipts(_digests_in(entry.payload))
                self.store.eraser.remove_incoming(entry)
                claim_id = identify(entry.payload, self.limits).claim_id
                claim_ids.add(claim_id or f"entry-{entry.id}")
        return claim_ids

    def from_ledger(self) -> set[str]:
        last_of_theirs = {}
        for claim_id, entry, payload in self.store.listings.whole_log(EntryKind.VERSION):
            if self._is_theirs(payload):
                self.store.eraser.note_receipts(_digests_in(payload))
                last_of_theirs[claim_id] = entry.number
        for claim_id, number in last_of_theirs.items():
            self._drop_up_to_next_claimant(claim_id, number)
        return set(last_of_theirs)

    def from_history(self, claimant: str) -> set[str]:
        """It also remembers claims that have expired, and versions that came too late to count."""
        claim_ids = set()
        for claim_id, versions in self.store.history.filed_for(claimant):
            charges = (x for version in versions.values() for x in version.charges.values())
            self.store.eraser.note_receipts({digest for x in charges for digest in x.receipts})
            if not self.store.eraser.drop(claim_id, version_seen=None):
                self.store.history.unfile(claim_id, versions)
            claim_ids.add(claim_id)
        return claim_ids

    def _drop_up_to_next_claimant(self, claim_id: str, last_of_theirs: int) -> None:
        seen = last_of_theirs
        for entry in self.store.claims.log(claim_id):
            if entry.kind is EntryKind.ANSWER:
                self.store.eraser.note_receipts(_digests_in(entry.data.encode()))
            if entry.kind is EntryKind.VERSION and entry.number > last_of_theirs:
                payload = self.store.claims.payload(claim_id, entry.number) or b""
                if claimant_of(payload, self.limits) and not self._is_theirs(payload):
                    self.store.eraser.drop_log_before(claim_id, entry.change)
                    return
                self.store.eraser.note_receipts(_digests_in(payload))
                seen = entry.number
        if not self.store.eraser.drop(claim_id, seen):
            raise WrongStateError(f"{claim_id} has just been sent again: run the erasure again")

    def _is_theirs(self, payload: bytes) -> bool:
        """What states neither a claimant nor an id is taken for theirs if it holds their name."""
        if not self.name.is_in(_text(payload)):
            return False
        if claimant := claimant_of(payload, self.limits):
            return self.name.is_same_as(claimant)
        return identify(payload, self.limits).claim_id is None


def _what_others_hold(
    store: Store, name: ClaimantName, receipts: set[str]
) -> tuple[set[str], set[str]]:
    """The claims that still hold the name, and those of the receipts that are still cited."""
    naming, cited = set(), set()
    # The stream first: an entry leaves it only for the ledger.
    for incoming in store.eraser.incoming():
        cited |= receipts & _digests_in(incoming.payload)
    for claim_id, entry, body in store.listings.whole_log():
        if any(map(name.is_in, (claim_id, entry.by, entry.data, _text(body)))):
            naming.add(claim_id)
        if entry.kind is EntryKind.VERSION:
            cited |= receipts & _digests_in(body)
        elif entry.kind is EntryKind.ANSWER:
            cited |= receipts & _digests_in(entry.data.encode())
    return naming, cited


def _is_result_of(name: ClaimantName, result: bytes) -> bool:
    return name.is_in(_text(result)) and name.is_same_as(json.loads(result)["claimant"])


def _digests_in(payload: bytes) -> set[str]:
    """Not through the claim's model: one that is invalid cites receipts too."""
    return set(_DIGEST.findall(_text(payload).lower()))


def _text(stored: bytes) -> str:
    return stored.decode(encoding_of(stored), errors="replace")
