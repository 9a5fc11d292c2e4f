"""Xero's expense claims, from its Accounting API. Each line item of a receipt is a line."""

import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_pascal

from adapters.formats.drafts import Draft
from adapters.formats.encoding import file_text
from adapters.formats.source import InputFile
from adapters.formats.vendors.conversion import (
    VendorImport,
    plain_amount,
    unreadable,
    vendor_format,
)
from adapters.formats.vendors.json_rows import sources, vendor_keys
from adapters.parsing.json_spans import members
from adapters.parsing.strict_json import load_json
from policy.errors import ErrorCode
from policy.fields import Date, Name, OptionalName, Source, Text, validated
from policy.money import StatedAmount

_NOT_CLAIMED = frozenset({"VOIDED", "DELETED", "DECLINED"})
_MILLISECONDS = re.compile(r"/Date\(([0-9]{1,13})(?:\+0000)?\)/")


def _day(value: object) -> object:
    """Xero writes a day as its midnight in UTC: `/Date(1552348800000+0000)/`."""
    if isinstance(value, str) and (found := _MILLISECONDS.fullmatch(value)):
        return str(dt.date(1970, 1, 1) + dt.timedelta(milliseconds=int(found[1])))
    return value.removesuffix("T00:00:00") if isinstance(value, str) else value


class _Xero(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal, defer_build=True)


class _XeroReply(_Xero):
    expense_claims: list[object]


class _ClaimIdentity(_Xero):
    id: Name = Field(alias="ExpenseClaimID")
    status: Text = ""


class _User(_Xero):
    first_name: Text = ""
    last_name: Text = ""

    @property
    def name(self) -> str | None:
        return " ".join(f"{self.first_name} {self.last_name}".split()) or None


class _Contact(_Xero):
    name: Text = ""


class _Tracking(_Xero):
    name: Text = ""
    option: OptionalName = None


class _LineItem(_Xero):
    id: OptionalName = Field(default=None, alias="LineItemID")
    description: Text = ""
    account_code: Text = ""
    line_amount: StatedAmount
    tax_amount: StatedAmount | None = None
    tracking: list[_Tracking] | None = None

    def tracked(self, category: str) -> str | None:
        options = {each.name.strip().casefold(): each.option for each in self.tracking or ()}
        return options.get(category.casefold())


class _XeroReceipt(_Xero):
    status: Text = ""
    date: Annotated[Date, BeforeValidator(_day)]
    contact: _Contact | None = None
    line_amount_types: Literal["Exclusive", "Inclusive", "NoTax"] = "Exclusive"
    line_items: list[_LineItem] | None = None
    total: StatedAmount | None = None
    has_attachments: bool | None = None

    def paid_for(self, item: _LineItem) -> Decimal:
        adds_tax = self.line_amount_types == "Exclusive"
        return item.line_amount + (item.tax_amount or 0) if adds_tax else item.line_amount


class _XeroClaim(_Xero):
    user: _User | None = None
    receipts: list[_XeroReceipt] | None = None
    total: StatedAmount | None = None


def _recognises(file: InputFile) -> bool:
    return "ExpenseClaims" in vendor_keys(file, hints=("ExpenseClaims",))


def _read(conversion: VendorImport) -> None:
    text = file_text(conversion.file, conversion.options)
    reply = validated(_XeroReply, load_json(text), ErrorCode.MALFORMED)
    cited = _inside(Source(place="", text=text.strip()), "ExpenseClaims")
    places: dict[str, str] = {}
    for row, source in zip(reply.expense_claims, cited, strict=True):
        identity = validated(_ClaimIdentity, row, ErrorCode.MALFORMED, at=source.place)
        if identity.status in _NOT_CLAIMED:
            conversion.remark(source.place, f"passed over a {identity.status.lower()} claim")
            continue
        draft = conversion.draft(identity.id, {"claim_id": identity.id})
        with draft.reading_row(source.place):
            if places.setdefault(identity.id, source.place) != source.place:
                raise ValueError(f"the same ExpenseClaimID as {places[identity.id]}")
            claim = validated(_XeroClaim, row, ErrorCode.INVALID_CLAIM, at=source.place)
            _add_claim(draft, claim, source, conversion)
    _require_tracking(conversion)


def _inside(outer: Source, key: str) -> Iterator[Source]:
    """A citation for each item of one of an object's lists."""
    start = dict(members(outer.text, outer.text.index("{")))[key]
    return sources(outer.text, start, f"{outer.place}.{key}".removeprefix("."))


def _add_claim(draft: Draft, claim: _XeroClaim, source: Source, conversion: VendorImport) -> None:
    if not claim.receipts or not all(receipt.line_items for receipt in claim.receipts):
        raise ValueError(
            "the claim's receipts or their LineItems are missing; "
            "give the reply to GET /ExpenseClaims/{ExpenseClaimID}"
        )
    draft.header["claimant"] = claim.user and claim.user.name
    draft.header["stated_total"] = None if claim.total is None else plain_amount(claim.total)
    for receipt, cited in zip(claim.receipts, _inside(source, "Receipts"), strict=True):
        if receipt.status in _NOT_CLAIMED:
            conversion.remark(cited.place, f"passed over a {receipt.status.lower()} receipt")
            draft.header["stated_total"] = None
        else:
            with draft.reading_row(cited.place):
                _add_receipt(draft, receipt, cited, conversion)


def _add_receipt(
    draft: Draft, receipt: _XeroReceipt, source: Source, conversion: VendorImport
) -> None:
    items = receipt.line_items or []
    paid = sum(map(receipt.paid_for, items), Decimal(0))
    if receipt.total is not None and paid != receipt.total:
        raise ValueError(
            f"its line items add up to {plain_amount(paid)} with tax, "
            f"and its Total is {plain_amount(receipt.total)}"
        )
    for item, cited in zip(items, _inside(source, "LineItems"), strict=True):
        fields: dict[str, object] = {
            "line_id": item.id,
            "date": receipt.date,
            "category": item.account_code,
            "amount": plain_amount(receipt.paid_for(item)),
            "receipt": bool(receipt.has_attachments),
            "description": item.description,
        }
        facts = {
            "merchant": receipt.contact and receipt.contact.name,
            "tax": item.tax_amount or None,
        }
        chosen = {name: item.tracked(each) for name, each in conversion.chosen_columns().items()}
        draft.add_line(cited, fields | conversion.details(cited.place, facts) | chosen)


def _require_tracking(conversion: VendorImport) -> None:
    drafts = [draft for draft in conversion.drafts.values() if draft.lines]
    for name, category in conversion.chosen_columns().items():
        if drafts and not any(name in line for draft in drafts for line in draft.lines):
            message = f"no line item has a tracking category {category!r:.60}"
            raise unreadable("", f"--column {name}: {message}")


XERO = vendor_format("xero", _recognises, _read)
