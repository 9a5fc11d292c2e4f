"""A printed line, and the runs of words into which wide gaps part it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from adapters.documents.blocks import tidy
from adapters.documents.decoding.rows import PrintedWord, words_by_line
from adapters.documents.numbering import is_marker

Run = Sequence[PrintedWord]

_WIDE_GAP = 0.8
"""In heights of the type, as are most distances in this package."""


class PageLine:
    def __init__(self, words: Run, page: int) -> None:
        self.words = words
        self.page = page
        self.text = text_of(words)
        self.left, self.right = words[0].left, words[-1].right
        self.height = median(word.height for word in words) or 1
        self.middle = median(word.middle for word in words)
        self.is_bold = all(x.is_bold for x in words[is_marker(words[0].text) :] or words)
        self.by_ocr = words[0].by_ocr
        self.runs = _runs(words, self.height)


def lines_of(words: Iterable[PrintedWord], page: int) -> list[PageLine]:
    return [PageLine(line, page) for line in words_by_line(words)]


def text_of(words: Run) -> str:
    return tidy(" ".join(word.text for word in words))


def _runs(words: Run, height: float) -> list[Run]:
    gaps = [word.left - before.right for before, word in pairwise(words)]
    is_justified = len(gaps) > 2 and max(gaps) < min(1.2 * min(gaps), 2.5 * height)
    runs = [[words[0]]]
    for gap, word in zip(gaps, words[1:], strict=True):
        if gap > _WIDE_GAP * height and not is_justified:
            runs.append([])
        runs[-1].append(word)
    if len(runs) == 2 and len(runs[0]) == 1 and _is_number(words[0].text, words[1]):
        return [words]
    return list(runs)


def _is_number(text: str, following: PrintedWord) -> bool:
    is_bare = text.isdigit() and len(text) < 3 and following.text[0].isupper()
    return is_bare or is_marker(text)
