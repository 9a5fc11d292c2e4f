"""What each revision of a claim changed."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from policy.reading import PERSON
from policy.result import Cause, LineResult, Result

_CAUSES = {
    Cause.SUBMITTED: "Submitted",
    Cause.REPLAYED: "Replayed",
    Cause.ANSWERED: "Answered",
    Cause.TERMS_CHANGED: "Terms changed",
}


@dataclass(frozen=True, slots=True)
class Revision:
    result: Result
    previous: Result | None
    published_at: dt.datetime

    @property
    def cause(self) -> str:
        return _CAUSES[self.result.cause]

    @property
    def answers(self) -> list[LineResult]:
        """The lines whose reading by a person is new in this revision."""
        before = {_reading(line) for line in self.previous.lines} if self.previous else set()
        by_people = (line for line in self.result.lines if line.read_by == PERSON)
        return [line for line in by_people if _reading(line) not in before]

    @property
    def moved_from(self) -> Result | None:
        """The previous result, if it had another amount at issue."""
        was, now = self.previous, self.result
        return was if was and _at_issue(was) != _at_issue(now) else None


def history(results: Sequence[Result], times: Sequence[dt.datetime]) -> list[Revision]:
    """Newest first. There is a time too many if a result was published between the two reads."""
    return list(map(Revision, results, [None, *results], times))[::-1]


def _reading(line: LineResult) -> object:
    return line.line, line.true_category, line.covered_units, line.answered_by


def _at_issue(result: Result) -> object:
    return result.amount_at_issue_total, result.currency
