"""What every format is reduced to: paragraphs, headings, list items and table rows, in order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from policy.letters.document import PageBox, TableCell

_SPELT_OUT = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_FIGURE = re.compile(r"[$£€¥]\s?\d|^\W*(?:[A-Z]{3} ?)?\d[\d.,]*\W*$")


class Place(NamedTuple):
    """Where the characters of a block from `start` to `end` are printed."""

    start: int
    end: int
    page: int
    box: tuple[float, float, float, float] | None = None
    """Left, top, right and bottom, as in a `PageBox`."""


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    """With its number or bullet, if it has one."""
    kind: Literal["paragraph", "item", "row", "heading", "margin"] = "paragraph"
    level: int = 0
    """A heading's rank or an item's depth. Only their order matters: the least is outermost."""
    page: int = 1
    cells: tuple[TableCell, ...] = ()
    places: tuple[Place, ...] = ()

    def page_at(self, offset: int) -> int:
        return next((each.page for each in self.places if each.end > offset), self.page)

    def boxes(self, start: int, end: int) -> tuple[PageBox, ...]:
        """One for each printed line of this part of the text."""
        lines: list[tuple[int, float, float, float, float]] = []
        for place in self.places:
            if place.box is None or place.end <= start or place.start >= end:
                continue
            left, top, right, bottom = place.box
            if (
                lines
                and lines[-1][0] == place.page
                and lines[-1][2] < (top + bottom) / 2 < lines[-1][4]
            ):
                _, *before = lines.pop()
                left, top = min(left, before[0]), min(top, before[1])
                right, bottom = max(right, before[2]), max(bottom, before[3])
            lines.append((place.page, left, top, right, bottom))
        return tuple(
            PageBox(page=page, left=left, top=top, right=right, bottom=bottom)
            for page, left, top, right, bottom in lines
        )


@dataclass(frozen=True, slots=True)
class Contents:
    blocks: Sequence[Block]
    pages: int | None = None
    """None where the format does not say."""
    unread_pages: frozenset[int] = frozenset()
    remarks: tuple[str, ...] = ()


def tidy(text: str) -> str:
    return " ".join(text.translate(_SPELT_OUT).split())


def is_header(row: Sequence[str]) -> bool:
    """Whether a table's first row, which nothing marks, names its columns."""
    if len(row) == 2 and (row[0].endswith(":") or re.search(r"\d", row[1])):
        return False
    return len(row) > 1 and not any(len(cell) > 80 or _FIGURE.search(cell) for cell in row)


def row_block(
    cells: Sequence[str], columns: Sequence[str], page: int = 1, places: tuple[Place, ...] = ()
) -> Block:
    named = tuple(
        TableCell(column=columns[index] if index < len(columns) else "", text=text)
        for index, text in enumerate(cells)
        if text
    )
    return Block(" | ".join(each.text for each in named), "row", 0, page, named, places)


def table_blocks(
    rows: Sequence[Sequence[str]], *, is_headed: bool, page: int = 1
) -> Iterator[Block]:
    """`is_headed` if the format marks the first row as the header."""
    rows = [row for row in rows if any(row)]
    columns = rows[0] if len(rows) > 1 and (is_headed or is_header(rows[0])) else ()
    for row in rows[1 if columns else 0 :]:
        yield row_block(row, columns, page)
