"""A message that asks one claimant about their open lines, in plain text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adapters.exports import phrases, sums
from adapters.exports.text import visible
from policy.money import currency
from policy.results.result import LineResult, Result
from policy.results.verdicts import Clause
from policy.results.wording import REASONS
from policy.text import counted

_WOULD_SETTLE = {
    Clause.ENGAGEMENT_SCOPE: "correct the date or the matter, or name the right engagement",
    Clause.CATEGORY_SCHEDULE: "tell us if it was something else, or send the client's agreement",
    Clause.NO_MARKUP: "claim it at cost, without the markup",
    Clause.PER_UNIT_CAP: (
        "tell us if it covers more than we counted, or send the client's agreement to the excess"
    ),
    Clause.RECEIPT_THRESHOLD: "send the receipt",
    Clause.ADVANCE_APPROVAL: "send the reference of the client's approval",
}


class LineToAskAbout(NamedTuple):
    result: Result
    line: LineResult
    is_queried: bool
    """False if only its questions are open."""


def message_to(claimant: str | None, lines: Sequence[LineToAskAbout]) -> str:
    how_many = counted(len(lines), "line")
    paragraphs = [
        [f"Subject: Your expenses: {how_many} to settle"],
        [f"Hello {claimant}," if claimant else "Hello,"],
        [f"We need your help with {how_many} of your expenses before we can pass them on."],
        *map(_about, lines),
        ["Thank you."],
    ]
    # Users' text stays on its line, so that it cannot pass for a line of ours.
    flat = ("\n".join(visible(" ".join(x.split())) for x in each) for each in paragraphs)
    return "\n\n".join(flat) + "\n"


def _about(each: LineToAskAbout) -> Iterator[str]:
    result, line, money = each.result, each.line, currency(each.result.currency)
    client = f" ({result.client})" if result.client else ""
    yield f"Claim {result.claim_id}{client}, line {line.line}"
    yield f"{phrases.date(line.date)}, {money.show(line.amount)}: “{line.description}”"
    if each.is_queried:
        at_issue = money.show(line.amount_at_issue)
        yield f"{at_issue} is at issue: {REASONS[line.verdict]}. {phrases.limit(line)}"
        if line.amount_at_issue != line.amount:
            yield sums.arithmetic(line, money)
        bases = (line.basis, *(ground.basis for ground in line.grounds))
        for words in dict.fromkeys(str(basis) for basis in bases if basis):
            yield f"The client's terms: {words}"
        steps = (_WOULD_SETTLE[x] for x in (line.clause, *line.also_breaches) if x in _WOULD_SETTLE)
        yield f"To settle it, please {'; and '.join(steps)}."
    for question in line.questions:
        yield f"Please tell us: {question.text}"
