"""What a new version of a claim takes away from an earlier one."""

from collections.abc import Iterator, Sequence

from policy.claims.claim import Claim, Line
from policy.text import counted

_MOST_LISTED = 5


def losses(earlier: Claim, later: Claim, version: int) -> Iterator[str]:
    """Each completes "This version ...". None holds a name, which would outlive its erasure."""
    kept, prints = set(later.fingerprints().values()), earlier.fingerprints()
    if gone := [line for line in earlier.lines if prints[line.line] not in kept]:
        verb = "drops" if len(earlier.lines) - len(later.lines) == len(gone) else "drops or changes"
        yield f"{verb} {counted(len(gone), 'line')} of version {version}: {listed(gone)}"
    if receipts := _receipts(earlier) - _receipts(later):
        yield f"drops {counted(len(receipts), 'receipt')} of version {version}"
    if (earlier.claimant or "").casefold() != (later.claimant or "").casefold():
        yield f"changes the claimant of version {version}"


def has_same_content(one: Claim, other: Claim) -> bool:
    """Whatever the sender's own version number, and the rows that the lines were read from."""
    return _content(one) == _content(other)


def listed(lines: Sequence[Line]) -> str:
    shown = ", ".join(map(charge, lines[:_MOST_LISTED]))
    return shown + (f" and {len(lines) - _MOST_LISTED} more" if lines[_MOST_LISTED:] else "")


def charge(line: Line) -> str:
    return f"{line.amount:f} on {line.date}"


def _receipts(claim: Claim) -> set[str]:
    names = (name for line in claim.lines for name in line.attachments)
    return {sha256 for name in names if (sha256 := claim.sha256_of(name))}


def _content(claim: Claim) -> object:
    lines = [{**dict(line), "source": None} for line in claim.lines]
    terms = claim.engagement and claim.engagement.sha256
    return {**dict(claim), "source_version": None, "engagement": terms, "lines": lines}
