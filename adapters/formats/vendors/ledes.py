"""LEDES 1998B and 98BI invoices. Each invoice's expense lines are one claim."""

import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal

from adapters.formats.drafts import Draft
from adapters.formats.encoding import file_text
from adapters.formats.source import InputFile
from adapters.formats.vendors.conversion import (
    VendorImport,
    ascii_start,
    plain_amount,
    unreadable,
    vendor_format,
)
from policy.fields import Source

Row = dict[str, str]

_SIGNATURE = re.compile(r"LEDES ?(?:19)?98BI?(?: V\d)?\s*\[\]", re.IGNORECASE)
_RECORD_END = re.compile(r"\[\](?=[ \t]*(?:[\r\n]|\Z)|[0-9]{8}\||INVOICE_DATE\|)")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,15}(?:\.[0-9]{0,12})?|\.[0-9]{1,12})")
_DATE = re.compile(r"[0-9]{8}")
_KIND = "EXP/FEE/INV_ADJ_TYPE"
_REQUIRED = ("INVOICE_NUMBER", _KIND, "LINE_ITEM_DATE", "LINE_ITEM_TOTAL")
_COUNTED_IN_PAGES = frozenset({"E101", "E104"})  # Copying and faxes.
# Deliveries and meals. Under other codes the quantity may be miles, pages or minutes.
_COUNTED_AS_IN_A_SCHEDULE = frozenset({"E107", "E111"})
_ROUNDING = Decimal("0.01")


def _read(conversion: VendorImport) -> None:
    columns = {"matter": "LAW_FIRM_MATTER_ID"} | {
        name: heading.upper() for name, heading in conversion.chosen_columns().items()
    }
    records = _records(conversion)
    headings = _headings(records)
    for name, heading in conversion.chosen_columns().items():
        if columns[name] not in headings:
            raise unreadable("", f"--column {name}: there is no field {heading!r:.60}")
    fees = 0
    for source in records:
        cells = [cell.strip() for cell in source.text.removesuffix("[]").split("|")]
        row = dict(zip(headings, cells, strict=False))
        if len(cells) != len(headings):
            raise unreadable(
                source.place,
                f"the record has {len(cells)} fields and the header has {len(headings)}; "
                "look for a | in a description, or a missing []",
            )
        draft = invoice_of(row, source, conversion)
        kind = row[_KIND].upper()
        with draft.reading_row(source.place):
            if kind == "E":
                add_expense(draft, row, source, columns, conversion)
                continue
            draft.header["stated_total"] = None  # It covers more than the expenses.
            if kind == "IE":
                _report_adjustment(draft, row, source, conversion)
            elif kind in {"F", "IF"}:
                fees += 1
            else:
                raise ValueError(f"{_KIND} is {kind!r:.20}; expected E, F, IE or IF")
    if fees:
        lines = "1 fee line" if fees == 1 else f"{fees:,} fee lines"
        conversion.remark("", f"passed over {lines} (types F and IF); only expenses are checked")


def _records(conversion: VendorImport) -> Iterator[Source]:
    """A record ends at [], so a description may run over several lines."""
    text = file_text(conversion.file, conversion.options)
    number, start = 1, 0
    for ending in _RECORD_END.finditer(text):
        stretch = text[start : ending.end()]
        record = stretch.lstrip()
        number += len(_LINE_BREAK.findall(stretch, 0, len(stretch) - len(record)))
        yield Source(place=f"line {number}", text=record)
        number += len(_LINE_BREAK.findall(record))
        start = ending.end()
    if rest := text[start:].lstrip():
        number += len(_LINE_BREAK.findall(text, start, len(text) - len(rest)))
        message = "the record does not end with []; the file may have been cut short"
        raise unreadable(f"line {number}", message)


def _headings(records: Iterator[Source]) -> list[str]:
    next(records, None)
    header = next(records, Source(place="line 2", text=""))
    headings = [name.strip().upper() for name in header.text.removesuffix("[]").split("|")]
    if missing := [name for name in _REQUIRED if name not in headings]:
        raise unreadable(header.place, f"the header lacks {', '.join(missing)}")
    if len(set(headings)) < len(headings):
        raise unreadable(header.place, "the header names a field twice")
    return headings


def invoice_of(row: Row, source: Source, conversion: VendorImport) -> Draft:
    if not row["INVOICE_NUMBER"]:
        raise unreadable(source.place, "INVOICE_NUMBER is blank")
    claim_id = "-".join(filter(None, [row.get("LAW_FIRM_ID"), row["INVOICE_NUMBER"]]))
    is_first = row["INVOICE_NUMBER"] not in conversion.drafts
    draft = conversion.draft(row["INVOICE_NUMBER"], {"claim_id": claim_id})
    with draft.reading_row(source.place):
        if is_first:
            draft.header["claimant"] = row.get("LAW_FIRM_NAME") or None
            draft.header["client"] = row.get("CLIENT_NAME") or row.get("CLIENT_ID") or None
            draft.header["notes"] = row.get("INVOICE_DESCRIPTION")
            if row.get("INVOICE_DATE"):
                draft.header["submitted"] = _date(row, "INVOICE_DATE")
            if row.get("INVOICE_TOTAL"):
                draft.header["stated_total"] = plain_amount(_number(row, "INVOICE_TOTAL"))
        elif draft.header["claim_id"] != claim_id and row.get("LAW_FIRM_ID"):
            raise ValueError("an earlier row of this invoice has another LAW_FIRM_ID")
    return draft


def add_expense(
    draft: Draft, row: Row, source: Source, columns: Row, conversion: VendorImport
) -> None:
    draft.require_one_currency(row.get("INVOICE_CURRENCY", "").upper() or None)
    total = _number(row, "LINE_ITEM_TOTAL")
    quantity = _number_or_zero(row, "LINE_ITEM_NUMBER_OF_UNITS")
    price = _number_or_zero(row, "LINE_ITEM_UNIT_COST")
    adjustment = _number_or_zero(row, "LINE_ITEM_ADJUSTMENT_AMOUNT")
    tax = _number_or_zero(row, "LINE_ITEM_TAX_TOTAL")
    worked_out = quantity * price + adjustment + tax
    if quantity and price and abs(total - worked_out) > _ROUNDING:
        conversion.remark(
            source.place,
            f"units × unit cost + adjustment + tax is {plain_amount(worked_out)}; "
            f"the line's total, {plain_amount(total)}, is what is checked",
        )
    code = row.get("LINE_ITEM_EXPENSE_CODE", "")
    # With a unit cost of 1, the quantity is the amount over again.
    is_count = quantity >= 1 and quantity == int(quantity) and price != 1
    fields = {
        "line_id": row.get("LINE_ITEM_NUMBER") or None,
        "date": _date(row, "LINE_ITEM_DATE"),
        "category": code,
        "units": int(quantity) if is_count and code.upper() in _COUNTED_AS_IN_A_SCHEDULE else None,
        "quantity": int(quantity) if is_count and code.upper() in _COUNTED_IN_PAGES else None,
        "amount": plain_amount(total),
        "surcharge": f"adjustment of {plain_amount(adjustment)}" if adjustment > 0 else None,
        "tax": plain_amount(tax) if tax else None,
        "description": row.get("LINE_ITEM_DESCRIPTION"),
    }
    draft.add_line(source, fields | {name: row.get(key) or None for name, key in columns.items()})


def _report_adjustment(draft: Draft, row: Row, source: Source, conversion: VendorImport) -> None:
    total = _number(row, "LINE_ITEM_TOTAL")
    if total > 0:
        # It may be a markup on any of the invoice's expenses.
        draft.mark_not_supplied("surcharge")
    conversion.remark(
        source.place,
        f"passed over an adjustment of {plain_amount(total)} to all the expenses of invoice "
        f"{row['INVOICE_NUMBER']} (type IE): {source.text}",
    )


def _number(row: Row, name: str) -> Decimal:
    if not _NUMBER.fullmatch(row[name]):
        raise ValueError(f"{name} is {row[name]!r:.40}; expected a number such as 1234.50")
    return Decimal(row[name])


def _number_or_zero(row: Row, name: str) -> Decimal:
    return _number(row, name) if row.get(name) else Decimal(0)


def _date(row: Row, name: str) -> dt.date:
    try:
        return dt.date.fromisoformat(row[name] if _DATE.fullmatch(row[name]) else "")
    except ValueError:
        raise ValueError(f"{name} is {row[name]!r:.40}; expected a date as YYYYMMDD") from None


def _recognises(file: InputFile) -> bool:
    return _SIGNATURE.match(ascii_start(file)) is not None


LEDES = vendor_format("ledes", _recognises, _read, not_supplied=("approval", "receipt"))
