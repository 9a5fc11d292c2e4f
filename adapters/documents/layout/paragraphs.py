"""From the columns of every page to paragraphs, headings and rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from adapters.documents.blocks import Block
from adapters.documents.layout.joining import LineJoiner
from adapters.documents.layout.lines import PageLine
from adapters.documents.layout.tables import PrintedTable, TableReader, table_at
from adapters.documents.numbering import NAMED, Marker, is_marker, marker_of
from adapters.documents.sentences import is_unfinished
from adapters.documents.titles import is_title

_ENDED = re.compile(r"""[.:;!?]["'”’)]*$|; (?:and|or)$""")
_USUAL_LEADING = 1.3


@dataclass(slots=True)
class _Paragraph:
    lines: list[PageLine]
    indent: float
    room: float
    """What its last line leaves free on the right."""


def blocks_of(columns: Sequence[Sequence[PageLine]]) -> Iterator[Block]:
    flow = _Flow(columns)
    for column in columns:
        flow.add(column)
    return flow.blocks()


def _leading(columns: Sequence[Sequence[PageLine]]) -> float:
    """How far apart the lines of a paragraph are, in heights of the type."""
    pitches = sorted(
        (line.middle - before.middle) / line.height
        for column in columns
        for before, line in pairwise(column)
        if line.text[:1].islower() and len(before.runs) == 1
    )
    return pitches[len(pitches) // 2] if pitches else _USUAL_LEADING


def _right_margin(column: Sequence[PageLine]) -> float:
    """Where its sentences wrap. A table or a letterhead may reach further."""
    wrapped = (before for before, line in pairwise(column) if line.text[:1].islower())
    return max(line.right for line in [x for x in wrapped if len(x.text) > 35] or column)


class _Flow:
    def __init__(self, columns: Sequence[Sequence[PageLine]]) -> None:
        lines = [line for column in columns for line in column]
        heights = Counter(round(word.height, 1) for line in lines for word in line.words)
        self._body_height = max(heights, key=heights.__getitem__, default=1) or 1
        self._leading = _leading(columns)
        self._joiner = LineJoiner(lines)
        self._parts: list[_Paragraph | tuple[PrintedTable, bool]] = []

    def add(self, column: Sequence[PageLine]) -> None:
        left, right = min(x.left for x in column), _right_margin(column)
        index = 0
        while index < len(column):
            line, last = column[index], self._last(column[index], is_top=index == 0)
            if table := table_at(column[index:], self._leading):
                is_continued = index == 0 and isinstance(last, tuple) and last[0].goes_on_in(table)
                if is_continued or sum(len(x.runs) > 1 for x in table.lines) > 1:
                    self._parts.append((table, is_continued))
                    index += len(table.lines)
                    continue
            if isinstance(last, _Paragraph) and self._runs_on(last, line, is_top=index == 0):
                last.lines.append(line)
                last.room = right - line.right
            else:
                self._parts.append(_Paragraph([line], line.left - left, right - line.right))
            index += 1

    def _last(
        self, line: PageLine, *, is_top: bool
    ) -> _Paragraph | tuple[PrintedTable, bool] | None:
        """At the top of a page, what came before the last page's footnotes."""
        for part in reversed(self._parts):
            is_smaller = isinstance(part, _Paragraph) and _size(part.lines[-1], line.height) < 0.9
            if not (is_top and is_smaller):
                return part
        return None

    def _runs_on(self, paragraph: _Paragraph, line: PageLine, *, is_top: bool) -> bool:
        before = paragraph.lines[-1]
        if is_marker(before.text) and len(paragraph.lines) == 1:
            return True
        is_ended = bool(_ENDED.search(before.text))
        marker = marker_of(line.text, may_be_bare=is_ended)
        pitch = 0 if is_top else (line.middle - before.middle) / line.height
        if (
            marker
            and line.text[0] in "–—"
            and not is_ended
            and not marker_of(paragraph.lines[0].text)
        ):
            marker = None
        is_midway = line.text[:1].islower() or is_unfinished(before.text)
        if is_midway and not marker and not is_ended and pitch < 1.3 * self._leading:
            return True
        return self._wraps(paragraph, line, pitch) and _may_continue(before, line, marker, is_top)

    def _wraps(self, paragraph: _Paragraph, line: PageLine, pitch: float) -> bool:
        """Whether it follows closely, in the same type, on a line that had no room for it."""
        before = paragraph.lines[-1]
        is_alike = 0.9 < _size(before, line.height) < 1.1 and (
            before.is_bold == line.is_bold
            or line.text[:1].islower()
            or (len(paragraph.lines) > 1 and not _ENDED.search(before.text))
        )
        first_word = (line.words[0].right - line.left) * _first_word_share(line)
        is_full = paragraph.room < first_word + 2 * line.height and len(before.text) > 25
        return is_alike and is_full and pitch <= (1.35 if line.by_ocr else 1.2) * self._leading

    def blocks(self) -> Iterator[Block]:
        tables = TableReader(self._joiner, self._leading)
        for part in self._parts:
            if isinstance(part, _Paragraph):
                yield self._block(part)
            else:
                yield from tables.blocks(part[0], is_continued=part[1])

    def _block(self, paragraph: _Paragraph) -> Block:
        first = paragraph.lines[0]
        text, places = self._joiner.joined(paragraph.lines)
        size, marker = _size(first, self._body_height), marker_of(text)
        stands_out = size > 1.12 or all(line.is_bold for line in paragraph.lines)
        is_brief = len(text) < 120 and not re.search(r"[$£€%]|[.;,]$", text)
        if (
            stands_out
            and (is_brief or is_title(text))
            and not (marker and marker.style == "bullet")
        ):
            return Block(text, "heading", -round(10 * size), first.page, places=places)
        indent = round(paragraph.indent / self._body_height)
        return Block(text, "paragraph", indent, first.page, places=places)


def _may_continue(before: PageLine, line: PageLine, marker: Marker | None, is_top: bool) -> bool:
    is_ended = bool(_ENDED.search(before.text))
    if marker is None:
        return not (is_top and is_ended)
    # "…as set out in paragraph" may wrap just before "7.2" or "(b)".
    is_outdented = not is_top and line.left < before.left - line.height / 2
    is_named = marker.style in NAMED and is_title(line.text)
    return not (is_ended or is_outdented or is_named or marker.style == "bullet")


def _size(line: PageLine, beside: float) -> float:
    """OCR measures the ink, which says little of the type."""
    return 1 if line.by_ocr else line.height / beside


def _first_word_share(line: PageLine) -> float:
    """OCR gives whole phrases."""
    text = line.words[0].text
    return len(text.partition(" ")[0]) / len(text)
