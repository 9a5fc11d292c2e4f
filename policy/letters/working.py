"""A draft of terms as a person works on it. It may be incomplete until it is confirmed."""

import datetime as dt
from typing import Any, Literal, Self

from pydantic import Field

from policy.fields import Frozen
from policy.letters.clauses import FoundClause
from policy.letters.draft import DocumentKind, TermsDraft

Settlement = Literal["suggestion", "written", "reminder", "no-term", "earlier"]
"""What became of an unsure clause. `earlier` is one that a registered version had settled."""


class WorkingDraft(Frozen):
    id: str
    started: dt.datetime
    started_by: str = ""
    revision: int = 0
    """Counts changes, so that a stale page cannot change the wrong row."""
    from_version: int = 0
    """The registered version that it began as, or 0."""
    terms: dict[str, Any]
    """As JSON terms have them."""
    documents: dict[str, str] = Field(default_factory=dict)
    """The digests of those that were read, by name."""
    unread: dict[str, str] = Field(default_factory=dict)
    """The same for those that wait for a worker."""
    kinds: dict[str, DocumentKind] = Field(default_factory=dict)
    """What a person says that documents are, which would otherwise be left out."""
    attempts: int = 0
    progress: str = ""
    failure: str = ""
    """Why the last documents could not be read."""
    report: TermsDraft | None = None
    settled: dict[str, Settlement] = Field(default_factory=dict)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @property
    def title(self) -> str:
        named = " · ".join(filter(None, map(self.terms.get, ("engagement_id", "client"))))
        return named or next(iter(self.documents | self.unread), "A new client")

    @property
    def used_documents(self) -> dict[str, str]:
        """A stray may be another client's, so only these are kept with the terms."""
        left_out = {x.name for x in self.report.documents if not x.used} if self.report else set()
        return {name: sha256 for name, sha256 in self.documents.items() if name not in left_out}

    @property
    def clauses(self) -> dict[str, FoundClause]:
        return {clause_key(each): each for each in (self.report.clauses if self.report else ())}

    @property
    def unsettled(self) -> dict[str, FoundClause]:
        clauses = self.clauses.items()
        return {key: x for key, x in clauses if x.status == "unsure" and key not in self.settled}


def clause_key(clause: FoundClause) -> str:
    return f"{clause.passage.index}:{clause.passage.document}"
