"""Planning for sheets with no claim ids. New rows make a new claim, and stored ones stay put."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from adapters.formats import Document, Limits, identify
from adapters.ledger import Store
from adapters.ledger.inbox import Admission
from policy.claims.claim import Claim
from policy.claims.rows import RowMatch, match_rows, rows_of
from tasks.submit.amendment import Amendment, Native, SheetClaim
from tasks.submit.steps import Step
from tasks.versions import ClaimVersions, claim_if_valid


class SheetPlanner:
    """Each file is compared with the store as the files before it would leave it."""

    def __init__(
        self,
        store: Store,
        limits: Limits,
        sender: str | None,
        corrections: bool | None,
        by: str = "",
    ) -> None:
        self._store = store
        self._limits = limits
        self._sender = sender
        self._by = sender or by
        self._corrections = corrections
        self._planned: dict[str, SheetClaim | None] = {}

    def plan(self, documents: Sequence[Document]) -> Iterator[Step]:
        """For the claims of one file."""
        source = documents[0].place
        read = [(each, self._read(each.payload)) for each in documents]
        sent = {id(each.claim): each for _, each in read if each}
        stored = self._stored_near([each.claim for each in sent.values()])
        matches = match_rows(
            rows_of(each.claim for each in sent.values()),
            rows_of(each.claim for each in stored.values()),
        )
        by_holder: dict[str, list[RowMatch]] = defaultdict(list)
        for match in matches:
            if not (match.changed and self._corrections is False):
                by_holder[match.stored.claim.claim_id].append(match)

        placed: dict[int, list[RowMatch]] = defaultdict(list)
        amended = []
        for claim_id, held in by_holder.items():
            amendment = Amendment(stored[claim_id], held, sent, bool(self._corrections))
            amended.append(self._amend(amendment, source))
            for match in amendment.staying:
                placed[id(match.sent.claim)].append(match)
        # First, so that a row which moves between claims is never in neither.
        for document, each in read:
            if each is None:
                yield self._add(source, json.loads(document.payload))
            elif rest := _without(each, placed[id(each.claim)]):
                yield self._add(source, rest)
        yield from amended

    def _read(self, payload: bytes | None) -> SheetClaim | None:
        claim = claim_if_valid(payload, self._limits)
        # Numbers stay text, so that an amount is written back exactly.
        return (
            SheetClaim(claim, json.loads(payload, parse_float=str)) if claim and payload else None
        )

    def _stored_near(self, sent: Sequence[Claim]) -> dict[str, SheetClaim]:
        ids = self._store.listings.sheets_near(sent, self._sender)
        found = {x: self._read(self._store.claims.payload(x)) for x in ids} | self._planned
        return {claim_id: each for claim_id, each in found.items() if each}

    def _add(self, source: str, native: Native) -> Step:
        """Under the first id that replaces nothing."""
        for number in count(1):
            claim_id = native["claim_id"] + (f".{number}" if number > 1 else "")
            payload = json.dumps(native | {"claim_id": claim_id}).encode()
            if claim_id not in self._planned and self._is_free(claim_id, payload):
                break
        added = self._planned[claim_id] = self._read(payload)
        lines = added.claim.lines if added else ()
        return Step(claim_id, source, Admission.ACCEPTED, payload, new=lines)

    def _is_free(self, claim_id: str, payload: bytes) -> bool:
        record = self._store.claims.get(claim_id)
        if record is None:
            return True
        # Rows that are invalid or past their retention were not compared. The ledger knows them.
        is_known = record.digest == identify(payload, self._limits).digest
        was_left_out = record.expired or self._read(payload) is None
        return is_known and was_left_out and self._sender in (None, record.sender)

    def _amend(self, amendment: Amendment, source: str) -> Step:
        claim_id, notes = amendment.stored.claim.claim_id, list(amendment.notes())
        payload, expected = None, Admission.DUPLICATE
        if amendment.changed and not self._corrections:
            expected = Admission.HELD
        elif native := amendment.native():
            payload, expected = json.dumps(native).encode(), Admission.ACCEPTED
            amended = self._planned[claim_id] = self._read(payload)
            versions = ClaimVersions(self._store, self._limits, claim_id)
            notes += versions.notes_on_next(amended.claim if amended else None, self._by)
        holder = (self._planned.get(claim_id) or amendment.stored).claim
        kept = [
            (match.sent.claim.claim_id, name)
            for match in amendment.staying
            for name in match.sent.line.attachments
            if holder.sha256_of(name)
        ]
        return Step(
            claim_id,
            source,
            expected,
            payload,
            notes,
            repeated=amendment.repeated,
            changed=amendment.changed,
            kept_receipts=kept,
        )


def _without(sent: SheetClaim, placed: Sequence[RowMatch]) -> Native | None:
    """The claim of the rows that no stored claim holds, if there are any."""
    taken = {match.sent.position for match in placed}
    positions = [at for at in range(len(sent.claim.lines)) if at not in taken]
    native = sent.native | {"lines": [sent.native["lines"][at] for at in positions]}
    if placed:
        native.pop("stated_total", None)
    if any(match.stored.claim.cash_advance for match in placed):
        native.pop("cash_advance", None)
    return native if positions else None
