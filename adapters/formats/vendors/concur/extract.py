"""Concur's Standard Accounting Extract. Each report is a claim, and each entry a line."""

import re
from collections import defaultdict
from decimal import Decimal

from adapters.formats.drafts import Draft
from adapters.formats.source import InputFile
from adapters.formats.vendors.concur.details import entry_details, report_details
from adapters.formats.vendors.concur.journal import (
    JournalColumn,
    JournalRow,
    chosen_columns,
    journal_rows,
)
from adapters.formats.vendors.conversion import (
    CASH_ADVANCE,
    VendorImport,
    ascii_start,
    attendees_as_units,
    plain_amount,
    unreadable,
    vendor_format,
)

# An extract without its header is claimed too, or a table reader might quote its bank details.
_SIGNATURE = re.compile(r"(?:EXTRACT\|[0-9-]{8,10}|DETAIL\|[0-9]+)\|")
_REGULAR_OR_TAX_RECEIPT = frozenset({"R", "T"})
_ATTENDEES = (
    JournalColumn.EMPLOYEE_ATTENDEES,
    JournalColumn.SPOUSE_ATTENDEES,
    JournalColumn.BUSINESS_ATTENDEES,
)
# An entry's id alone does not identify it: some extracts repeat one with another date and amount.
_IDENTITY = (
    JournalColumn.REPORT_ID,
    JournalColumn.ENTRY_ID,
    JournalColumn.DATE,
    JournalColumn.TYPE,
    JournalColumn.APPROVED_AMOUNT,
)


def _recognises(file: InputFile) -> bool:
    return _SIGNATURE.match(ascii_start(file)) is not None


def _read(conversion: VendorImport) -> None:
    columns = chosen_columns(conversion)
    entries = defaultdict(list)
    for row in journal_rows(conversion, columns):
        if not (row[JournalColumn.ENTRY_ID] or row[JournalColumn.DATE]):
            message = f"passed over {plain_amount(row.journal)} that belongs to no expense entry"
            conversion.remark(row.source.place, f"{message}, such as a cash advance")
        elif not row[JournalColumn.REPORT_ID]:
            raise unreadable(row.source.place, f"{JournalColumn.REPORT_ID.label} is blank")
        else:
            entries[tuple(row[column] for column in _IDENTITY)].append(row)
    for rows in entries.values():
        first = rows[0]
        draft = conversion.draft(
            first[JournalColumn.REPORT_ID], {"claim_id": first[JournalColumn.REPORT_ID]}
        )
        with draft.reading_row(first.source.place):
            _describe_report(draft, first, conversion)
            _add_entry(draft, rows, conversion)
    _note_unused_receipt_types([rows[0] for rows in entries.values()], conversion)


def _note_unused_receipt_types(entries: list[JournalRow], conversion: VendorImport) -> None:
    """The column is what somebody declared, and a firm may attach images without using it."""
    column = JournalColumn.RECEIPT_TYPE
    declared = {row[column].upper() for row in entries} - {""}
    if not declared:
        for draft in conversion.drafts.values():
            draft.mark_not_supplied("receipt")
    elif not declared & _REGULAR_OR_TAX_RECEIPT:
        message = f"{column.label} gives no entry a receipt; it does not show attached images"
        conversion.remark("", message)


def _describe_report(draft: Draft, row: JournalRow, conversion: VendorImport) -> None:
    draft.require_one_currency(row[JournalColumn.CURRENCY] or None)
    if "claimant" in draft.header:
        return
    draft.header["claimant"] = (
        f"{row[JournalColumn.FIRST_NAME]} {row[JournalColumn.LAST_NAME]}".strip() or None
    )
    draft.header |= report_details(row, conversion)
    if row[JournalColumn.SUBMIT_DATE]:
        draft.header["submitted"] = row.date(JournalColumn.SUBMIT_DATE)
    if row[JournalColumn.REPORT_TOTAL]:
        draft.header["stated_total"] = plain_amount(row.number(JournalColumn.REPORT_TOTAL))


def _add_entry(draft: Draft, rows: list[JournalRow], conversion: VendorImport) -> None:
    entry = rows[0]
    amount = entry.number(JournalColumn.APPROVED_AMOUNT)
    is_personal = entry[JournalColumn.PERSONAL].upper() == "Y"
    if is_personal or CASH_ADVANCE.fullmatch(entry[JournalColumn.TYPE]):
        draft.header["stated_total"] = None
        kind = "personal expense" if is_personal else "cash advance"
        for row in rows:
            conversion.remark(row.source.place, f"passed over a row of a {kind}")
        return
    journal = _journal_total(rows)
    if amount > 0 and journal == -amount:
        amount, draft.header["stated_total"] = journal, None
    elif journal != amount:
        conversion.remark(
            entry.source.place,
            f"the entry's journal rows add up to {plain_amount(journal)}; "
            f"its approved amount, {plain_amount(amount)}, is what is checked",
        )
    shares = defaultdict(list)
    for row in rows:
        shares[tuple(row.chosen.values())].append(row)
    if len(shares) > 1 and journal != amount:
        raise ValueError("the entry is shared between matters, and the shares do not add up to it")
    for share in shares.values():
        first, *others = share
        _add_line(draft, first, amount if len(shares) == 1 else _journal_total(share), conversion)
        for row in others:
            message = f"a further journal row of the entry on {first.source.place}; counted once"
            conversion.remark(row.source.place, message)


def _journal_total(rows: list[JournalRow]) -> Decimal:
    return sum((row.journal for row in rows), Decimal(0))


def _add_line(draft: Draft, row: JournalRow, amount: Decimal, conversion: VendorImport) -> None:
    attendees = sum(row.count(column) for column in _ATTENDEES)
    fields = {
        "line_id": row[JournalColumn.ENTRY_ID] or None,
        "date": row.date(JournalColumn.DATE),
        "category": row[JournalColumn.TYPE],
        "units": attendees_as_units(row[JournalColumn.TYPE], attendees),
        "amount": plain_amount(amount),
        "receipt": row[JournalColumn.RECEIPT_TYPE].upper() in _REGULAR_OR_TAX_RECEIPT,
        "approval": row[JournalColumn.TRAVEL_REQUEST] or None,
        "description": row[JournalColumn.DESCRIPTION],
    }
    draft.add_line(row.source, fields | entry_details(row, amount, conversion) | row.chosen)


CONCUR_EXTRACT = vendor_format("concur-extract", _recognises, _read)
