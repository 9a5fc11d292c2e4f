"""What each revision of a claim changed."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from adapters.ledger.revisions import AnsweredLine, RevisionSummary
from policy.results.result import Cause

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

    @property
    def cause(self) -> str:
        return _CAUSES[self.summary.cause]

    @property
    def answers(self) -> list[AnsweredLine]:
        """The lines whose reading by a person is new in this revision."""
        before = set(map(_reading, self.previous.answered)) if self.previous else set()
        return [line for line in self.summary.answered if _reading(line) not in before]

    @property
    def moved_from(self) -> RevisionSummary | None:
        """The previous revision, if it had another amount at issue."""
        was, now = self.previous, self.summary
        return was if was and (was.at_issue, was.currency) != (now.at_issue, now.currency) else None


def history(published: Sequence[tuple[RevisionSummary, dt.datetime]]) -> list[Revision]:
    """Newest first."""
    summaries = [summary for summary, _ in published]
    return list(map(Revision, summaries, [None, *summaries], (at for _, at in published)))[::-1]


def _reading(line: AnsweredLine) -> object:
    return line.line, line.true_category, line.covered_units, line.answered_by
