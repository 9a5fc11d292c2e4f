"""What the documents say to a question."""

from collections.abc import Sequence
from typing import Any, Protocol

from policy.fields import Frozen
from policy.letters.document import Passage


class DocumentsReply(Frozen):
    passages: tuple[Passage, ...] = ()
    """Best first."""
    answer: str | None = None
    """Only a hosted model gives one."""
    abstained: bool = False

    def as_json(self) -> dict[str, Any]:
        passages = [each.basis.model_dump() for each in self.passages]
        return {"passages": passages, "answer": self.answer, "abstained": self.abstained}


class Answerer(Protocol):
    def answer(
        self, question: str, passages: Sequence[Passage], wider: Sequence[Passage]
    ) -> str | None:
        """From the passages or, on a second try, from the wider ones. None is abstaining."""
