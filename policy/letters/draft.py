"""Draft terms, with the report that a person confirms them by."""

from typing import Any, Literal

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
    """As a terms file has them. They may lack what the documents do not say, such as an id."""
    documents: tuple[DocumentReport, ...]
    clauses: tuple[FoundClause, ...]
    missing: tuple[MissingDocument, ...] = ()
    unsaid: tuple[str, ...] = ()
    """What the documents leave open, such as a receipt rule."""
    warnings: tuple[str, ...] = ()
