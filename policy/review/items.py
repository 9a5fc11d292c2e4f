"""What in a result a person has to deal with."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from policy.results.result import Finding, LineResult, Result
from policy.results.verdicts import Verdict

_LINE_NUMBERS = re.compile(r"\blines? \d+(?:(?:, | and |, and )\d+)*", re.IGNORECASE)


class ItemKind(StrEnum):
    QUERY = "query"
    QUESTION = "question"
    UNCHECKED = "unchecked"
    FINDING = "finding"


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """A finding, or a line. A line is one item, of the first kind that applies to it."""

    id: str
    """Made from its content, verdict and amount, so renumbering the lines does not change it."""
    kind: ItemKind
    about: LineResult | Finding

    @property
    def line(self) -> int | None:
        return self.about.line if isinstance(self.about, LineResult) else None

    @property
    def check(self) -> str | None:
        return self.about.check if isinstance(self.about, Finding) else None

    @property
    def verdict(self) -> Verdict | None:
        return self.about.verdict if isinstance(self.about, LineResult) else None

    @property
    def at_issue(self) -> Decimal:
        """Only a verdict puts money at issue."""
        return self.about.amount_at_issue if isinstance(self.about, LineResult) else Decimal(0)

    @property
    def name(self) -> str:
        return f"line {self.line}" if self.check is None else f"the finding {self.check}"

    def is_named_by(self, line: int | None, check: str | None) -> bool:
        """A line alone names the line's own item. With a check, it narrows its findings."""
        if isinstance(self.about, Finding):
            return check == self.check and (line is None or line in self.about.lines)
        return check is None and line == self.line


def items_of(result: Result) -> list[ReviewItem]:
    """Lines in order, then findings. Empty unless the claim needs review."""
    if not result.needs_review:
        return []
    digests = _Digests()
    contents = {x.line: digests.of(result.currency, *_content(x)) for x in result.lines}
    items = [
        ReviewItem(digests.of(contents[line.line], kind, *grounds), kind, line)
        for line in result.lines
        for kind, grounds in _first_doubt(line)
    ]
    for finding in result.findings:
        lines = sorted(contents.get(number, "") for number in finding.lines)
        said = _LINE_NUMBERS.sub("", finding.message)
        item_id = digests.of(finding.check, lines, finding.amount, said)
        items.append(ReviewItem(item_id, ItemKind.FINDING, finding))
    return items


def _content(line: LineResult) -> tuple[object, ...]:
    return line.date, line.coded_category, line.units, line.amount, line.description


def _first_doubt(line: LineResult) -> Iterator[tuple[ItemKind, tuple[object, ...]]]:
    if line.verdict is not Verdict.ALLOWED:
        yield ItemKind.QUERY, (line.verdict, line.amount_at_issue)
    elif line.questions:
        yield ItemKind.QUESTION, tuple((x.verdict, x.amount_at_issue) for x in line.questions)
    elif line.unchecked and line.uncertain is not False:
        yield ItemKind.UNCHECKED, line.unchecked


class _Digests:
    """Equal things get different digests, by the order in which they come."""

    def __init__(self) -> None:
        self._met: Counter[str] = Counter()

    def of(self, *facts: object) -> str:
        text = _as_json(facts)
        self._met[text] += 1
        return hashlib.sha256(f"{text}{self._met[text]}".encode()).hexdigest()[:16]


def _as_text(value: object) -> str:
    return str(value.normalize() if isinstance(value, Decimal) else value)


_as_json = json.JSONEncoder(default=_as_text).encode
