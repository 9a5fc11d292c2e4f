"""What sending some files would do. Planning stores nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from adapters.archive.records import ArchiveError
from adapters.formats import Document, Identity, Limits, Remark, identify
from adapters.ledger import ClaimRecord, Store
from adapters.ledger.inbox import Admission
from adapters.receipts.attaching import MissingReceipt, with_hashes
from policy.claims.claim import Claim
from policy.text import counted
from tasks.submit.sheets import SheetPlanner
from tasks.submit.steps import Step
from tasks.versions import ClaimVersions, claim_if_valid

_UNCOMPARED = "This version replaces one that could not be compared: the archive does not answer."


@dataclass(frozen=True, slots=True)
class _FirstUse:
    file: int
    place: str
    digest: str
    source_version: int | None


class Planner:
    """For one upload, which may be planned and applied a few files at a time.

    `corrections` says whether a row that looks like a mended one replaces it or is new. Until
    someone has said, such a row is held back. `by` is only a name for the history.
    """

    def __init__(
        self,
        store: Store,
        limits: Limits,
        *,
        sender: str | None = None,
        corrections: bool | None = None,
        by: str = "",
    ) -> None:
        self.store = store
        self.limits = limits
        self.sender = sender
        self.by = by
        self._corrections = corrections
        self._first_uses: dict[str, _FirstUse] = {}
        self._file_numbers = count()
        self._kept_receipts: set[tuple[str, str]] = set()

    def plan(self, files: Sequence[Sequence[Document]]) -> list[list[Step]]:
        """The steps for each file."""
        named = [[(x, self._identity(x)) for x in file if x.has_id] for file in files]
        stored = self._records(x.claim_id for file in named for _, x in file if x.claim_id)
        sheets = SheetPlanner(self.store, self.limits, self.sender, self._corrections, self.by)
        plan = []
        for file, with_ids, number in zip(files, named, self._file_numbers, strict=False):
            steps = [self._step(*each, stored.get(each[1].claim_id), number) for each in with_ids]
            if without_ids := [each for each in file if not each.has_id]:
                steps += sheets.plan(without_ids)
            plan.append(steps)
            self._kept_receipts.update(each for step in steps for each in step.kept_receipts)
        return plan

    def in_view_of_plan(self, remark: Remark) -> Remark:
        """A receipt that was not sent again is not left out if the stored one stays."""
        match remark:
            case MissingReceipt(place, _, claim, name, why) if (claim, name) in self._kept_receipts:
                return Remark(place, f"the stored receipt {name} of {claim} is kept: {why}")
            case _:
                return Remark(remark.place, remark.message)

    def _identity(self, document: Document) -> Identity:
        """Without its lines, which for a whole upload would take much memory."""
        return replace(identify(document.payload, self.limits), version=None)

    def _records(self, claim_ids: Iterable[str]) -> dict[str | None, ClaimRecord]:
        return {record.claim_id: record for record in self.store.claims.identities(list(claim_ids))}

    def _step(
        self, document: Document, identity: Identity, record: ClaimRecord | None, file: int
    ) -> Step:
        claim_id, place, payload = identity.claim_id, document.place, document.payload
        if rival := self._rival(identity, place, file):
            note = f"Not sent: {rival.place} has the same id. To replace that, send this alone."
            return Step(claim_id, place, Admission.HELD, notes=[note])
        if record is None:
            return Step(claim_id, place, Admission.ACCEPTED, payload)
        if self.sender not in (None, record.sender):
            return Step(claim_id, place, Admission.FOREIGN, payload)
        if record.digest == identity.digest:
            return Step(claim_id, place, Admission.DUPLICATE, payload)
        try:
            return self._replacement(document, record)
        except ArchiveError:
            return Step(claim_id, place, Admission.ACCEPTED, payload, [_UNCOMPARED])

    def _rival(self, identity: Identity, place: str, file: int) -> _FirstUse | None:
        """The claim of another file that this one would overwrite, with nothing to order them."""
        if identity.claim_id is None:
            return None
        use = _FirstUse(file, place, identity.digest, identity.source_version)
        first = self._first_uses.setdefault(identity.claim_id, use)
        versions = {first.source_version, use.source_version}
        is_ordered = first.file == file or len(versions - {None}) > 1
        return None if is_ordered or first.digest == use.digest else first

    def _replacement(self, document: Document, record: ClaimRecord) -> Step:
        versions = ClaimVersions(self.store, self.limits, record.claim_id)
        payload, notes, expected = document.payload, [], Admission.ACCEPTED
        claim = claim_if_valid(payload, self.limits)
        latest = versions.claim(max(versions.entries)) if versions.entries else None
        kept = dict(_receipts_not_sent_again(latest, claim)) if claim and latest else {}
        if claim and kept:
            payload = with_hashes(payload, claim.attachment_sha256 | kept)
            claim = claim_if_valid(payload, self.limits)
            notes.append(f"Kept from the version before: {counted(len(kept), 'receipt')}.")
        if identify(payload, self.limits).digest == record.digest:
            expected = Admission.DUPLICATE
        else:
            notes += versions.notes_on_next(claim, self.sender or self.by)
        names = [(record.claim_id, name) for name in kept]
        return Step(record.claim_id, document.place, expected, payload, notes, kept_receipts=names)


def _receipts_not_sent_again(earlier: Claim, later: Claim) -> Iterator[tuple[str, str]]:
    """Only for the same claimant: another's `receipt.pdf` is another file."""
    if (earlier.claimant or "").casefold() == (later.claimant or "").casefold():
        for name in (name for line in later.lines for name in line.attachments):
            if not later.sha256_of(name) and (sha256 := earlier.sha256_of(name)):
                yield name, sha256
