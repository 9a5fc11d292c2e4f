"""A page's lines in reading order, where its text is set in columns."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from adapters.documents.layout.lines import PageLine, lines_of

_STEPS = 60
_FULL = 0.75
_LEAST_FULL_LINES = 3


def columns_of(lines: Sequence[PageLine]) -> Iterator[Sequence[PageLine]]:
    """Stretches that are each read from top to bottom."""
    if not lines:
        return
    found = _widest_split(lines)
    if found is None:
        yield lines
        return
    start, end, gutter = found
    for part in (lines[:start], *_sides(lines[start:end], gutter), lines[end:]):
        yield from columns_of(part)


def _widest_split(lines: Sequence[PageLine]) -> tuple[int, int, float] | None:
    """The first and last line beside a gutter, and where the gutter is."""
    left, right = min(x.left for x in lines), max(x.right for x in lines)
    stretches: dict[tuple[int, int, int], float] = {}
    for step in range(_STEPS // 4, _STEPS * 3 // 4):
        gutter, start = left + (right - left) * step / _STEPS, 0
        for is_crossed, group in groupby(_crosses(line, gutter) for line in lines):
            end = start + len(list(group))
            if not is_crossed and end - start >= _LEAST_FULL_LINES:
                before = sum(run[0].left < gutter for x in lines[start:end] for run in x.runs)
                stretches.setdefault((start, end, before), gutter)
            start = end
    for (start, end, _), gutter in sorted(stretches.items(), key=lambda x: x[0][0] - x[0][1]):
        first, second = _sides(lines[start:end], gutter)
        if _is_prose(first, right - left) and _is_prose(second, right - left):
            return start, end, gutter
    return None


def _crosses(line: PageLine, gutter: float) -> bool:
    return any(run[0].left < gutter < run[-1].right for run in line.runs)


def _sides(lines: Sequence[PageLine], gutter: float) -> tuple[list[PageLine], list[PageLine]]:
    words, page = [word for line in lines for word in line.words], lines[0].page
    return (
        lines_of((x for x in words if x.left < gutter), page),
        lines_of((x for x in words if x.left >= gutter), page),
    )


def _is_prose(lines: Sequence[PageLine], page_width: float) -> bool:
    """Its lines are long and its sentences end, which the cells of a table seldom both do."""
    runs = [run for line in lines for run in line.runs]
    widths = [run[-1].right - run[0].left for run in runs]
    widest = max(widths, default=0)
    full = sum(width > _FULL * widest for width in widths)
    wrapped = sum(run[0].text[0].islower() for run in runs)
    has_stops = any(word.text.endswith(".") for run in runs for word in run)
    is_long = widest > page_width / 4 and full >= max(_LEAST_FULL_LINES - 1, len(runs) / 4)
    return is_long and has_stops and wrapped >= max(2, len(runs) / 6)
