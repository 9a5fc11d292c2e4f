"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from adapters.documents.blocks import FIGURE
from adapters.documents.layout.lines import PageLine
from adapters.documents.numbering import marker_of

_PAGE_NUMBER = re.compile(
    r"(?i)[-–\s]*(?:page )?(?:(?:[A-Z]-)?\d{1,3}|[ivx]{1,4})(?: ?(?:of|/) ?\d+)?[-–\s]*"
)
_ENDS_IN_PAGE_NUMBER = re.compile(r"\bPage \d+(?: of \d+)?$")
_OUTER_LINES = 4
_MARGIN = 0.13


def margin_lines(pages: Sequence[Sequence[PageLine]]) -> set[PageLine]:
    alike: dict[str, list[PageLine]] = defaultdict(list)
    found = set()
    for lines in pages:
        for line in {*lines[:_OUTER_LINES], *lines[-_OUTER_LINES:]}:
            is_outermost = line in (lines[0], lines[-1])
            if is_outermost and _is_page_number(line):
                found.add(line)
            elif _is_in_margin(line):
                alike[_pattern(line.text)].append(line)
    for lines in alike.values():
        for line in lines:
            level = {x.page for x in lines if abs(_top(x) - _top(line)) < 0.015}
            if len(level) >= (2 if len(pages) < 7 else 3):
                found.add(line)
    return found


def _is_page_number(line: PageLine) -> bool:
    is_numbered = _is_in_margin(line) and _ENDS_IN_PAGE_NUMBER.search(line.text)
    return bool(is_numbered or _PAGE_NUMBER.fullmatch(line.text))


def _pattern(text: str) -> str:
    """Lines that differ in a sum or in a section's number are not the same line."""
    is_exact = marker_of(text) or FIGURE.search(text)
    return (
        text
        if is_exact
        else re.sub(r"\d+(?=(?: ?(?:of|/) ?\d+)?\W*$)|^\d+|(?<=age )\d+", "#", text)
    )


def _top(line: PageLine) -> float:
    return box[1] if (box := line.words[0].box) else 0.5


def _is_in_margin(line: PageLine) -> bool:
    return not _MARGIN < _top(line) < 1 - _MARGIN
