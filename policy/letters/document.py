"""A client's document, as passages that can be quoted."""

import re
from collections.abc import Iterator
from typing import Literal

from policy.fields import Frozen
from policy.terms.basis import Basis

_MOST_QUOTED = 2000
_NUMBER = r"(?:[0-9]+|[A-Z](?![A-Za-z])|[IVX]+\b)(?:\.[0-9]+)*(?:\s?\([0-9a-z]{1,4}\))*"
_REFERENCE = re.compile(
    rf"(?i:\b(?:(?:sub-?)?(?:section|clause|paragraph)|para\.?|article|item)s?|§+)\s*({_NUMBER})"
)


class PageBox(Frozen):
    """A part of a page, in fractions of its width and height from the top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class TableCell(Frozen):
    column: str
    """Its heading, or nothing."""
    text: str


class Passage(Frozen):
    """One sentence, list item, table row or heading, in the document's own words."""

    document: str
    index: int
    """Its position in the document."""
    text: str
    kind: Literal["sentence", "item", "row", "heading"] = "sentence"
    page: int = 1
    section: str | None = None
    """The whole number, such as "7(b)", even where only "(b)" is printed."""
    paragraph: int = 0
    """The same for the sentences of one paragraph or item."""
    headings: tuple[str, ...] = ()
    """Those that it stands under, outermost first."""
    lead_in: str | None = None
    """For an item or a row, the sentence that introduces its list or table."""
    cells: tuple[TableCell, ...] = ()
    """A row's, without the empty ones. Two spaces part them in `text`."""
    boxes: tuple[PageBox, ...] = ()
    """Where it is printed, in a PDF or a scan."""

    @property
    def basis(self) -> Basis:
        quote = self.text[:_MOST_QUOTED]
        return Basis(document=self.document, section=self.section, page=self.page, quote=quote)


class ClientDocument(Frozen):
    name: str
    sha256: str
    passages: tuple[Passage, ...]
    pages: int = 1
    pages_read: int = 1
    remarks: tuple[str, ...] = ()
    """What could not be read, and where."""

    def section(self, number: str) -> list[Passage]:
        """The passages of a section and of its parts: "7" holds "7(b)" and "7.1", but not "70"."""
        wanted = re.compile(rf"{re.escape(_spelling(number))}(?![0-9a-z])")
        return [x for x in self.passages if x.section and wanted.match(_spelling(x.section))]


def sections_named(text: str) -> Iterator[str]:
    """The "7(b)" of "the limit in paragraph 7(b)"."""
    return (match[1] for match in _REFERENCE.finditer(text))


def _spelling(number: str) -> str:
    return "".join(number.casefold().split()).rstrip(".")
