"""Rows of text separated by commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import count

from adapters.formats.grids.cells import Row
from adapters.formats.limits import Limits
from policy.errors import CheckError, ErrorCode

_SEPARATORS = "\t;|,"
_SAMPLE_CHARS = 10_000
_LONGEST_ROW = 130_000  # Just short of the longest cell that the csv module takes.

_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_LONG_RUN = re.compile(r'[^\t;|,"\r\n]{100,}')
_NUMERIC = re.compile(r"\W{0,4}\d")


def read_delimited(text: str, file_name: str, limits: Limits) -> Iterator[Row]:
    line_count = max(text.count("\n"), text.count("\r"))
    limits.enforce("max_rows", line_count, path=file_name)
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator_of(text)
    lines = _Lines(text, declared.end() if declared else 0)
    records = _reader(lines, separator, strict=True)
    for number in count(1):
        try:
            cells = _next_record(records, lines, separator)
            if cells is None:
                return
            limits.enforce("max_columns", len(cells))
        except CheckError as error:
            raise CheckError(error.code, error.message, path=f"{file_name}: row {number}") from None
        if any(map(str.strip, cells)):
            yield Row(number, tuple(cells), "".join(lines.taken).rstrip("\r\n"))


class _Lines:
    """Feeds the csv module, and keeps the lines of the current row so that it can be quoted."""

    def __init__(self, text: str, start: int) -> None:
        self._matches = _LINE.finditer(text, start)
        self._row_start = start
        self.taken: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for line in self._matches:
            if not self.taken:
                self._row_start = line.start()
            if line.end() - self._row_start > _LONGEST_ROW:
                message = f"the row has over {_LONGEST_ROW:,} characters"
                raise _open_quote() if self.taken else CheckError(ErrorCode.TOO_LARGE, message)
            self.taken.append(line[0])
            yield line[0]


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _next_record(records: Iterator[list[str]], lines: _Lines, separator: str) -> list[str] | None:
    lines.taken.clear()
    try:
        cells = next(records, None)
    except csv.Error:
        # Text after a closing quote, as in `"Hilton" London`, is harmless within one line.
        following = [lines.taken[0], ""]
        if len(lines.taken) > 1 or len(rows := list(_reader(following, separator))) < 2:
            raise _open_quote() from None
        return rows[0]
    if cells and len(lines.taken) > 1 and _are_rows(lines.taken, separator, len(cells)):
        raise _open_quote()
    return cells


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a stray quote was closed by another, as in `"Taxi` and, rows later, `Tube 12"`."""
    first, *others = (line.replace('"', "").split(separator) for line in lines)
    numeric = [index for index, cell in enumerate(first[:width]) if _NUMERIC.match(cell)]
    return len(first) >= width > 1 and any(
        len(cells) >= width and any(_NUMERIC.match(cells[index]) for index in numeric)
        for cells in others
    )


def _open_quote() -> CheckError:
    message = 'a quote (") opens here and runs on into later rows; close it or remove it'
    return CheckError(ErrorCode.MALFORMED, message)


def _separator_of(text: str) -> str:
    # clevercsv fails on a zero byte, and takes seconds over a long cell that starts like a link.
    sample = _LONG_RUN.sub("x", text[:_SAMPLE_CHARS].replace("\0", ""))
    likely = [each for each in _SEPARATORS if _splits_headings(sample, each)]
    if likely == [","]:
        return ","
    from clevercsv import Detector  # It takes a third of a second to import.

    dialect = Detector().detect(sample, delimiters=likely or _SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _splits_headings(sample: str, separator: str) -> bool:
    """In a short table, clevercsv is misled by a title's comma together with decimal commas."""
    rows = [line.split(separator) for line in sample.splitlines() if separator in line]
    return any(
        not cells[1].startswith(" ") and not any(map(_NUMERIC.match, cells)) for cells in rows[:-1]
    )
