"""From words at places on a page to rows of text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

CELL_GAP = "  "
"""Parts a row's columns, so that a quantity beside a price is not taken for its thousands."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of the page as it is shown."""


@dataclass(frozen=True, slots=True)
class PrintedWord:
    """A word or a phrase. `middle` grows down the page."""

    text: str
    left: float
    right: float
    middle: float
    height: float
    by_ocr: bool = False
    in_doubt: bool = False
    """Whether one of its digits may be misread."""
    box: Box | None = None
    is_bold: bool = False
    degrees: int = 0
    """How far its line is turned on the page."""
    is_broken: bool = False
    """Whether a hyphen, which is not in `text`, follows it at the end of its line."""


@dataclass(frozen=True, slots=True)
class PrintedRow:
    text: str
    page: int = 1
    by_ocr: bool = False
    in_doubt: bool = False


def rows_from(words: Iterable[PrintedWord], page: int) -> list[PrintedRow]:
    return [_row(line, page) for line in words_by_line(words)]


def words_by_line(words: Iterable[PrintedWord]) -> list[list[PrintedWord]]:
    lines: list[list[PrintedWord]] = []
    for word in sorted(words, key=lambda each: each.middle):
        if lines and _belongs(word, lines[-1]):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda each: each.left) for line in lines]


def _belongs(word: PrintedWord, line: Sequence[PrintedWord]) -> bool:
    nearest = min(line, key=lambda each: abs(each.left - word.left))
    shared_width = min(word.right, nearest.right) - max(word.left, nearest.left)
    if word.by_ocr and shared_width > 1.5 * word.height:
        return False
    middle = sum(each.middle for each in line) / len(line)
    return word.middle - middle < (word.height + nearest.height) / 4


def _row(words: Sequence[PrintedWord], page: int) -> PrintedRow:
    text = words[0].text
    for before, word in pairwise(words):
        is_near = word.left - before.right < word.height * (0.2 if word.by_ocr else 0.8)
        text += (" " if is_near else CELL_GAP) + word.text
    return PrintedRow(text, page, words[0].by_ocr, any(each.in_doubt for each in words))
