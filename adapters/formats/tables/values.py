"""Readers of a spreadsheet's values.

`decimal_mark_of` and `date_order_of` look at a whole column, and raise `CheckError` where it
stays ambiguous. Each `read_…` takes one cell, and raises `ValueError` with the cause.
"""

from adapters.formats.tables.amounts import (
    WrittenAmount,
    currencies_of,
    decimal_mark_of,
    read_amount,
)
from adapters.formats.tables.cells import read_name, read_text, read_whole_number, read_yes_no
from adapters.formats.tables.dates import date_order_of, read_date

__all__ = [
    "WrittenAmount",
    "currencies_of",
    "date_order_of",
    "decimal_mark_of",
    "read_amount",
    "read_date",
    "read_name",
    "read_text",
    "read_whole_number",
    "read_yes_no",
]
