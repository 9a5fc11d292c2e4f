"""How a file is read, and what sending it would do. Nothing is stored, not even a receipt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256

from adapters.archive.records import ArchiveError
from adapters.formats import Document, Refusal, Remark
from adapters.formats.outline import TableOutline, outline_tables
from adapters.ledger.inbox import Admission
from adapters.receipts.attaching import Attacher
from policy.claims.claim import Claim, Line
from policy.claims.rows import RowMatch, match_rows, rows_of
from policy.results.result import Failure
from tasks.submit.claims import Sent
from tasks.submit.files import ReadFile
from tasks.submit.plan import Planner
from tasks.submit.steps import Step
from tasks.versions import claim_if_valid

_FIRST_LINES = 5


@dataclass(frozen=True, slots=True)
class BadRow:
    place: str
    problem: str


@dataclass(slots=True)
class FilePreview:
    name: str
    fault: str | None
    """Why the file as a whole cannot be read."""
    tables: list[TableOutline]
    refused: list[Failure]
    bad_rows: list[BadRow]
    """The rows that keep the refused claims out."""
    remarks: list[Remark]
    digest: str
    """Equal for two previews that would store the same."""
    claims: list[Sent]
    """With the outcome that each would have."""
    new_lines: int = 0
    repeated_lines: int = 0
    changed_lines: int = 0
    changes: list[str] = field(default_factory=list)
    first_lines: list[Line] = field(default_factory=list)
    """The first that are new, as they were understood."""
    invalid_claims: int = 0
    """They would be stored, and then fail."""
    claims_without_terms: int = 0
    """They name no engagement, and bring no terms."""
    unknown_engagements: list[str] = field(default_factory=list)
    unknown_codes: dict[str, list[str]] = field(default_factory=dict)
    """By engagement."""
    not_supplied: list[str] = field(default_factory=list)
    """Fields that a rule needs and the file has no column for."""


def without_keeping(attacher: Attacher) -> Attacher:
    return replace(attacher, keep=lambda _: None)


def preview(planner: Planner, read: ReadFile) -> FilePreview:
    """The files of one upload share a planner, since each is compared with those before it."""
    [steps] = planner.plan([[each for each in read.items if isinstance(each, Document)]])
    refusals = [each for each in read.items if isinstance(each, Refusal)]
    bad_rows = _bad_rows(refusals)
    places = {each.place for each in bad_rows} | read.options.mends.keys()
    shown = FilePreview(
        read.file.name,
        read.fault,
        outline_tables(read.file, read.options, places),
        [Failure.of(each.error, each.claim_id) for each in refusals],
        bad_rows,
        [planner.in_view_of_plan(each) for each in read.items if isinstance(each, Remark)],
        _digest(steps),
        [Sent(x.claim_id or "", x.expected, x.source, tuple(x.notes)) for x in steps],
    )
    sent = [(step, claim_if_valid(step.payload, planner.limits)) for step in steps]
    for step, claim in sent:
        _count_lines(shown, _with_rows(planner, step, claim))
    accepted = [claim for step, claim in sent if step.expected is Admission.ACCEPTED]
    shown.invalid_claims = accepted.count(None)
    _note_unknown(shown, planner, [claim for claim in accepted if claim])
    return shown


def _bad_rows(refusals: Sequence[Refusal]) -> list[BadRow]:
    problems: dict[str, Counter[str]] = {}
    for fault in (fault for each in refusals for fault in each.faults):
        problems.setdefault(fault.path, Counter())[fault.message] += 1
    return [BadRow(place, "; ".join(messages)) for place, messages in problems.items()]


def _digest(steps: Sequence[Step]) -> str:
    digest = sha256()
    for step in steps:
        digest.update(repr((step.claim_id, step.expected, step.notes, step.payload)).encode())
    return digest.hexdigest()


def _with_rows(planner: Planner, step: Step, claim: Claim | None) -> Step:
    """A claim with an id is replaced whole, so its plan has not sorted its rows."""
    is_sorted = step.new or step.repeated or step.changed
    if is_sorted or claim is None or step.expected is Admission.FOREIGN:
        return step
    try:
        stored = claim_if_valid(planner.store.claims.payload(claim.claim_id), planner.limits)
    except ArchiveError:
        stored = None  # The step's note says so.
    matches = match_rows(rows_of([claim]), rows_of([stored] if stored else []))
    matched = {each.sent.position for each in matches}
    return replace(
        step,
        new=[line for at, line in enumerate(claim.lines) if at not in matched],
        repeated=[each for each in matches if not (each.changed or each.added)],
        changed=[each for each in matches if each.changed or each.added],
    )


def _count_lines(shown: FilePreview, step: Step) -> None:
    shown.new_lines += len(step.new)
    shown.repeated_lines += len(step.repeated)
    shown.changed_lines += len(step.changed)
    shown.changes += (f"{step.claim_id}, {_change(each)}" for each in step.changed)
    shown.first_lines += step.new[: _FIRST_LINES - len(shown.first_lines)]


def _change(match: RowMatch) -> str:
    def differences() -> Iterator[str]:
        for name in sorted(match.changed):
            yield f"{name} was {match.stored.facts[name]}, now {match.sent.facts[name]}"
        for name in sorted(match.added):
            yield f"{name} added"

    return f"line {match.stored.line.line}: {'; '.join(differences())}"


def _note_unknown(shown: FilePreview, planner: Planner, claims: Sequence[Claim]) -> None:
    registered = cache(planner.store.terms.get)
    engagements: set[str] = set()
    codes: dict[str, set[str]] = {}
    for claim in claims:
        if terms := registered(claim.engagement_id) or claim.engagement:
            stated = {line.category for line in claim.lines if line.category}
            if unknown := {code for code in stated if terms.category_for(code) is None}:
                codes.setdefault(claim.engagement_id or claim.claim_id, set()).update(unknown)
        elif claim.engagement_id:
            engagements.add(claim.engagement_id)
        else:
            shown.claims_without_terms += 1
    shown.not_supplied = sorted({name for claim in claims for name in claim.not_supplied})
    shown.unknown_engagements = sorted(engagements)
    shown.unknown_codes = {name: sorted(each) for name, each in codes.items()}
