"""The reviewer's workbook. Rows go to disk as they come."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import BinaryIO

from adapters.exports import listings
from adapters.exports.sheets import Book, Sheet
from adapters.exports.summary import SUMMARY, Summary
from policy.money import currency
from policy.result import Failure, Result


def write_workbook(outcomes: Iterable[Result | Failure], stream: BinaryIO) -> None:
    """Nothing reaches the stream until the last outcome has been read. It is left open."""
    with _book(stream) as book:
        summary, front = Summary(), Sheet(book, SUMMARY)
        sheets = {Sheet(book, layout): rows for layout, rows in listings.OF_A_RESULT.items()}
        failures = Sheet(book, listings.NOT_CHECKED)

        for outcome in outcomes:
            if isinstance(outcome, Failure):
                failures.add(listings.not_checked(outcome))
                continue
            summary.add(outcome)
            for sheet, rows in sheets.items():
                for row in rows(outcome):
                    sheet.add(row, currency(outcome.currency))

        for sheet in (*sheets, failures):
            sheet.finish()
        summary.write(front, not_checked=failures.rows)


@contextmanager
def _book(stream: BinaryIO) -> Iterator[Book]:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    # The rows hold personal data, so they must not outlive an interrupted run.
    with TemporaryDirectory(prefix="expensecheck-") as scratch:
        workbook = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        workbook.set_properties({"title": "Expense check"})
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
