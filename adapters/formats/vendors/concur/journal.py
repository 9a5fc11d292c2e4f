"""The rows of a Standard Accounting Extract, with the bank details taken out.

No error here quotes a cell: in a row whose columns have slipped, any cell may be a bank detail.
"""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

from adapters.formats.encoding import file_text
from adapters.formats.vendors.conversion import VendorImport, plain_amount, unreadable
from policy.fields import Source
from policy.money import exact_number

_WIDTH = 400
# The account and routing numbers, two card numbers, and the employee banking section (291 to 305)
# with the unused columns on either side, into which it might slip.
_BANK_COLUMNS = frozenset({16, 17, 130, 154, *range(286, 311)})
_ENTRY_CUSTOM_FIELDS = {f"custom{number}": 82 + number for number in range(1, 41)}
_HEADER = re.compile(r"EXTRACT\|[^|]*\|([0-9]{1,12})\|([+-]?[0-9]{1,15}(?:\.[0-9]{1,12})?)(?:\||$)")
_CURRENCY = re.compile(r"[A-Za-z]{3}")
_COUNT = re.compile(r"[0-9]{0,6}")


class JournalColumn(IntEnum):
    """Counted from 1, as SAP counts them."""

    LAST_NAME = 6
    FIRST_NAME = 7
    REPORT_ID = 19
    CURRENCY = 22
    SUBMIT_DATE = 24
    REPORT_TOTAL = 32
    ENTRY_ID = 61
    TYPE = 63
    DATE = 64
    SPEND_CURRENCY = 65
    PERSONAL = 68
    DESCRIPTION = 69
    VENDOR = 70
    VENDOR_DESCRIPTION = 71
    RECEIPT_TYPE = 73
    EMPLOYEE_ATTENDEES = 74
    SPOUSE_ATTENDEES = 75
    BUSINESS_ATTENDEES = 76
    SPEND_AMOUNT = 123
    POSTED_AMOUNT = 124
    APPROVED_AMOUNT = 125
    PAYMENT_CODE = 126
    SUBDIVISION = 159
    DEBIT_OR_CREDIT = 168
    JOURNAL_AMOUNT = 169
    BUSINESS_DISTANCE = 171
    TRAVEL_REQUEST = 239
    TAX = 246
    PAYMENT_NAME = 250
    ADVANCE_USED = 329
    CITY = 334
    BILLABLE = 335
    SUPPLIER_TAX_ID = 342
    MERCHANT_TAX_ID = 352

    @property
    def label(self) -> str:
        return f"column {self.value} ({self.name.lower().replace('_', ' ')})"


@dataclass(frozen=True, slots=True)
class JournalRow:
    source: Source
    cells: dict[JournalColumn, str]
    chosen: dict[str, str | None]
    """What the columns named with `--column` hold."""

    def __getitem__(self, column: JournalColumn) -> str:
        return self.cells[column]

    @property
    def journal(self) -> Decimal:
        """Negative for a credit."""
        amount = (
            self.number(JournalColumn.JOURNAL_AMOUNT)
            if self[JournalColumn.JOURNAL_AMOUNT]
            else Decimal(0)
        )
        return -abs(amount) if self[JournalColumn.DEBIT_OR_CREDIT].upper() == "CR" else amount

    def number(self, column: JournalColumn) -> Decimal:
        try:
            return exact_number(self[column])
        except ValueError:
            raise ValueError(f"{column.label} is not a number such as 1234.5000") from None

    def count(self, column: JournalColumn) -> int:
        if not _COUNT.fullmatch(self[column]):
            raise ValueError(f"{column.label} is not a whole number")
        return int(self[column] or 0)

    def date(self, column: JournalColumn) -> dt.date:
        try:
            return dt.date.fromisoformat(self[column])
        except ValueError:
            raise ValueError(f"{column.label} is not a date written as YYYY-MM-DD") from None


def chosen_columns(conversion: VendorImport) -> dict[str, int]:
    known = {str(number): number for number in range(1, _WIDTH + 1)} | _ENTRY_CUSTOM_FIELDS
    columns = {}
    for name, choice in conversion.chosen_columns().items():
        number = known.get(choice.lower())
        if number is None:
            message = f"give a column number from 1 to {_WIDTH}, or custom1 to custom40"
            raise unreadable("", f"--column {name}: {message}")
        if number in _BANK_COLUMNS:
            message = f"column {number} holds bank details, which are never read"
            raise unreadable("", f"--column {name}: {message}")
        columns[name] = number
    return columns


def journal_rows(conversion: VendorImport, columns: dict[str, int]) -> list[JournalRow]:
    """Every row, provided that their count and total are those in the header."""
    text = file_text(conversion.file, conversion.options)
    numbered = enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), start=1)
    lines = ((f"line {number}", line[1]) for number, line in numbered if line[1].strip())
    header_place, first = next(lines, ("line 1", ""))
    header = _HEADER.match(first.strip())
    if not header:
        message = "expected the header, EXTRACT|date|record count|journal total|batch id"
        raise unreadable(header_place, message)
    rows, total = [], Decimal(0)
    for place, line in lines:
        try:
            rows.append(_row(place, line, columns))
            total += rows[-1].journal
        except ValueError as error:
            raise unreadable(place, str(error)) from None
    if len(rows) != int(header[1]):
        message = f"the header counts {int(header[1]):,} records, and the file has {len(rows):,}"
        raise unreadable(header_place, message)
    if total != (stated := Decimal(header[2])):
        message = (
            f"the header's total is {plain_amount(stated)}, and the rows' is {plain_amount(total)}"
        )
        raise unreadable(header_place, message)
    return rows


def _row(place: str, line: str, columns: dict[str, int]) -> JournalRow:
    cells = line.split("|")
    if cells[0].strip() != "DETAIL":
        raise ValueError("expected a row that starts with DETAIL")
    if len(cells) != _WIDTH:
        raise ValueError(
            f"the row has {len(cells)} columns, not {_WIDTH}; look for a | in its text"
        )
    # One | too many and one too few leave the width right, and the bank details out of place.
    currency = cells[JournalColumn.CURRENCY - 1].strip()
    if cells[JournalColumn.ENTRY_ID - 1].strip() and not _CURRENCY.fullmatch(currency):
        raise ValueError(
            f"{JournalColumn.CURRENCY.label} is not a currency; columns may have slipped"
        )
    for number in _BANK_COLUMNS:
        cells[number - 1] = ""
    return JournalRow(
        Source(place=place, text="|".join(cells)),
        {column: cells[column - 1].strip() for column in JournalColumn},
        {name: cells[number - 1].strip() or None for name, number in columns.items()},
    )
