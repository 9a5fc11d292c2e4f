"""Plain text, whether its lines were wrapped by hand or each holds a paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from adapters.documents.blocks import Block, Contents, table_blocks, tidy
from adapters.documents.numbering import marker_of
from adapters.documents.passages import is_title

_CELL_GAP = re.compile(r"\s*[|\t]\s*|(?<![.:;?!]) {3,}|(?<=\S) {2,}(?=[$£€\d])")
_RULE = re.compile(r"[-=_*+|:~\s]{3,}")
_PAGE_NUMBER = re.compile(r"\s*(?:-\s?\d{1,3}\s?-|\d{1,3}|(?i:page) \d+(?: of \d+)?|<PAGE>.*)\s*")
_WIDEST_WRAP = 135


def read_plain(text: str) -> Contents:
    lengths = sorted(len(line.rstrip()) for line in text.splitlines() if line.strip())
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    blocks: list[Block] = []
    for page, sheet in enumerate(text.split("\f"), start=1):
        lines = [x.rstrip() for x in sheet.splitlines() if not _RULE.fullmatch(x) or x.isspace()]
        lines = [x for x in lines if not _PAGE_NUMBER.fullmatch(x)]
        for has_words, group in groupby(lines, key=bool):
            for block in _blocks(list(group), width, page) if has_words else ():
                if blocks and _runs_on(blocks[-1], block):
                    before = blocks.pop()
                    block = Block(f"{before.text} {block.text}", page=before.page)
                blocks.append(block)
    return Contents(blocks)


def _runs_on(before: Block, block: Block) -> bool:
    """Over blank lines, such as those left where a page ended."""
    if not before.kind == block.kind == "paragraph" or marker_of(block.text):
        return False
    marker = marker_of(before.text)
    if marker and marker.length == len(before.text) and marker.style not in {"part", "named"}:
        return True
    return bool(re.search(r"[\w,]$", before.text)) and block.text[:1].islower()


def _blocks(lines: Sequence[str], width: int, page: int) -> Iterator[Block]:
    for is_table, group in groupby(lines, key=lambda line: len(_cells(line)) > 1):
        run = list(group)
        if is_table and len(run) > 1:
            yield from table_blocks([_cells(line) for line in run], is_headed=False, page=page)
            continue
        start = 0
        for end in range(1, len(run) + 1):
            if end == len(run) or not _wraps(run[end - 1], run[end], width):
                indent = len(run[start]) - len(run[start].lstrip())
                yield Block(tidy(" ".join(run[start:end])), level=indent, page=page)
                start = end


def _cells(line: str) -> list[str]:
    first, *others = map(tidy, _CELL_GAP.split(line.strip().strip("|")))
    marker = marker_of(f"{first} ") or marker_of(first)
    return [line] if marker and marker.length >= len(first) else [first, *others]


def _wraps(line: str, following: str, width: int) -> bool:
    before, after = tidy(line), tidy(following)
    marker = marker_of(after)
    if marker and (marker.style == "bullet" or re.search(r"(?:[.:;]|[;,] (?:and|or))$", before)):
        return False
    if after[:1].islower() and not marker:
        return True
    if is_title(before) or re.match(r"[A-Z][\w .]{0,25}: ", after):
        return False
    return width <= _WIDEST_WRAP and len(line) + len(after.partition(" ")[0]) > 0.8 * max(width, 60)
