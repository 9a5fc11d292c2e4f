"""Concur Expense v4 JSON: a report's expenses, one expense, or an expense's itemizations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from adapters.formats.drafts import Draft
from adapters.formats.encoding import file_text
from adapters.formats.source import InputFile
from adapters.formats.vendors.concur.details import expense_details
from adapters.formats.vendors.conversion import (
    VendorImport,
    attendees_as_units,
    plain_amount,
    standard_unit,
    unreadable,
    vendor_format,
)
from adapters.formats.vendors.json_rows import sources, vendor_keys
from adapters.parsing.strict_json import load_json
from policy.errors import ErrorCode
from policy.fields import Date, Name, OptionalDate, OptionalName, Source, Text, validated
from policy.money import StatedAmount

_REPORT_IN_LINK = re.compile(r"/reports/(\w+)")
_GUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


class _Concur(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class _Link(_Concur):
    rel: Text = ""
    href: Text = ""


class _Identity(_Concur):
    expense_id: Name
    links: list[_Link] | None = None

    @property
    def report_id(self) -> str | None:
        found = _REPORT_IN_LINK.search(" ".join(link.href for link in self.links or ()))
        return found[1] if found else None


class _Money(_Concur):
    value: StatedAmount
    currency_code: Name


class _Type(_Concur):
    id: Text = ""
    name: Text = ""


class _CustomField(_Concur):
    id: Text = ""
    value: str | int | None = None
    list_item_url: Text = ""

    @property
    def is_only_an_id(self) -> bool:
        return bool(self.list_item_url and _GUID.fullmatch(str(self.value).strip()))


class _Travel(_Concur):
    hotel_checkin_date: OptionalDate = None
    hotel_checkout_date: OptionalDate = None


class _Expense(_Concur):
    expense_id: Name
    parent_expense_id: OptionalName = None
    transaction_date: Date
    expense_type: _Type | None = None
    business_purpose: Text = ""
    posted_amount: _Money
    claimed_amount: _Money | None = None
    is_personal_expense: bool | None = None
    attendee_count: int | None = Field(default=None, ge=0, strict=True)
    receipt_image_id: OptionalName = None
    ereceipt_image_id: OptionalName = None
    is_paper_receipt_received: bool | None = None
    has_missing_receipt_declaration: bool | None = None
    receipt_type: _Type | None = None
    authorization_request_expense_id: OptionalName = None
    travel: _Travel | None = None
    custom_data: list[_CustomField] | None = None

    @property
    def category(self) -> str:
        return (self.expense_type.name or self.expense_type.id) if self.expense_type else ""

    @property
    def has_receipt(self) -> bool:
        is_declared = self.receipt_type is not None and self.receipt_type.id in {"R", "T"}
        is_held = self.receipt_image_id or self.ereceipt_image_id or self.is_paper_receipt_received
        return (is_declared or bool(is_held)) and not self.has_missing_receipt_declaration

    @property
    def units(self) -> int | None:
        # An itemization is one night's charge, whatever the length of the stay.
        if self.travel and standard_unit(self.category) == "night" and not self.parent_expense_id:
            first, last = self.travel.hotel_checkin_date, self.travel.hotel_checkout_date
            return (last - first).days if first and last and last > first else None
        return attendees_as_units(self.category, self.attendee_count)

    def custom_field(self, field_id: str) -> _CustomField:
        fields = {each.id.lower(): each for each in self.custom_data or ()}
        return fields.get(field_id.lower()) or _CustomField()

    def custom(self, field_id: str) -> str | None:
        return str(self.custom_field(field_id).value or "").strip() or None


def _recognises(file: InputFile) -> bool:
    keys = vendor_keys(file, hints=("expenseId", "reportId"))
    return "expenseId" in keys or {"reportId", "reportTotal"} <= keys


def _read(conversion: VendorImport) -> None:
    expenses: dict[str, tuple[_Expense, Source, Draft]] = {}
    rows: dict[str | None, object] = {}
    for row, source, is_listed in _rows(conversion):
        identity = validated(_Identity, row, ErrorCode.MALFORMED, at=source.place)
        draft = _report(identity, is_listed, conversion)
        with draft.reading_row(source.place):
            expense = validated(_Expense, row, ErrorCode.INVALID_CLAIM, at=source.place)
            if expense.expense_id in expenses:
                raise ValueError(f"the same expenseId as {expenses[expense.expense_id][1].place}")
            expenses[expense.expense_id] = expense, source, draft
            rows[expense.expense_id] = row
    itemized: dict[str, Decimal] = defaultdict(Decimal)
    for expense, _, _ in expenses.values():
        if expense.parent_expense_id and expense.parent_expense_id != expense.expense_id:
            itemized[expense.parent_expense_id] += expense.posted_amount.value
    _require_custom_fields([expense for expense, _, _ in expenses.values()], conversion)
    for expense, source, draft in expenses.values():
        with draft.reading_row(source.place):
            if _is_checked(expense, source, itemized.get(expense.expense_id), conversion):
                row, parent = rows[expense.expense_id], rows.get(expense.parent_expense_id)
                facts = expense_details(row, parent, source.place, conversion)
                _add_expense(draft, expense, source, facts, conversion)


def _rows(conversion: VendorImport) -> Iterator[tuple[object, Source, bool]]:
    text = file_text(conversion.file, conversion.options)
    data = load_json(text)
    is_list = isinstance(data, list)
    rows = data if is_list else [data]
    if rows and isinstance(rows[0], dict) and "reportId" in rows[0] and "expenseId" not in rows[0]:
        raise unreadable(
            "",
            "this is a Concur report's header, which holds no expenses; "
            "give the reply to GET …/reports/{reportId}/expenses",
        )
    whole = [Source(place="expense", text=text.strip())]
    cited = sources(text, text.index("["), "expenses") if is_list else whole
    for row, source in zip(rows, cited, strict=True):
        yield row, source, is_list


def _require_custom_fields(expenses: list[_Expense], conversion: VendorImport) -> None:
    for name, field_id in conversion.chosen_columns().items():
        if expenses and not any(expense.custom(field_id) for expense in expenses):
            message = f"no expense has a custom field {field_id!r:.60}"
            cause = "Concur gives customData in an expense's detail, not in the list"
            raise unreadable("", f"--column {name}: {message}; {cause}")
        if any(expense.custom_field(field_id).is_only_an_id for expense in expenses):
            message = f"{field_id!r:.60} is a list field, which holds its item's GUID, not its name"
            remedy = "put the item's code in its value, or choose a text field"
            raise unreadable("", f"--column {name}: {message}; {remedy}")


def _report(identity: _Identity, is_listed: bool, conversion: VendorImport) -> Draft:
    """Part of a report gets an id of its own, or it would replace the whole report's claim."""
    is_whole = is_listed and any(link.rel == "itemizations" for link in identity.links or ())
    parts = [identity.report_id, None if is_whole and identity.report_id else identity.expense_id]
    return conversion.draft(identity.report_id, {"claim_id": "-".join(filter(None, parts))})


def _is_checked(
    expense: _Expense, source: Source, itemized: Decimal | None, conversion: VendorImport
) -> bool:
    posted = expense.posted_amount
    claimed = expense.claimed_amount or posted
    shown = f"{plain_amount(posted.value)} {posted.currency_code}"
    if itemized is not None:
        if itemized != posted.value:
            raise ValueError(f"its itemizations add up to {plain_amount(itemized)}, not {shown}")
        conversion.remark(source.place, f"passed over {shown}; its itemizations are checked")
        return False
    if expense.is_personal_expense:
        conversion.remark(source.place, f"passed over a personal expense of {shown}")
        return False
    if claimed.value != posted.value:
        message = f"only {plain_amount(claimed.value)} of {shown} is claimed, and that is checked"
        conversion.remark(source.place, message)
    return True


def _add_expense(
    draft: Draft,
    expense: _Expense,
    source: Source,
    facts: dict[str, object],
    conversion: VendorImport,
) -> None:
    claimed = expense.claimed_amount or expense.posted_amount
    draft.require_one_currency(claimed.currency_code)
    fields = {
        "line_id": expense.expense_id,
        "date": expense.transaction_date,
        "category": expense.category,
        "units": expense.units,
        "amount": plain_amount(claimed.value),
        "receipt": expense.has_receipt,
        "approval": expense.authorization_request_expense_id,
        "description": expense.business_purpose,
    }
    chosen = {name: expense.custom(key) for name, key in conversion.chosen_columns().items()}
    draft.add_line(source, fields | facts | chosen)


CONCUR = vendor_format("concur", _recognises, _read)
