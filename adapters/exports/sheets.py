"""Writing rows to a worksheet, within what a spreadsheet can hold and without losing any."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO

from adapters.exports import markup
from adapters.exports.layout import Cell, ExactNumber, Highlighted, SheetColumn, SheetLayout
from adapters.exports.markup import Markup, RowFile
from adapters.exports.styles import Styles
from adapters.exports.text import looks_like_formula, visible
from policy.money import Currency

if TYPE_CHECKING:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

_MOST_ROWS = 1_048_576
# A cell holds 32,767 UTF-16 units, and a character may take two.
_MOST_CHARACTERS = 16_000
_PREVIEW_CHARACTERS = 500
_MOST_REMEMBERED_CHARACTERS = 200
_MOST_EXACT_DIGITS = 15
# Spreadsheets disagree about earlier days: Excel counts a 29 February 1900.
_FIRST_DATE = dt.date(1900, 3, 1)
# Two lines of heading, and one for the filter button.
_HEADING_HEIGHT = 46

_LONG_TEXT = SheetLayout(
    "Long text",
    "No text is too long for its cell.",
    (
        SheetColumn("Entry", 9, numeric=True),
        SheetColumn("Part", 8, numeric=True),
        SheetColumn("Text", 140),
    ),
)


class Book:
    """What the sheets of one workbook share."""

    def __init__(self, workbook: "Workbook") -> None:
        self.workbook = workbook
        self.styles = Styles(workbook)
        self._long_text: SheetWriter | None = None
        self._long_entries = 0
        # Names, verdicts and clauses come again in row after row.
        self.short_text = lru_cache(4096, typed=True)(self.text)

    def text(self, text: str, role: str) -> Markup:
        if not text:
            return markup.blank_cell(self.styles.text(role))
        shown = visible(text)
        if len(shown) > _MOST_CHARACTERS:
            shown = self._shortened(shown)
        role = "marked" if isinstance(text, Highlighted) else role
        return markup.text_cell(shown, self.styles.text(role, guarded=looks_like_formula(shown)))

    def _shortened(self, text: str) -> str:
        """Keep the whole text on a sheet of its own, and give what to show in its place."""
        self._long_text = self._long_text or SheetWriter(self, _LONG_TEXT)
        self._long_entries += 1
        for part, start in enumerate(range(0, len(text), _MOST_CHARACTERS), 1):
            self._long_text.add((self._long_entries, part, text[start : start + _MOST_CHARACTERS]))
        where = f"sheet {_LONG_TEXT.name}, entry {self._long_entries}"
        return f"{text[:_PREVIEW_CHARACTERS]}… [in full on {where}]"

    def finish(self) -> None:
        if self._long_text:
            self._long_text.finish()


@contextmanager
def open_book(stream: BinaryIO, title: str) -> Iterator[Book]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    # The rows hold personal data, so they must not outlive an interrupted run.
    with TemporaryDirectory(prefix="expensecheck-") as scratch:
        workbook = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        workbook.set_properties({"title": title})
        try:
            book = Book(workbook)
            yield book
            book.finish()
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
        finally:
            for page in workbook.worksheets():
                page.row_data_fh.close()


class SheetWriter:
    """A table under a frozen heading. When a worksheet is full, it goes on in another."""

    def __init__(self, book: Book, layout: SheetLayout) -> None:
        self._book = book
        self._layout = layout
        self._widths = [column.width for column in layout.columns]
        self._parts = 0
        self.rows = 0
        self._start_part()

    def add(self, cells: Sequence[Cell], money: Currency | None = None) -> None:
        self._write_row(cells, money, "body")
        self.rows += 1

    def finish(self) -> None:
        """End the table. Totals may follow, after a gap that keeps them out of its filter."""
        if self.rows:
            self._filter()
        else:
            self.add_remark(self._layout.when_empty)
        self._row += 1

    def add_remark(self, text: str) -> None:
        shown = visible(text)[:_MOST_CHARACTERS]
        self._write([markup.text_cell(shown, self._book.styles.remark())])

    def add_total(self, cells: Sequence[Cell], money: Currency | None = None) -> None:
        self._write_row(cells, money, "total")

    def start_table(self, columns: Sequence[SheetColumn]) -> None:
        """Begin a second table, under the first and its totals."""
        self._row += 1
        self._write_heading(columns, has_filter=False)

    def _start_part(self) -> None:
        self._parts += 1
        name = self._layout.name + (f" ({self._parts})" if self._parts > 1 else "")
        self._page = page = self._book.workbook.add_worksheet(name)
        self._row_file = RowFile(page)
        page.freeze_panes(1, self._layout.frozen_columns)
        page.hide_gridlines(2)
        # An id or a reference made of digits is meant to be text.
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

        page.set_landscape()
        page.fit_to_pages(self._layout.pages_wide, 0)
        page.repeat_rows(0)
        page.repeat_columns(0, self._layout.frozen_columns - 1)
        page.print_across()
        page.set_margins(left=0.4, right=0.4, top=0.7, bottom=0.6)
        page.set_header("&L&B&A", {"scale_with_doc": False})
        page.set_footer("&RPage &P of &N", {"scale_with_doc": False})

        for index, width in enumerate(self._widths):
            page.set_column(index, index, width)
        self._row = 0
        self._write_heading(self._layout.columns, has_filter=self._layout.is_list)

    def _write_heading(self, columns: Sequence[SheetColumn], *, has_filter: bool) -> None:
        fitted = self._layout.row_height([column.heading for column in columns])
        style = self._book.styles.heading
        cells = [markup.text_cell(each.heading, style(numeric=each.numeric)) for each in columns]
        self._write(cells, max(fitted, _HEADING_HEIGHT if has_filter else 0))

    def _filter(self) -> None:
        self._page.autofilter(0, 0, min(self._row, _MOST_ROWS) - 1, len(self._widths) - 1)

    def _write_row(self, cells: Sequence[Cell], money: Currency | None, role: str) -> None:
        if self._row >= _MOST_ROWS:
            self._filter()
            self._start_part()
        blank = markup.blank_cell(self._book.styles.text(role))
        written = [
            blank if cell is None else self._cell(column, cell, money, role)
            for column, cell in enumerate(cells)
        ]
        self._write(written, self._layout.row_height(cells))

    def _write(self, cells: list[Markup], points: int | None = None) -> None:
        self._row_file.write(self._row, cells, points)
        self._row += 1

    def _cell(self, column: int, cell: Cell, money: Currency | None, role: str) -> Markup:
        if isinstance(cell, str):
            if len(cell) <= _MOST_REMEMBERED_CHARACTERS:
                return self._book.short_text(cell, role)
            return self._book.text(cell, role)
        if isinstance(cell, Decimal):
            return self._number(column, money.round(cell) if money else cell, role)
        if isinstance(cell, ExactNumber):
            return self._number(column, cell.value, role)
        if isinstance(cell, int):
            return self._number(column, cell, role)
        if isinstance(cell, dt.date) and cell >= _FIRST_DATE:
            return markup.date_cell(cell, self._book.styles.date(role))
        return self._book.text(str(cell), role)

    def _number(self, column: int, number: int | Decimal, role: str) -> Markup:
        exact = Decimal(number)
        shown = f"{exact:,f}"
        # A number that is wider than its column is shown as ###.
        if (width := len(shown) + 3) > self._widths[column]:
            self._widths[column] = width
            self._page.set_column(column, column, width)
        style = self._book.styles.number(
            role, None if isinstance(number, int) else _decimals(shown)
        )
        is_long = len(shown) > _MOST_EXACT_DIGITS
        if is_long and len(exact.normalize().as_tuple().digits) > _MOST_EXACT_DIGITS:
            return markup.text_cell(shown, style)
        return markup.number_cell(exact, style)


def _decimals(shown: str) -> int:
    return len(shown.partition(".")[2])
