"""From blocks to passages: each sentence with its section, its headings and its lead-in."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from adapters.documents.blocks import Block
from adapters.documents.numbering import NAMED, Marker, SectionNumbers, marker_of
from adapters.documents.sentences import sentence_spans
from adapters.documents.titles import is_caption, is_title
from policy.letters.document import Passage

_Kind = Literal["sentence", "item", "row", "heading"]
_INTRODUCES = re.compile(r"[:–—-]$|(?i:\b(?:following|as follows|below)\b)")
_FIRST_LABELS = frozenset({"1", "a", "i", "A"})
_UNRANKED = 100
_LONGEST_ROW = 500


class _Heading(NamedTuple):
    text: str
    rank: int
    depth: int
    """How many levels of numbering were open at it."""
    is_numbered: bool


class _LeadIn(NamedTuple):
    text: str
    depth: tuple[int, int]
    """Of its numbering, then of its bullet."""
    indent: int


def passages_from(blocks: Sequence[Block], document: str) -> Iterator[Passage]:
    outline = _Outline(document)
    worded = [block for block in blocks if any(letter.isalnum() for letter in block.text)]
    for block, following in pairwise([*worded, Block("")]):
        yield from outline.read(block, following)


class _Outline:
    """Where in a document the reading has got to."""

    def __init__(self, document: str) -> None:
        self._document = document
        self._count = 0
        self._paragraph = -1
        self._next_marker: Marker | None = None
        self._numbers = SectionNumbers()
        self._headings: list[_Heading] = []
        self._lead_ins: list[_LeadIn] = []
        self._list_from: int | None = None
        """The depth of numbering above the list that is being read."""

    def read(self, block: Block, following: Block) -> Iterator[Passage]:
        self._paragraph += 1
        self._next_marker = marker_of(following.text)
        marker = self._marker(block)
        if block.kind == "margin":
            yield self._passage(block, "sentence")
        elif block.kind == "row":
            yield from self._row(block)
        elif block.kind == "heading" or self._is_unmarked_heading(block, marker, following):
            yield self._heading(block, marker)
        else:
            yield from self._prose(block, marker)

    def _marker(self, block: Block) -> Marker | None:
        if marker := marker_of(block.text):
            return marker
        bare = marker_of(block.text, may_be_bare=block.kind != "item")
        return (
            bare
            if bare and (block.kind == "heading" or self._numbers.expects(bare.label))
            else None
        )

    @property
    def _is_introduced(self) -> bool:
        return any(each.text.endswith(":") for each in self._lead_ins)

    def _is_unmarked_heading(self, block: Block, marker: Marker | None, following: Block) -> bool:
        if block.kind == "item" or (marker and marker.style == "bullet"):
            return False
        if marker is None:
            return block.text.isupper() and is_title(block.text)
        rest = block.text[marker.length :]
        if marker.style in NAMED:
            return not rest or is_title(rest) or is_caption(rest)
        if following.text.startswith(f"{marker.label}.1"):
            return is_caption(rest)
        is_over_prose = len(following.text) > 60 and not self._next_marker
        return not self._is_introduced and (is_title(rest) or (is_caption(rest) and is_over_prose))

    def _heading(self, block: Block, marker: Marker | None) -> Passage:
        rank = block.level if block.kind == "heading" else _UNRANKED
        is_numbered = marker is not None and marker.style != "bullet"
        if marker and is_numbered:
            self._enter(
                marker, below=max((x.depth for x in self._headings if x.rank < rank), default=0)
            )
            self._headings = [x for x in self._headings if x.is_numbered or x.rank < rank]
        else:
            self._headings = [x for x in self._headings if x.rank < rank]
            self._numbers.close(self._headed_depth)
        passage = self._passage(block, "heading")
        self._headings.append(_Heading(block.text, rank, self._numbers.depth, is_numbered))
        self._lead_ins = (
            [_LeadIn(block.text, (-1, 0), _UNRANKED)] if block.text.endswith(":") else []
        )
        self._list_from = None
        return passage

    def _enter(self, marker: Marker, below: int) -> None:
        self._numbers.enter(marker, below=below, following=self._next_marker)
        self._headings = [x for x in self._headings if x.depth < self._numbers.depth]

    def _row(self, block: Block) -> Iterator[Passage]:
        if len(block.text) <= _LONGEST_ROW:
            lead_in = self._lead_ins[-1].text if self._lead_ins else None
            yield self._passage(block, "row", lead_in=lead_in)
            return
        # Such a row is a clause with its title beside it.
        title = block.cells[0].text[:_LONGEST_ROW]
        for span in sentence_spans(block.text):
            passage = self._passage(block, "sentence", span)
            yield passage.model_copy(update={"headings": (*passage.headings, title)})

    def _prose(self, block: Block, marker: Marker | None) -> Iterator[Passage]:
        is_bullet = marker.style == "bullet" if marker else self._is_unmarked_item(block)
        start = self._number(block, marker, is_bullet)
        depth = (self._numbers.depth, 1 + block.level if is_bullet else 0)
        is_marked = bool(marker) or is_bullet
        self._lead_ins = [x for x in self._lead_ins if is_marked and x.depth < depth]
        lead_in = self._lead_ins[-1].text if self._lead_ins else None
        if lead_in and not (
            is_bullet or _INTRODUCES.search(lead_in) or block.text[start:][:1].islower()
        ):
            lead_in = None
        kind: _Kind = "item" if is_bullet or lead_in else "sentence"
        spans, captions = list(sentence_spans(block.text, start)), []
        if len(spans) > 1 and is_caption(caption := block.text[slice(*spans[0])]):
            if marker and kind == "sentence":
                yield self._passage(block, "heading", spans.pop(0))
                self._headings.append(_Heading(caption.rstrip("."), _UNRANKED, depth[0], True))
            else:
                # It may be the item itself, as in "Alcohol. This includes wine."
                spans[:2], captions = [(start, spans[1][1])], [caption.rstrip(".")]
        for span in spans:
            yield self._passage(block, kind, span, lead_in, captions)
        if spans:
            sentences = [block.text[slice(*span)] for span in reversed(spans)]
            last = next(filter(_INTRODUCES.search, sentences), sentences[0])
            self._lead_ins.append(_LeadIn(last, depth if is_marked else (-1, 0), block.level))

    def _is_unmarked_item(self, block: Block) -> bool:
        """A browser draws a PDF's bullets as shapes, which leaves only the indent."""
        is_indented = any(x.text.endswith(":") and x.indent < block.level for x in self._lead_ins)
        return block.kind == "item" or is_indented

    def _number(self, block: Block, marker: Marker | None, is_bullet: bool) -> int:
        """Follows the block's numbers, as in "7. (a) Meals", and gives where its words start."""
        if is_bullet:
            return marker.length if marker else 0
        if marker is None:
            self._end_list()
            return 0
        if marker.style == "part":
            return 0
        is_introduced = bool(self._lead_ins) and self._lead_ins[-1].text.endswith(":")
        if is_introduced and marker.label in _FIRST_LABELS and self._list_from is None:
            self._list_from = self._numbers.depth
        self._enter(marker, below=self._numbers.depth if is_introduced else self._headed_depth)
        if self._list_from is not None and self._numbers.depth <= self._list_from:
            self._list_from = None
        start = marker.length
        while (inner := marker_of(block.text[start:])) and inner.style == "bracketed":
            self._enter(inner, below=self._numbers.depth)
            start += inner.length
        return start

    def _end_list(self) -> None:
        if self._list_from is not None:
            self._numbers.close(self._list_from)
            self._headings = [x for x in self._headings if x.depth <= self._list_from]
            self._list_from = None

    @property
    def _headed_depth(self) -> int:
        return self._headings[-1].depth if self._headings else 0

    def _passage(
        self,
        block: Block,
        kind: _Kind,
        span: tuple[int, int] | None = None,
        lead_in: str | None = None,
        captions: Sequence[str] = (),
    ) -> Passage:
        start, end = span or (0, len(block.text))
        self._count += 1
        return Passage(
            document=self._document,
            index=self._count - 1,
            text=block.text[start:end],
            kind=kind,
            page=block.page_at(start),
            section=self._numbers.current,
            paragraph=self._paragraph,
            headings=(*(each.text for each in self._headings), *captions),
            lead_in=lead_in,
            cells=block.cells if kind == "row" else (),
            boxes=block.boxes(start, end),
        )
