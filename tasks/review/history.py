"""What each revision of a claim changed, and at whose hand."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from adapters.archive.records import EntryKind, LogEntry
from adapters.formats import Limits
from adapters.ledger import ClaimRecord, Store
from adapters.ledger.revisions import RevisionSummary, summary_in
from policy.results.result import Cause
from policy.review.changes import changes_in_claim, changes_in_result
from tasks.versions import ClaimVersions

_REVISIONS_COMPARED = 10


@dataclass(frozen=True, slots=True)
class PublishedRevision:
    summary: RevisionSummary
    at: dt.datetime
    by: Sequence[str]
    """Those who sent it, spoke of its lines or changed its terms, as far as that is known."""
    changes: Sequence[str]
    """Since the revision before. Only the latest few are compared, since results are large."""


def revisions_of(store: Store, limits: Limits, record: ClaimRecord) -> list[PublishedRevision]:
    """Oldest first."""
    result_at = cache(partial(store.claims.result_at, record.claim_id))
    sent = ClaimVersions(store, limits, record.claim_id).claim

    def changes(before: LogEntry, after: LogEntry) -> Iterator[str]:
        if before.version != after.version:
            was_sent, now_sent = sent(before.version), sent(after.version)
            yield from changes_in_claim(was_sent, now_sent) if was_sent and now_sent else ()
        if (was := result_at(before.number)) and (now := result_at(after.number)):
            yield from changes_in_result(was, now)

    revisions: list[PublishedRevision] = []
    previous: LogEntry | None = None
    since: list[LogEntry] = []
    for entry in store.claims.log(record.claim_id):
        if entry.kind is not EntryKind.REVISION:
            since.append(entry)
            continue
        summary = summary_in(entry)
        names = [x.by for x in since if x.kind in (EntryKind.VERSION, EntryKind.ANSWER)]

        if summary.cause is Cause.TERMS_CHANGED:
            registered = store.terms.history(record.engagement_id or "")
            names += [x.by for x in registered if x.change < entry.change][-1:]
        is_recent = entry.number > record.revision - _REVISIONS_COMPARED
        changed: list[str] = list(changes(previous, entry)) if previous and is_recent else []
        by = list(dict.fromkeys(filter(None, names)))
        revisions.append(PublishedRevision(summary, entry.at, by, changed))
        previous, since = entry, []
    return revisions
