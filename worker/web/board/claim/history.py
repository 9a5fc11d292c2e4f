"""What each revision of a claim changed."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from adapters.ledger.revisions import AnsweredLine, RevisionSummary
from policy.results.result import Cause, SuppliedValue
from tasks.review.history import PublishedRevision

_CAUSES = {
    Cause.SUBMITTED: "Submitted",
    Cause.REPLAYED: "Replayed",
    Cause.ANSWERED: "Answered",
    Cause.TERMS_CHANGED: "Terms changed",
}


@dataclass(frozen=True, slots=True)
class Revision:
    summary: RevisionSummary
    previous: RevisionSummary | None
    published_at: dt.datetime
    by: Sequence[str]
    changes: Sequence[str]

    @property
    def cause(self) -> str:
        return _CAUSES[self.summary.cause]

    @property
    def answers(self) -> list[AnsweredLine]:
        """The lines whose reading by a person is new in this revision."""
        before = set(map(_reading, self.previous.answered)) if self.previous else set()
        return [line for line in self.summary.answered if _reading(line) not in before]

    @property
    def supplied(self) -> list[tuple[int, SuppliedValue]]:
        """The values that are new in this revision, each with its line's number."""
        before = self.previous.supplied if self.previous else ()
        return [each for each in self.summary.supplied if each not in before]

    @property
    def taken_back(self) -> list[int]:
        """The lines that lost an answer or a supplied value through a person."""
        if self.previous is None or self.summary.cause is not Cause.ANSWERED:
            return []
        return sorted({line for line, _ in _said(self.previous) - _said(self.summary)})

    @property
    def moved_from(self) -> RevisionSummary | None:
        """The previous revision, if it had another amount at issue."""
        was, now = self.previous, self.summary
        return was if was and (was.at_issue, was.currency) != (now.at_issue, now.currency) else None


def history(published: Sequence[PublishedRevision]) -> list[Revision]:
    """Newest first."""
    pairs = zip(published, [None, *(each.summary for each in published)], strict=False)
    return [Revision(x.summary, before, x.at, x.by, x.changes) for x, before in pairs][::-1]


def _said(summary: RevisionSummary) -> set[tuple[int, str]]:
    answered = {(each.line, "answer") for each in summary.answered}
    return answered | {(line, value.name) for line, value in summary.supplied}


def _reading(line: AnsweredLine) -> object:
    return line.line, line.true_category, line.covered_units, line.answered_by
