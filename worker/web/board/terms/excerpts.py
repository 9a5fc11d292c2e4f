"""Finding a quoted clause in its document, to show it there."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from policy.letters.document import ClientDocument, PageBox, Passage
from policy.terms.basis import Basis
from worker.web.board.rendering import link

_MOST_AROUND = 160


@dataclass(frozen=True, slots=True)
class Excerpt:
    passage: Passage
    sha256: str
    before: str
    after: str

    @property
    def boxes(self) -> list[PageBox]:
        return [box for box in self.passage.boxes if box.page == self.passage.boxes[0].page]


class Excerpts:
    def __init__(self, documents: Mapping[str, ClientDocument]) -> None:
        self._documents = documents

    def find(self, basis: Basis) -> Excerpt | None:
        document = self._documents.get(basis.document or "")
        if document is None or not basis.quote:
            return None
        holding = [each for each in document.passages if basis.quote in each.text]
        if not holding:
            return None
        passage = min(holding, key=lambda x: (x.page != basis.page, x.section != basis.section))
        at = document.passages.index(passage)
        before = " ".join(x.text for x in document.passages[max(at - 1, 0) : at])
        after = " ".join(x.text for x in document.passages[at + 1 : at + 2])
        return Excerpt(
            passage,
            document.sha256,
            f"…{before[-_MOST_AROUND:]}" if len(before) > _MOST_AROUND else before,
            f"{after[:_MOST_AROUND]}…" if len(after) > _MOST_AROUND else after,
        )


def fingerprint(quote: str | None) -> str | None:
    """Stands for a quote in an address, which a proxy may log."""
    return hashlib.sha256(quote.encode()).hexdigest()[:12] if quote else None


def document_url(documents: Mapping[str, str], basis: Basis) -> str | None:
    """None unless the document is among those kept."""
    if (sha256 := documents.get(basis.document or "")) is None:
        return None
    place = {"page": basis.page, "quote": fingerprint(basis.quote)}
    return link("/terms/document", name=basis.document, sha256=sha256, **place) + "#passage"
