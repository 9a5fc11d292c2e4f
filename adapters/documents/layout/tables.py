"""Tables, known by how their words line up: many have no rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from adapters.documents.blocks import FIGURE, Block, Imprint, is_header, only_names, row_block
from adapters.documents.layout.joining import LineJoiner
from adapters.documents.layout.lines import PageLine, Run
from adapters.documents.numbering import marker_of

_WIDEST_ROW_GAP = 3.2


@dataclass(frozen=True, slots=True)
class PrintedTable:
    lines: Sequence[PageLine]
    spans: Sequence[tuple[float, float]]
    """The left and right of each column."""

    def column_of(self, run: Run) -> int:
        shared = [min(right, run[-1].right) - max(left, run[0].left) for left, right in self.spans]
        return shared.index(max(shared))

    def goes_on_in(self, other: "PrintedTable") -> bool:
        fullest = max(other.lines, key=lambda line: len(line.runs))
        return [self.column_of(run) for run in fullest.runs] == list(range(len(self.spans)))


def table_at(lines: Sequence[PageLine], leading: float) -> PrintedTable | None:
    """The table that starts with the first of these lines. It may have only one row."""
    # A wrapped cell that is centred in its row starts half a line above its neighbours.
    taken = [lines[0], *(x for x in lines[1:2] if x.middle - lines[0].middle < 0.8 * x.height)]
    if all(len(line.runs) < 2 for line in taken):
        return None
    for line, following in zip_longest(lines[len(taken) :], lines[len(taken) + 1 :]):
        pitch = (line.middle - taken[-1].middle) / line.height
        if pitch > _WIDEST_ROW_GAP:
            break
        if len(line.runs) < 2 and not _is_in_a_cell(line, taken, following, pitch <= 1.1 * leading):
            break
        taken.append(line)
    return PrintedTable(taken, _spans(taken))


def _spans(lines: Sequence[PageLine]) -> list[tuple[float, float]]:
    most = max(len(line.runs) for line in lines)
    columns = zip(*(line.runs for line in lines if len(line.runs) == most), strict=True)
    return [(min(x[0].left for x in runs), max(x[-1].right for x in runs)) for runs in columns]


def _is_in_a_cell(
    line: PageLine, above: Sequence[PageLine], following: PageLine | None, is_close: bool
) -> bool:
    spans = _spans(above)
    if sum(line.left < right and line.right > left for left, right in spans) > 1:
        return False
    if line.left > spans[0][1]:
        return True
    if marker_of(line.text) or line.text.endswith(":"):
        return False
    is_over_cells = following is not None and len(following.runs) > 1 and not line.is_bold
    return is_close or is_over_cells


class TableReader:
    """Remembers the last table's headings, for its rows on the next page."""

    def __init__(self, joiner: LineJoiner, leading: float) -> None:
        self._joiner = joiner
        self._leading = leading
        self._columns: Sequence[str] = ()

    def blocks(self, table: PrintedTable, *, is_continued: bool) -> Iterator[Block]:
        above = ""
        for index, row in enumerate(self._rows(table)):
            cells = [self._joiner.joined(lines)[0] for lines in row]
            lines = [line for cell in row for line in cell]
            places: tuple[Imprint, ...] = self._joiner.joined(lines)[1]
            page = lines[0].page
            if index == 0 and is_continued and cells == self._columns:
                continue
            if index == 0 and not is_continued:
                self._columns = cells if is_header(cells) else ()
                is_sure = bool(self._columns) and all(line.is_bold for line in lines)
                if not (is_sure and only_names(cells) and len(table.lines) > len(row[0])):
                    yield row_block(cells, (), page, places)
                continue
            # An empty first cell is merged with the one above.
            above = cells[0] = cells[0] or above
            yield row_block(cells, self._columns, page, places)

    def _rows(self, table: PrintedTable) -> list[list[list[PageLine]]]:
        """Each row's cells, and each cell's lines."""
        rows: list[list[list[PageLine]]] = []
        for before, line in zip([None, *table.lines], table.lines, strict=False):
            parts = [(table.column_of(run), PageLine(run, line.page)) for run in line.runs]
            pitch = (line.middle - before.middle) / line.height if before else 0
            if not rows or pitch > 1.15 * self._leading or _starts_row(parts, rows[-1]):
                rows.append([[] for _ in table.spans])
            for column, part in parts:
                rows[-1][column].append(part)
        return rows


def _starts_row(parts: Sequence[tuple[int, PageLine]], row: Sequence[Sequence[PageLine]]) -> bool:
    """For a line with no more space above it than a wrapped one has."""
    taken = [(part, row[column]) for column, part in parts if row[column]]
    if any(FIGURE.match(part.text) and FIGURE.match(cell[0].text) for part, cell in taken):
        return True
    opened = [part for part, _ in taken if not part.text[:1].islower() and part.text[:1] != "("]
    return parts[0][0] == 0 and len(opened) > 1 and parts[0][1] in opened
