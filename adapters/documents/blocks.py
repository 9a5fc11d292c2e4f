"""What every format is reduced to: paragraphs, headings, list items and table rows, in order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from adapters.documents.decoding.rows import CELL_GAP, Box
from adapters.documents.numbering import is_marker
from policy.letters.document import PageBox, TableCell

_SPELT_OUT = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    # Control codes would act on the terminal that shows a quote.
    | dict.fromkeys(map(chr, [*range(0x20), *range(0x7F, 0xA0)]), " ")
)
_WORTH_KEEPING = re.compile(r"[$£€¥]\s?\d[\d.,]*|\b(?=[\w/.-]*\d)\w[\w/.-]{2,}\w")
FIGURE = re.compile(r"[$£€¥]\s?\d|^\W*(?:[A-Z]{3} ?)?\d[\d.,]*\W*$")


class Imprint(NamedTuple):
    """Where the characters of a block from `start` to `end` are printed."""

    start: int
    end: int
    page: int
    line: int = 0
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    """With its number or bullet, if it has one."""
    kind: Literal["paragraph", "item", "row", "heading", "margin"] = "paragraph"
    level: int = 0
    """A heading's rank or an item's depth. Only their order matters: the least is outermost."""
    page: int = 1
    cells: tuple[TableCell, ...] = ()
    places: tuple[Imprint, ...] = ()

    def page_at(self, offset: int) -> int:
        return next((each.page for each in self.places if each.end > offset), self.page)

    def boxes(self, start: int, end: int) -> tuple[PageBox, ...]:
        """One for each printed line of this part of the text."""
        lines: dict[tuple[int, int], list[Box]] = {}
        for place in self.places:
            if place.box and place.start < end and place.end > start:
                lines.setdefault((place.page, place.line), []).append(place.box)
        return tuple(_around(boxes, page) for (page, _), boxes in lines.items())


def _around(boxes: Sequence[Box], page: int) -> PageBox:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    edges = min(lefts), min(tops), max(rights), max(bottoms)
    left, top, right, bottom = (round(min(max(edge, 0), 1), 4) for edge in edges)
    return PageBox(page=page, left=left, top=top, right=right, bottom=bottom)


@dataclass(frozen=True, slots=True)
class Contents:
    blocks: Sequence[Block]
    pages: int | None = None
    """None where the format does not say."""
    unread_pages: frozenset[int] = frozenset()
    remarks: tuple[str, ...] = ()


def tidy(text: str) -> str:
    return " ".join(text.translate(_SPELT_OUT).split())


def without_margins(blocks: Sequence[Block]) -> list[Block]:
    """A header or a footer stays, once, only for a reference or a sum that is nowhere else."""
    body = [block for block in blocks if block.kind != "margin"]
    known = set(_WORTH_KEEPING.findall(" ".join(block.text for block in body)))
    kept = []
    for block in blocks:
        if block.kind == "margin" and (new := set(_WORTH_KEEPING.findall(block.text)) - known):
            known |= new
            kept.append(block)
    return kept + body


def is_header(row: Sequence[str]) -> bool:
    """Whether a table's first row, which nothing marks, names its columns."""
    if len(row) == 2 and (row[0].endswith(":") or re.search(r"\d", row[1])):
        return False
    return len(row) > 1 and not any(len(cell) > 80 or FIGURE.search(cell) for cell in row)


def only_names(header: Sequence[str]) -> bool:
    """If so, a row that is surely a header needs no passage: the cells below carry its words."""
    return not any(letter.isdigit() for cell in header for letter in cell)


def row_block(
    cells: Sequence[str], columns: Sequence[str], page: int = 1, places: tuple[Imprint, ...] = ()
) -> Block:
    named = tuple(
        TableCell(column=columns[index] if index < len(columns) else "", text=text)
        for index, text in enumerate(cells)
        if text
    )
    text = CELL_GAP.join(each.text for each in named)
    if not any(columns) and len(named) == 2 and is_marker(named[0].text):
        # The table only lays out numbered paragraphs.
        return Block(tidy(text), page=page, places=places)
    return Block(text, "row", 0, page, named, places)


def table_blocks(
    rows: Sequence[Sequence[str]], *, is_headed: bool, page: int = 1
) -> Iterator[Block]:
    """`is_headed` if the format marks the first row as the header."""
    rows = [row for row in rows if any(row)]
    columns = rows[0] if len(rows) > 1 and (is_headed or is_header(rows[0])) else ()
    if columns and not (is_headed and only_names(columns)):
        yield row_block(columns, (), page)
    for row in rows[1 if columns else 0 :]:
        yield row_block(row, columns, page)
