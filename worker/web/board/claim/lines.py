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
from policy.results.verdicts import Clause, Verdict
from policy.review.supplied import completed
from policy.terms.categories import OTHER, TREE
from policy.terms.engagement import Engagement
from policy.text import normalise
from tasks.review.claim import ClaimView
from worker.web.board.claim.details import Attached, attached, details
from worker.web.board.claim.words import Segment, segments

Show = Literal["all", "flagged"]

LINES_A_PAGE = 100
_MOST_SHOWN_UNFILTERED = 20
_EVIDENCE = {Clause.RECEIPT_THRESHOLD: "receipt", Clause.ADVANCE_APPROVAL: "approval"}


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
        quotes = (*(x.evidence for x in line.questions), *(x.quote for x in line.details))
        return segments(line.description, [line.evidence, *quotes])

    @property
    def facts_asked(self) -> list[str]:
        return list(dict.fromkeys(fact for x in self.result.questions for fact in x.facts))

    @property
    def evidence_wanted(self) -> list[str]:
        """What would settle a breach, or let a skipped rule be tried."""
        line = self.result
        clauses = (line.clause, *line.also_breaches, *(line.unchecked if self.is_uncertain else ()))
        return [name for clause, name in _EVIDENCE.items() if clause in clauses]

    @property
    def details(self) -> dict[str, str]:
        money = currency(self.claim_result.totals.currency)
        return details(self.sent, money) if self.sent else {}

    @cached_property
    def receipts(self) -> list[Attached]:
        read = (each for each in self.claim_result.receipts if each.line == self.number)
        given = {x.name: x.value for x in self.result.supplied if x.name == "receipt"}
        return attached(read, self.sent and completed(self.sent, given), self.claim)

    def unmapped_code(self, terms: Engagement) -> str | None:
        """The line's code, if registered terms could be taught it."""
        if not (self.sent and self.claim) or self.claim.engagement:
            return None
        code = self.sent.category
        return code if normalise(code) and terms.finest_for(code) is None else None

    def choices(self, terms: Engagement) -> list[Choice]:
        """Each reading once. An unknown code could be any category, so all are offered."""
        line = self.result
        asked = [each for each in line.questions if not each.facts]
        if not asked:
            return []
        kinds = (x.answer for each in asked for x in each.outcomes)
        readings = [
            *((kind, line.covered_units, "suggested") for kind in kinds),
            *((x.true_category, x.covered_units, "suggested") for x in asked if not x.outcomes),
            (line.coded_category, line.units, "as sent"),
            (line.true_category, line.covered_units, "as read"),
        ]
        if line.true_category is None:
            readings += [(name, line.covered_units, "") for name in (*terms.categories, OTHER)]
        offered: dict[tuple[str, int], Choice] = {}
        for name, units, origin in readings:
            if name and terms.knows(name):
                named = terms.categories.get(name) or TREE.get(name)
                unit = named.unit if origin and named else None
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
