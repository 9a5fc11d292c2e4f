"""Grades answers against the key, in code. Every figure keeps its denominator."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from evals.corpus.example import CLAIM_FIELDS, LINE_FIELDS, ClaimAnswer, GeneratedClaim, LineAnswer

Answers = Mapping[str, ClaimAnswer]
"""By claim id. A claim that could not be checked is absent, and wrong in every field."""

READINGS = (
    "misread_fixed",
    "misread_questioned",
    "misread_missed",
    "sound_broken",
    "sound_questioned",
)


@dataclass(slots=True)
class Rate:
    count: int = 0
    of: int = 0

    def add(self, counts: bool) -> None:
        self.count += counts
        self.of += 1


@dataclass(slots=True)
class Share:
    amount: Decimal = Decimal(0)
    of: Decimal = Decimal(0)

    def add(self, amount: Decimal, of: Decimal) -> None:
        self.amount += max(amount, Decimal(0))
        self.of += max(of, Decimal(0))


@dataclass(slots=True)
class MoneyScore:
    wrongly_held: Share = field(default_factory=Share)
    """Of the money that the key allows."""
    wrongly_let_through: Share = field(default_factory=Share)
    """Of the money that the key puts at issue."""


@dataclass(frozen=True, slots=True)
class ReaderScore:
    line_fields: dict[str, Rate]
    claim_fields: dict[str, Rate]
    readings: dict[str, Rate]
    money: dict[str, MoneyScore]
    """By currency, since sums never mix them."""
    lines_right: Rate = field(default_factory=Rate)
    claims_right: Rate = field(default_factory=Rate)
    claims_failed: Rate = field(default_factory=Rate)
    citations_located: Rate = field(default_factory=Rate)


def grade(examples: Iterable[GeneratedClaim], answers: Answers) -> ReaderScore:
    score = ReaderScore(
        line_fields={name: Rate() for name in LINE_FIELDS},
        claim_fields={name: Rate() for name in CLAIM_FIELDS},
        readings={name: Rate() for name in READINGS},
        money={},
    )
    money: defaultdict[str, MoneyScore] = defaultdict(MoneyScore)
    for example in examples:
        answer = answers.get(example.claim_id)
        score.claims_failed.add(answer is None)
        score.claims_right.add(claim_is_right(example, answer))
        for name, rate in score.claim_fields.items():
            rate.add(_agree(name, answer, example.key))
        for number in example.key.lines:
            _grade_line(score, example, number, answer)
            _count_money(money[example.currency], example, number, answer)
    score.money.update(money)
    return score


def claim_is_right(example: GeneratedClaim, answer: ClaimAnswer | None) -> bool:
    return all(_agree(name, answer, example.key) for name in CLAIM_FIELDS)


def line_is_right(example: GeneratedClaim, number: int, answer: ClaimAnswer | None) -> bool:
    return _line(answer, number) == example.key.lines[number]


def _line(answer: ClaimAnswer | None, number: int) -> LineAnswer | None:
    return answer.lines.get(number) if answer else None


def _agree(name: str, given: object, key: object) -> bool:
    return given is not None and bool(getattr(given, name) == getattr(key, name))


def _grade_line(
    score: ReaderScore, example: GeneratedClaim, number: int, answer: ClaimAnswer | None
) -> None:
    key, given, columns = example.key.lines[number], _line(answer, number), example.columns[number]
    score.lines_right.add(line_is_right(example, number, answer))
    for name, rate in score.line_fields.items():
        rate.add(_agree(name, given, key))
    if given and given.verdict != "ALLOWED":
        score.citations_located.add(_is_located(given.citation, example.text))

    right = given is not None and given.reading == key.reading
    asked = answer is not None and number in answer.questioned
    if key.reading == (columns.category, columns.units):
        outcomes = {"sound_broken": not right, "sound_questioned": right and asked}
    else:
        outcomes = {
            "misread_fixed": right,
            "misread_questioned": asked and not right,
            "misread_missed": not (right or asked),
        }
    for name, happened in outcomes.items():
        score.readings[name].add(happened)


def _is_located(citation: str | None, source: str) -> bool:
    if not citation:
        return False
    # A claim converted from another format carries its original rows as JSON strings.
    quoted = (json.dumps(citation, ensure_ascii=escape) for escape in (True, False))
    return citation in source or any(spelling in source for spelling in quoted)


def _count_money(
    money: MoneyScore, example: GeneratedClaim, number: int, answer: ClaimAnswer | None
) -> None:
    due = example.key.lines[number].amount_at_issue
    given = _line(answer, number)
    held = given.amount_at_issue if given else Decimal(0)
    money.wrongly_held.add(held - due, of=example.columns[number].amount - due)
    money.wrongly_let_through.add(due - held, of=due)
