"""What was planted. It is written down as each case is made, and no check has a part in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from evals.month.claims import MonthClaim, MonthLine

Place = tuple[str, int]
"""A claim's id and a line's number."""


@dataclass(frozen=True, slots=True)
class PlantedCase:
    """A planted case must give exactly one finding, and a near miss none."""

    check: str
    kind: str
    is_planted: bool
    claim: MonthClaim
    lines: Sequence[MonthLine]
    amount: Decimal | None = None
    """None where the design does not say what the finding's amount is."""
    partners: Sequence[MonthLine] = ()
    """The lines of other claims that are part of the case."""

    @property
    def numbers(self) -> list[int]:
        return sorted(line.number for line in self.lines)

    @property
    def related(self) -> set[Place]:
        return {(line.claim.claim_id, line.number) for line in self.partners}


@dataclass(frozen=True, slots=True)
class Key:
    """The cases of one check."""

    check: str
    cases: list[PlantedCase] = field(default_factory=list)

    def plant(
        self,
        kind: str,
        *lines: MonthLine,
        amount: Decimal | None = None,
        on: MonthClaim | None = None,
    ) -> None:
        """The finding belongs to the claim of the last line. Give `on` if it has no lines."""
        self._add(kind, lines, on, amount, is_planted=True)

    def near_miss(self, kind: str, *lines: MonthLine, on: MonthClaim | None = None) -> None:
        self._add(kind, lines, on, None, is_planted=False)

    def either(self, kind: str, *lines: MonthLine, amount: Decimal | None) -> None:
        """Planted if an amount is at stake, and otherwise a near miss."""
        self._add(kind, lines, None, amount or None, is_planted=bool(amount))

    def count(self, *, planted: bool) -> int:
        return sum(case.is_planted == planted for case in self.cases)

    def _add(
        self,
        kind: str,
        lines: Sequence[MonthLine],
        on: MonthClaim | None,
        amount: Decimal | None,
        *,
        is_planted: bool,
    ) -> None:
        claim = on or lines[-1].claim
        own = [line for line in lines if line.claim is claim]
        partners = [line for line in lines if line.claim is not claim]
        self.cases.append(PlantedCase(self.check, kind, is_planted, claim, own, amount, partners))
