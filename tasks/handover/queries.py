"""A message for each claimant about their open lines. Nothing is sent: a person does that."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from adapters.exports.outgoing.formats import OutgoingFile, file_stem
from adapters.exports.outgoing.messages import LineToAskAbout, message_to
from adapters.ledger import Store
from policy.errors import ExpenseCheckError, UsageError
from policy.results.result import LineResult
from policy.results.verdicts import Verdict
from policy.review.marks import Mark, Review
from policy.text import normalise
from tasks.review.marks import Marked, mark_many


@dataclass(frozen=True, slots=True)
class ClaimantMessage:
    claimant: str | None
    claim_ids: list[str]
    lines: int
    file_name: str
    text: str
    stamps: dict[str, list[str]]
    """By claim, the items that it asks about, as they were when it was written."""


def claimant_messages(store: Store, engagement_id: str | None = None) -> list[ClaimantMessage]:
    by_person: defaultdict[tuple[str, str], list[tuple[str, LineToAskAbout]]] = defaultdict(list)
    for claim in store.handovers.reviewed(store.handovers.open_ids(engagement_id)):
        if review := claim.review:
            # Claims that name nobody may be different people's.
            name = normalise(review.result.claimant or "")
            for stamp, line in _for_the_claimant(review):
                by_person[name, "" if name else review.result.claim_id].append((stamp, line))
    messages: dict[str, ClaimantMessage] = {}
    for (_, claim_id), items in sorted(by_person.items()):
        lines = [line for _, line in items]
        claimant = lines[0].result.claimant
        stem = f"to-{file_stem(claim_id or claimant or '') or 'claimant'}"
        names = (f"{stem}-{n}.txt" if n > 1 else f"{stem}.txt" for n in count(1))
        name = next(each for each in names if each not in messages)
        stamps: dict[str, list[str]] = {}
        for stamp, line in items:
            stamps.setdefault(line.result.claim_id, []).append(stamp)
        text = message_to(claimant, lines)
        messages[name] = ClaimantMessage(claimant, list(stamps), len(lines), name, text, stamps)
    return list(messages.values())


def mark_asked(
    store: Store, stamps: Mapping[str, Sequence[str]], *, by: str
) -> tuple[int, list[ExpenseCheckError]]:
    """How many of a message's items were marked, and why any claim was left as it is."""
    outcomes = mark_many(store, stamps, Mark.ASKED, by=by).values()
    marked = sum(len(each.markings) for each in outcomes if isinstance(each, Marked))
    return marked, [each for each in outcomes if not isinstance(each, Marked)]


def write_messages(messages: Sequence[ClaimantMessage], folder: Path) -> None:
    try:
        if folder.exists() and any(folder.glob("to-*.txt")):
            raise UsageError(
                f"{folder} holds earlier messages, which could be sent by mistake: "
                "remove them, or name another folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for each in messages:
            (folder / each.file_name).write_text(each.text, encoding="utf-8")
    except OSError as error:
        cause = "it is not a folder" if folder.is_file() else str(error.strerror).lower()
        raise ExpenseCheckError(f"Cannot write to {folder}: {cause}.") from error


def zipped(messages: Sequence[ClaimantMessage]) -> OutgoingFile:
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for each in messages:
            archive.writestr(each.file_name, each.text)
    return OutgoingFile("queries.zip", "application/zip", content.getvalue())


def _for_the_claimant(review: Review) -> Iterator[tuple[str, LineToAskAbout]]:
    """A finding may name other people, and only the firm can settle a conflict of terms."""
    for each in review.items:
        line = each.item.about
        if each.mark is Mark.OPEN and isinstance(line, LineResult):
            is_queried = line.verdict not in (Verdict.ALLOWED, Verdict.TERMS_CONFLICT)
            if is_queried or line.questions:
                yield each.stamp, LineToAskAbout(review.result, line, is_queried)
