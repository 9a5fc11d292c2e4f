"""The reviewer's workbook. Rows go to disk as they come."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from adapters.exports import listings
from adapters.exports.sheets import SheetWriter, open_book
from adapters.exports.summary import SUMMARY, ClientSummary
from policy.money import currency
from policy.results.result import Failure, Result

_OF_A_RESULT = {
    listings.CLAIMS: listings.claims,
    listings.QUERIES: listings.queries,
    listings.QUESTIONS: listings.questions,
    listings.FINDINGS: listings.findings,
    listings.ALL_LINES: listings.all_lines,
    listings.RECEIPTS: listings.receipts,
    listings.EXCHANGE_RATES: listings.exchange_rates,
}


def write_workbook(
    outcomes: Iterable[Result | Failure | listings.Unfinished],
    stream: BinaryIO,
    remarks: Sequence[str] = (),
) -> None:
    """Nothing reaches the stream until the last outcome has been read. It is left open."""
    with open_book(stream, "Expense check") as book:
        summary, front = ClientSummary(), SheetWriter(book, SUMMARY)
        sheets = {SheetWriter(book, layout): rows for layout, rows in _OF_A_RESULT.items()}
        failures = SheetWriter(book, listings.NOT_CHECKED)

        for outcome in outcomes:
            if not isinstance(outcome, Result):
                failures.add(listings.not_checked(outcome))
                continue
            summary.add(outcome)
            money = currency(outcome.currency)
            for sheet, rows in sheets.items():
                for row in rows(outcome):
                    sheet.add(row, money)

        for sheet in (*sheets, failures):
            sheet.finish()
        summary.write(front, not_checked=failures.rows, remarks=remarks)
