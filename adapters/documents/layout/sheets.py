"""Read every page of a PDF or a scan, and say which could not be read."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from adapters.documents.blocks import Block, Contents
from adapters.documents.decoding.pages import Pages, UnreadableError
from adapters.documents.decoding.rows import PrintedWord
from adapters.documents.layout.columns import columns_of
from adapters.documents.layout.joining import LineJoiner
from adapters.documents.layout.lines import PageLine, lines_of
from adapters.documents.layout.margins import margin_lines
from adapters.documents.layout.paragraphs import blocks_of
from adapters.documents.limits import DocumentLimits

# The rest is for the page in hand and for the layout.
_SHARE_OF_TIME = 0.75


def read_pages(pages: Pages, limits: DocumentLimits) -> Contents:
    if pages.count > limits.max_pages:
        raise UnreadableError(f"it has {pages.count} pages, and the limit is {limits.max_pages}")
    words, unread = _words(pages, limits.max_seconds)
    sheets: list[list[PageLine]] = []
    aside: list[PageLine] = []
    for page, on_page in words.items():
        level, slanted = _by_slant(on_page)
        sheets.append(lines_of(level, page))
        aside += lines_of(slanted, page)
    margins = margin_lines(sheets)
    aside = [line for lines in sheets for line in lines if line in margins] + aside
    columns = [x for lines in sheets for x in columns_of([y for y in lines if y not in margins])]
    return Contents(
        [*map(_margin_block, aside), *blocks_of(columns)],
        pages.count,
        frozenset(page for numbers in unread.values() for page in numbers),
        (*(f"{_named(x)} could not be read: {why}" for why, x in unread.items()), *_doubts(words)),
    )


def _words(
    pages: Pages, seconds: float
) -> tuple[dict[int, Sequence[PrintedWord]], dict[str, list[int]]]:
    """Each page's words, and the pages that were not read, by the reason."""
    words: dict[int, Sequence[PrintedWord]] = {}
    unread: dict[str, list[int]] = defaultdict(list)
    deadline = time.monotonic() + _SHARE_OF_TIME * seconds
    for page in range(1, pages.count + 1):
        if time.monotonic() > deadline:
            unread[f"the limit of {seconds:g} seconds was near"].append(page)
            continue
        try:
            words[page] = pages.words_on(page - 1)
        except UnreadableError as error:
            unread[str(error)].append(page)
    return words, unread


def _by_slant(words: Sequence[PrintedWord]) -> tuple[list[PrintedWord], list[PrintedWord]]:
    """A watermark, or a stamp up the edge, runs across the text. Italics lean less."""
    slants = Counter(word.degrees for word in words)
    usual = max(slants, key=slants.__getitem__, default=0)
    level: list[PrintedWord] = []
    slanted: list[PrintedWord] = []
    for word in words:
        (level if abs((word.degrees - usual + 180) % 360 - 180) < 25 else slanted).append(word)
    return level, slanted


def _margin_block(line: PageLine) -> Block:
    text, places = LineJoiner([]).joined([line])
    return Block(text, "margin", page=line.page, places=places)


def _doubts(words: dict[int, Sequence[PrintedWord]]) -> list[str]:
    scanned = [page for page, found in words.items() if any(x.by_ocr for x in found)]
    remarks = [f"OCR read {_named(scanned)}: compare the figures with the page"] if scanned else []
    return remarks + [
        f'a figure on page {page} may be misread: "{word.text}"'
        for page in scanned
        for word in words[page]
        if word.in_doubt
    ]


def _named(pages: Sequence[int]) -> str:
    """Such as "pages 2, 5 to 9"."""
    runs = (
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda x: x[1] - x[0])
    )
    listed = ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {listed}" if pages[1:] else f"page {listed}"
