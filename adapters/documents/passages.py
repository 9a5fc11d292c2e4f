"""From blocks to passages: each sentence with its section, its headings and its lead-in."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from adapters.documents.blocks import Block
from adapters.documents.numbering import Marker, SectionNumbers, marker_of
from adapters.documents.sentences import sentence_spans
from policy.letters.document import Passage

_Kind = Literal["sentence", "item", "row", "heading"]
_SMALL_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "at",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "or",
        "per",
        "the",
        "to",
        "with",
    ]
)
_INTRODUCES = re.compile(r"[:–—-]$|(?i:\b(?:following|as follows|below)\b)")
_UNRANKED = 100


class _Heading(NamedTuple):
    text: str
    rank: int
    depth: int
    """How many levels of numbering were open at it."""
    is_numbered: bool


class _LeadIn(NamedTuple):
    text: str
    depth: tuple[int, int]


def passages_from(blocks: Iterable[Block], document: str) -> Iterator[Passage]:
    outline = _Outline(document)
    for number, block in enumerate(blocks):
        if any(letter.isalnum() for letter in block.text):
            yield from outline.read(block, number)


def is_title(text: str) -> bool:
    """Whether it is a few words with capitals, as "Travel and Lodging" is."""
    words = re.findall(r"[^\W\d_][\w'’-]*", text)
    if not 0 < len(words) <= 10 or re.search(r"[$£€%;,]$|[$£€%]|: \S|\d{3}", text):
        return False
    return words[0][0].isupper() and all(x[0].isupper() or x in _SMALL_WORDS for x in words)


class _Outline:
    """Where in a document the reading has got to."""

    def __init__(self, document: str) -> None:
        self._document = document
        self._count = 0
        self._numbers = SectionNumbers()
        self._headings: list[_Heading] = []
        self._lead_ins: list[_LeadIn] = []
        self._list_from: int | None = None
        """The depth of numbering above the list that is being read."""

    def read(self, block: Block, paragraph: int) -> Iterator[Passage]:
        whole = (0, len(block.text))
        if block.kind == "margin":
            yield self._passage(block, paragraph, whole, "sentence")
        elif block.kind == "row":
            lead_in = self._lead_ins[-1].text if self._lead_ins else None
            yield self._passage(block, paragraph, whole, "row", lead_in)
        elif block.kind == "heading":
            yield self._heading(block, paragraph, marker_of(block.text, is_heading=True))
        elif self._is_unmarked_heading(block, marker := marker_of(block.text)):
            yield self._heading(block, paragraph, marker)
        else:
            yield from self._prose(block, paragraph, marker)

    def _is_unmarked_heading(self, block: Block, marker: Marker | None) -> bool:
        if block.kind == "item" or (marker and marker.style == "bullet"):
            return False
        if marker is None:
            return block.text.isupper() and is_title(block.text)
        rest = block.text[marker.length :]
        if marker.style in {"part", "named"}:
            return not rest or is_title(rest) or (len(rest) < 60 and rest[-1].isalnum())
        is_listed = bool(self._lead_ins) and self._lead_ins[-1].text.endswith(":")
        return not is_listed and is_title(rest)

    def _heading(self, block: Block, paragraph: int, marker: Marker | None) -> Passage:
        rank = block.level if block.kind == "heading" else _UNRANKED
        is_numbered = marker is not None and marker.style != "bullet"
        if marker and is_numbered:
            self._enter(
                marker, below=max((x.depth for x in self._headings if x.rank < rank), default=0)
            )
            while self._headings and not self._stands_over(self._headings[-1], rank, marker):
                self._headings.pop()
        else:
            self._headings = [x for x in self._headings if x.rank < rank]
            self._numbers.close(self._headings[-1].depth if self._headings else 0)
        passage = self._passage(block, paragraph, (0, len(block.text)), "heading")
        self._headings.append(_Heading(block.text, rank, self._numbers.depth, is_numbered))
        self._lead_ins = [_LeadIn(block.text, (-1, 0))] if block.text.endswith(":") else []
        self._list_from = None
        return passage

    @staticmethod
    def _stands_over(heading: _Heading, rank: int, marker: Marker) -> bool:
        return heading.is_numbered or heading.rank < rank

    def _enter(self, marker: Marker, below: int) -> None:
        self._numbers.enter(marker, below=below)
        depth = self._numbers.depth
        for index, heading in enumerate(self._headings):
            if heading.depth >= depth:
                del self._headings[index:]
                break

    def _prose(self, block: Block, paragraph: int, marker: Marker | None) -> Iterator[Passage]:
        start = self._number(block, marker)
        is_bullet = marker.style == "bullet" if marker else block.kind == "item"
        depth = (self._numbers.depth, 1 + block.level if is_bullet else 0)
        is_marked = bool(marker) or is_bullet
        self._lead_ins = [x for x in self._lead_ins if is_marked and x.depth < depth]
        lead_in = self._lead_ins[-1].text if self._lead_ins else None
        if lead_in and not is_bullet and not _INTRODUCES.search(lead_in) and lead_in.endswith("."):
            lead_in = None
        is_item = is_bullet or lead_in is not None
        spans = list(sentence_spans(block.text, start))
        if marker and not is_bullet and len(spans) > 1:
            title = block.text[slice(*spans[0])]
            if is_title(title) or len(title.split()) <= 2:
                yield self._passage(block, paragraph, spans.pop(0), "heading")
                self._headings.append(_Heading(title.rstrip("."), _UNRANKED, depth[0], True))
        for span in spans:
            yield self._passage(block, paragraph, span, "item" if is_item else "sentence", lead_in)
        if spans:
            last = block.text[slice(*spans[-1])]
            self._lead_ins.append(_LeadIn(last, depth if is_marked else (-1, 0)))

    def _number(self, block: Block, marker: Marker | None) -> int:
        """Follows the block's numbers, as in "7. (a) Meals", and gives where its words start."""
        if marker is None:
            if block.kind != "item" and self._list_from is not None:
                self._numbers.close(self._list_from)
                self._headings = [x for x in self._headings if x.depth <= self._list_from]
                self._list_from = None
            return 0
        if marker.style in {"bullet", "part"}:
            return marker.length if marker.style == "bullet" else 0
        is_introduced = bool(self._lead_ins) and self._lead_ins[-1].text.endswith(":")
        if is_introduced and marker.label in {"1", "a", "i", "A"} and self._list_from is None:
            self._list_from = self._numbers.depth
        self._enter(marker, below=self._numbers.depth if is_introduced else self._headed_depth)
        if self._list_from is not None and self._numbers.depth <= self._list_from:
            self._list_from = None
        start = marker.length
        while (inner := marker_of(block.text[start:])) and inner.style == "bracketed":
            self._enter(inner, below=self._numbers.depth)
            start += inner.length
        return start

    @property
    def _headed_depth(self) -> int:
        return self._headings[-1].depth if self._headings else 0

    def _passage(
        self,
        block: Block,
        paragraph: int,
        span: tuple[int, int],
        kind: _Kind,
        lead_in: str | None = None,
    ) -> Passage:
        self._count += 1
        return Passage(
            document=self._document,
            index=self._count - 1,
            text=block.text[slice(*span)],
            kind=kind,
            page=block.page_at(span[0]),
            section=self._numbers.current,
            paragraph=paragraph,
            headings=tuple(each.text for each in self._headings),
            lead_in=lead_in,
            cells=block.cells,
            boxes=block.boxes(*span),
        )
