"""What billing has been given of a claim, and what it must be given to be up to date."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from policy.money import Amount


class CorrectionCause(StrEnum):
    CHANGED = "changed"
    DROPPED = "dropped"
    WITHDRAWN = "withdrawn"
    REOPENED = "reopened"
    MOVED = "moved"


class ClosedLine(BaseModel):
    """A line of a closed claim, in the currency of its terms."""

    model_config = ConfigDict(frozen=True)

    claim_id: str
    line: int
    revision: int
    client: str | None
    claimant: str | None
    matter: str | None
    date: dt.date
    category: str
    description: str
    currency: str
    amount: Amount
    amount_upheld: Amount
    verdict: str
    mark: str = ""
    by: str = ""
    reason: str = ""
    also_upheld: str = ""
    """Findings, questions and unchecked rules. None puts a sum at issue, so none is taken off."""

    @property
    def amount_clear(self) -> Decimal:
        return self.amount - self.amount_upheld

    @property
    def substance(self) -> tuple[object, ...]:
        """What billing must be told again if it changes."""
        incidental = {"revision", "verdict", "mark", "by", "reason"}
        return tuple(value for name, value in self if name not in incidental)

    def negated(self) -> "ClosedLine":
        return self.model_copy(
            update={"amount": 0 - self.amount, "amount_upheld": 0 - self.amount_upheld}
        )


class Reversal(BaseModel):
    """It points to the line, and does not copy it, so that erasing the line leaves no name."""

    handover_id: str
    line: int
    cause: CorrectionCause


class HandoverPart(BaseModel):
    """One claim's share of a hand-over. It stands in that claim's log, and goes when it goes."""

    handover_id: str
    engagement_id: str
    claims: int
    """How many the whole hand-over held."""
    reversals: list[Reversal]
    lines: list[ClosedLine]


class RecordedPart(NamedTuple):
    claim_id: str
    at: dt.datetime
    by: str
    part: HandoverPart


class HandoverRow(BaseModel):
    line: ClosedLine
    correction: CorrectionCause | None = None
    """None for a line that billing does not hold."""
    corrects: str | None = None
    """The hand-over that held the line."""


@dataclass(frozen=True, slots=True)
class HandoverTotal:
    amount: Amount
    amount_upheld: Amount
    amount_clear: Amount


class HandedLines:
    """One claim's hand-overs for one engagement, played in order."""

    def __init__(self) -> None:
        self.standing: dict[int, tuple[str, ClosedLine]] = {}
        """What billing holds, by line number, after the hand-over that gave it."""

    def difference(
        self, closed: Sequence[ClosedLine], absence: CorrectionCause
    ) -> tuple[list[Reversal], list[ClosedLine]]:
        """What would leave billing with just these lines. `absence` is why any other has gone."""
        now = {each.line: each for each in closed}
        same = {
            number
            for number, (_, held) in self.standing.items()
            if number in now and now[number].substance == held.substance
        }
        reversals = [
            Reversal(
                handover_id=handover_id,
                line=number,
                cause=CorrectionCause.CHANGED if number in now else absence,
            )
            for number, (handover_id, _) in self.standing.items()
            if number not in same
        ]
        return reversals, [each for each in closed if each.line not in same]

    def apply(self, part: HandoverPart) -> list[HandoverRow]:
        """A changed line gives two rows: the old one taken back, then the new one."""
        rows, causes = [], {}
        for each in part.reversals:
            if held := self.standing.pop(each.line, None):  # Unless it has been erased.
                causes[each.line] = {"correction": each.cause, "corrects": each.handover_id}
                rows.append(HandoverRow(line=held[1].negated(), **causes[each.line]))
        for line in part.lines:
            self.standing[line.line] = part.handover_id, line
            rows.append(HandoverRow(line=line, **causes.get(line.line, {})))
        return sorted(rows, key=lambda row: row.line.line)


@dataclass(frozen=True, slots=True)
class Handover:
    handover_id: str
    engagement_id: str
    at: dt.datetime
    by: str
    rows: list[HandoverRow]
    claims_gone: int = 0
    """Those that it held, and that have since been erased or have passed their retention."""

    @property
    def totals(self) -> dict[str, HandoverTotal]:
        return totals_by_currency(row.line for row in self.rows)

    @property
    def corrections(self) -> int:
        return sum(row.correction is not None for row in self.rows)

    @property
    def with_more_upheld(self) -> list[ClosedLine]:
        """Lines whose clear amount does not show all that a reviewer upheld."""
        latest = {(row.line.claim_id, row.line.line): row for row in self.rows}
        given = (x.line for x in latest.values() if x.correction in (None, CorrectionCause.CHANGED))
        return [line for line in given if line.also_upheld]


def replay_handovers(
    parts: Iterable[RecordedPart],
) -> tuple[list[Handover], defaultdict[str, HandedLines]]:
    """Of one engagement's parts, oldest first: its hand-overs, and where they leave each claim."""
    handed: defaultdict[str, HandedLines] = defaultdict(HandedLines)
    grouped: defaultdict[str, list[RecordedPart]] = defaultdict(list)
    for each in parts:
        grouped[each.part.handover_id].append(each)
    handovers = []
    for handover_id, kept in grouped.items():
        _, at, by, first = kept[0]
        rows = [row for each in kept for row in handed[each.claim_id].apply(each.part)]
        gone = first.claims - len(kept)
        handovers.append(Handover(handover_id, first.engagement_id, at, by, rows, gone))
    return handovers, handed


def totals_by_currency(lines: Iterable[ClosedLine]) -> dict[str, HandoverTotal]:
    amounts: defaultdict[str, Decimal] = defaultdict(Decimal)
    upheld: defaultdict[str, Decimal] = defaultdict(Decimal)
    for line in lines:
        amounts[line.currency] += line.amount
        upheld[line.currency] += line.amount_upheld
    return {
        code: HandoverTotal(amounts[code], upheld[code], amounts[code] - upheld[code])
        for code in sorted(amounts)
    }
