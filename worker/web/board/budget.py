"""Today's budget for hosted calls, as the pages show it."""

from dataclasses import dataclass
from typing import Self

from adapters.ledger.budget import GateStatus
from worker.settings import ReaderName
from worker.web.context import Context


@dataclass(frozen=True, slots=True)
class BudgetPanel:
    gate: GateStatus
    reader: ReaderName

    @classmethod
    def today(cls, context: Context) -> Self:
        return cls(context.store.gate.status(), context.settings.reader)

    @property
    def applies(self) -> bool:
        """Workers have settings of their own, so what they did counts for more than ours."""
        hosted = self.reader in (ReaderName.OPENAI, ReaderName.ANTHROPIC)
        return hosted or bool(self.gate.calls_today or self.gate.closed_for)
