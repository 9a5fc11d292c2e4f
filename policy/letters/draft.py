"""Draft terms, with the report that a person confirms them by."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from policy.fields import Frozen
from policy.letters.clauses import FoundClause
from policy.letters.document import Passage

DocumentKind = Literal["letter", "guidelines", "amendment", "policy", "other"]


class DocumentReport(Frozen):
    name: str
    sha256: str
    kind: DocumentKind | None
    """None if it is in doubt, or could not be read."""
    reference: str | None = None
    pages: int
    pages_read: int
    used: bool
    remarks: tuple[str, ...] = ()
    """Why it was left out, or what of it could not be read."""


class MissingDocument(Frozen):
    """One that the text relies on, and that was not supplied."""

    name: str
    passage: Passage


class TermsDraft(Frozen):
    terms: dict[str, Any]
    """As a terms file has them. They may lack what the documents do not say, such as an id.

    Empty if no clause was found.
    """
    documents: tuple[DocumentReport, ...]
    clauses: tuple[FoundClause, ...]
    stated_in: dict[str, Passage] = Field(default_factory=dict)
    """Where the id, the client, the matter, the period and the currency were read, by key."""
    missing: tuple[MissingDocument, ...] = ()
    unsaid: tuple[str, ...] = ()
    """What the documents leave open, such as a receipt rule."""
    warnings: tuple[str, ...] = ()

    def report(self) -> dict[str, list[dict[str, object]]]:
        """As programs are given it."""
        return {
            "documents": [x.model_dump(exclude={"sha256", "remarks"}) for x in self.documents],
            "clauses": [
                clause.passage.basis.model_dump()
                | {
                    "status": clause.status,
                    "values": [f"{value:f}" for value in clause.values],
                    "question": clause.question,
                }
                for clause in self.clauses
            ],
            "missing": [
                {"name": each.name, **each.passage.basis.model_dump(exclude={"section"})}
                for each in self.missing
            ],
        }

    def notes(self) -> Iterator[str]:
        """All that a person should know before confirming, but for the unsure clauses."""
        for document in self.documents:
            opening = f"{document.name}:" if document.used else f"{document.name} was left out."
            if document.remarks:
                yield " ".join((opening, *document.remarks))
        for each in self.missing:
            yield f"{each.name} was not supplied. It is named in {each.passage.basis.place}."
        yield from self.warnings
        yield from self.unsaid
