"""Writing rows to a worksheet, within what a spreadsheet can hold and without losing any."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO

from adapters.exports.layout import Cell, ExactNumber, Highlighted, SheetColumn, SheetLayout
from adapters.exports.styles import Styles
from adapters.exports.text import looks_like_formula, visible
from policy.money import Currency

if TYPE_CHECKING:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

_MOST_ROWS = 1_048_576
# A cell holds 32,767 UTF-16 units, and a character may take two.
_MOST_CHARACTERS = 16_000
_PREVIEW_CHARACTERS = 500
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

    def shortened(self, text: str) -> str:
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
        self._page.write_string(self._row, 0, text, self._book.styles.remark())
        self._row += 1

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
        self._page.set_row(self._row, max(fitted, _HEADING_HEIGHT if has_filter else 0))
        for index, column in enumerate(columns):
            style = self._book.styles.heading(numeric=column.numeric)
            self._page.write_string(self._row, index, column.heading, style)
        self._row += 1

    def _filter(self) -> None:
        self._page.autofilter(0, 0, min(self._row, _MOST_ROWS) - 1, len(self._widths) - 1)

    def _write_row(self, cells: Sequence[Cell], money: Currency | None, role: str) -> None:
        if self._row >= _MOST_ROWS:
            self._filter()
            self._start_part()
        self._page.set_row(self._row, self._layout.row_height(cells))
        for column, cell in enumerate(cells):
            if isinstance(cell, ExactNumber):
                self._write_number(column, cell.value, role)
            elif isinstance(cell, Decimal) and money:
                self._write_number(column, money.round(cell), role)
            elif isinstance(cell, int | Decimal):
                self._write_number(column, cell, role)
            elif isinstance(cell, dt.date) and cell >= _FIRST_DATE:
                self._page.write_datetime(self._row, column, cell, self._book.styles.date(role))
            elif cell:
                self._write_text(
                    column, str(cell), "marked" if isinstance(cell, Highlighted) else role
                )
            else:
                self._page.write_blank(self._row, column, None, self._book.styles.text(role))
        self._row += 1

    def _write_number(self, column: int, number: int | Decimal, role: str) -> None:
        exact = Decimal(number)
        shown = f"{exact:,f}"
        # A number that is wider than its column is shown as ###.
        if (width := len(shown) + 3) > self._widths[column]:
            self._widths[column] = width
            self._page.set_column(column, column, width)
        style = self._book.styles.number(
            role, None if isinstance(number, int) else _decimals(shown)
        )
        if len(exact.normalize().as_tuple().digits) > _MOST_EXACT_DIGITS:
            self._page.write_string(self._row, column, shown, style)
        else:
            self._page.write_number(self._row, column, exact, style)

    def _write_text(self, column: int, text: str, role: str) -> None:
        text = visible(text)
        if len(text) > _MOST_CHARACTERS:
            text = self._book.shortened(text)
        style = self._book.styles.text(role, guarded=looks_like_formula(text))
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter takes such a string for its own markup, and would not escape it.
            self._page.write_rich_string(self._row, column, "<", "r", text[2:], style)
        else:
            self._page.write_string(self._row, column, text, style)


def _decimals(shown: str) -> int:
    return len(shown.partition(".")[2])
