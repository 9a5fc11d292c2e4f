"""What a sheet with no claim ids would change in a claim that holds some of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from policy.claims.claim import Claim
from policy.claims.replacement import charge, listed
from policy.claims.rows import CLEARABLE, OWNERS, RowMatch
from policy.text import counted

Native = dict[str, Any]

_CLAIM_DETAILS = ("submitted", "stated_total", "trip", "employment_end", "cash_advance", "grade")


@dataclass(frozen=True, slots=True)
class SheetClaim:
    claim: Claim
    native: Native
    """Its payload, from which the next version is made."""


class Amendment:
    """`sent` holds the file's claims by `id()`, since their made-up ids need not differ."""

    def __init__(
        self,
        stored: SheetClaim,
        matches: Sequence[RowMatch],
        sent: dict[int, SheetClaim],
        corrects: bool,
    ) -> None:
        self.stored = stored
        self._matches = matches
        self._sent = sent
        self._corrects = corrects
        self.repeated = [match for match in matches if not match.changed]
        self.changed = [match for match in matches if match.changed]
        first = matches[0].sent.claim
        speaks_for_all = len(matches) == len(stored.claim.lines) and (
            all(x.sent.claim is first for x in matches) or all(x.changes_owner for x in matches)
        )
        self._heir = first if speaks_for_all else None
        """The sent claim whose client, engagement and currency the stored one would take."""
        self._moving = {
            x for x in matches if corrects and x.changes_owner and x.sent.claim is not self._heir
        }
        self.staying = [match for match in matches if match not in self._moving]

    def notes(self) -> Iterator[str]:
        verb = "replaces" if self._corrects else "would replace"
        for match in self.changed:
            was, now = match.stored.line, match.sent.line
            yield (
                f"{now.source.place if now.source else 'A row'} ({charge(now)}) {verb} line "
                f"{was.line} ({charge(was)}): it differs in {', '.join(sorted(match.changed))}."
            )
        if self.repeated:
            yield f"{counted(len(self.repeated), 'row')} of the file: already in this claim."
        found = {match.stored.position for match in self._matches}
        absent = [line for at, line in enumerate(self.stored.claim.lines) if at not in found]
        if self.changed and absent:
            yield f"Not in the file, and kept: {listed(absent)}."
        if self._corrects:
            return
        if self.changed:
            yield ("Nothing was replaced. Send the file again as corrections, or as new expenses.")
        elif added := sorted(self._additions()):
            yield f"Not stored unless the file is sent as corrections: {', '.join(added)}."

    def native(self) -> Native | None:
        """The claim's next version, if it needs one. A receipt is added without being asked for."""
        applied = [x for x in self.staying if x.brings_receipts]
        if self._corrects:
            applied = [x for x in self.staying if x.changed or x.added - set(OWNERS)]
        header = self._header() if self._corrects else {}
        if "currency" in header:  # Or a row that is not in it would take it.
            applied += [x for x in self.staying if x.sent.line.currency and x not in applied]
        if not (applied or header or self._moving):
            return None
        native = dict(self.stored.native)
        lines = dict(enumerate(native["lines"]))
        hashes = dict(self.stored.claim.attachment_sha256)
        for match in applied:
            lines[match.stored.position] = self._line(match)
            given = match.sent.claim.attachment_sha256
            hashes |= {x: given[x] for x in match.sent.line.attachments if x in given}
        for match in self._moving:
            del lines[match.stored.position]
        if self._moving or any("amount" in match.changed for match in applied):
            native.pop("stated_total", None)
            header |= self._details()
        numbered = [
            {**line, "line": self.stored.claim.lines[at].line} for at, line in lines.items()
        ]
        return native | header | {"lines": numbered, "attachment_sha256": hashes}

    def _line(self, match: RowMatch) -> Native:
        was: Native = self.stored.native["lines"][match.stored.position]
        now: Native = self._sent[id(match.sent.claim)].native["lines"][match.sent.position]
        if self._corrects:
            if "currency" in was and match.sent.claim.currency:
                now = {"currency": match.sent.claim.currency} | now
            return {k: v for k, v in was.items() if k not in match.changed & set(CLEARABLE)} | now
        names = dict.fromkeys((*match.stored.line.attachments, *match.sent.line.attachments))
        return {**was, "attachments": list(names), "receipt": match.sent.line.receipt}

    def _additions(self) -> set[str]:
        of_lines = (match.added for match in self.repeated if not match.brings_receipts)
        return set(self._header()).union(*(x - set(OWNERS) for x in of_lines)) - {"not_supplied"}

    def _header(self) -> Native:
        """What the file says of the claim as a whole, where the stored claim says otherwise."""
        if self._heir is None:
            return {}
        stored, native = self.stored.claim, self._sent[id(self._heir)].native
        differing = self._matches[0].changed | self._matches[0].added
        header = {name: native[name] for name in OWNERS if name in differing and name in native}
        header |= {k: v for k, v in self._details().items() if v != self.stored.native.get(k)}
        lacking = [name for name in stored.not_supplied if name in self._heir.not_supplied]
        return header | (
            {"not_supplied": lacking} if len(lacking) < len(stored.not_supplied) else {}
        )

    def _details(self) -> Native:
        """A total, a trip or an advance applies only if the file's claim has just these rows."""
        if self._heir is None or len(self._heir.lines) != len(self.staying):
            return {}
        native = self._sent[id(self._heir)].native
        return {name: native[name] for name in _CLAIM_DETAILS if name in native}
