"""The lines of one revision: which to show, and what a reviewer may say about each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from adapters.exports import phrases
from policy.claims.claim import Claim, Line
from policy.claims.reading import PERSON
from policy.money import currency
from policy.results.result import Finding, LineResult, Result
from policy.results.verdicts import Verdict
from policy.terms.categories import OTHER
from policy.terms.engagement import Engagement
from tasks.review.claim import ClaimView
from worker.web.board.claim.details import Attached, attached, details
from worker.web.board.claim.words import Segment, segments

Show = Literal["all", "flagged"]

LINES_A_PAGE = 100
_MOST_SHOWN_UNFILTERED = 20


class Choice(NamedTuple):
    """A reading that answers a question in one click."""

    category: str
    units: int
    words: str
    origin: str


@dataclass(frozen=True)
class LineView:
    result: LineResult
    sent: Line | None
    """None if the claim has been sent again since, with other content."""
    claim: Claim | None
    claim_result: Result
    findings: Sequence[Finding]
    is_uncertain: bool
    """A rule that was skipped could have applied."""

    @property
    def number(self) -> int:
        return self.result.line

    @property
    def is_queried(self) -> bool:
        return self.result.verdict is not Verdict.ALLOWED

    @property
    def is_flagged(self) -> bool:
        return bool(self.is_queried or self.result.questions or self.findings or self.is_uncertain)

    @property
    def is_answered(self) -> bool:
        return self.result.read_by == PERSON

    @property
    def category_differs(self) -> bool:
        return self.result.true_category not in (None, self.result.coded_category)

    @property
    def units_differ(self) -> bool:
        return self.result.covered_units != self.result.units

    @cached_property
    def description(self) -> list[Segment]:
        line = self.result
        return segments(line.description, [line.evidence, *(q.evidence for q in line.questions)])

    @property
    def details(self) -> dict[str, str]:
        money = currency(self.claim_result.totals.currency)
        return details(self.sent, money) if self.sent else {}

    @cached_property
    def receipts(self) -> list[Attached]:
        read = (each for each in self.claim_result.receipts if each.line == self.number)
        return attached(read, self.sent, self.claim)

    def choices(self, terms: Engagement) -> list[Choice]:
        """Each reading once. An unknown code could be any category, so all are offered."""
        line = self.result
        readings = [
            *((each.true_category, each.covered_units, "suggested") for each in line.questions),
            (line.coded_category, line.units, "as sent"),
            (line.true_category, line.covered_units, "as read"),
        ]
        if line.true_category is None:
            readings += [(name, line.covered_units, "") for name in (*terms.categories, OTHER)]
        offered: dict[tuple[str, int], Choice] = {}
        for name, units, origin in readings:
            if name and terms.knows(name):
                unit = terms.categories[name].unit if origin and name != OTHER else None
                words = phrases.reading(name, units, unit)
                offered.setdefault((name, units), Choice(name, units, words, origin))
        return list(offered.values())


@dataclass(frozen=True, slots=True)
class LinePage:
    lines: Sequence[LineView]
    show: Show
    number: int
    last: int
    flagged: int


def line_views(view: ClaimView) -> list[LineView]:
    result, claim, uncertain = view.result, view.claim, view.uncertain_lines()
    if result is None:
        return []
    sent = {line.line: line for line in claim.lines} if claim else {}
    named: dict[int, list[Finding]] = {}
    for finding in result.findings:
        for number in finding.lines:
            named.setdefault(number, []).append(finding)

    return [
        LineView(x, sent.get(x.line), claim, result, named.get(x.line, ()), x.line in uncertain)
        for x in result.lines
    ]


def page_of(lines: Sequence[LineView], show: Show | None, page: int, line: int | None) -> LinePage:
    """A long claim opens on its flagged lines. `line` is always shown, and chooses the page."""
    flagged = sum(each.is_flagged for each in lines)
    if show is None:
        show = "flagged" if flagged and len(lines) > _MOST_SHOWN_UNFILTERED else "all"
    kept = [each for each in lines if show == "all" or each.is_flagged or each.number == line]
    pages = [kept[start : start + LINES_A_PAGE] for start in range(0, len(kept), LINES_A_PAGE)]
    pages = pages or [[]]
    holding = (n for n, held in enumerate(pages, 1) if any(each.number == line for each in held))
    number = next(holding, min(page, len(pages)))
    return LinePage(pages[number - 1], show, number, len(pages), flagged)
