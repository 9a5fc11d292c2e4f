"""A claim as its sender states it."""

import hashlib
import json
import re
from collections import Counter
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, JsonValue, field_validator, model_validator

from policy.claims.details import (
    BY_HASH,
    FileName,
    Item,
    Label,
    MerchantCode,
    Names,
    PaidBy,
    Quantity,
    Sha256,
    Trip,
    placeholder_as_none,
)
from policy.fields import (
    Date,
    Name,
    OptionalDate,
    OptionalName,
    Source,
    Submitted,
    Text,
    WholeNumber,
    as_list,
    blank_as_none,
    integer_as_text,
    whole_number,
)
from policy.money import CurrencyCode, StatedAmount
from policy.terms.engagement import Engagement

MOST_UNITS = 1_000_000

# Taking "n/a" for an approval reference would let money through.
_NONE = re.compile(r"(?:none|no|n|n/a|na|nil|null|false|[-–—]|[$£€]?0+(?:\.0+)?%?)?", re.IGNORECASE)
_NOT_YET = frozenset({"pending", "requested", "tba", "tbc", "tbd", "?"})
_COUNT = re.compile(r"\s*[0-9]+\s*")


def _is_none(value: object) -> bool:
    return not value or (isinstance(value, str) and bool(_NONE.fullmatch(value.strip())))


def _surcharge(value: object) -> object:
    if _is_none(value):
        return None
    return str(value).lower() if isinstance(value, int | Decimal) else value


def _approval(value: object) -> object:
    is_awaited = isinstance(value, str) and value.strip().casefold() in _NOT_YET
    return None if is_awaited or _is_none(value) else value


def _country(value: object) -> object:
    """In capitals, NO is Norway. NA is more often "not applicable" than Namibia."""
    return value if value == "NO" else placeholder_as_none(value)


def _units(value: object) -> object:
    return 1 if blank_as_none(value) is None else whole_number(value)


def _echoed(value: object) -> object:
    """Numbers are parsed as Decimals for the amounts' sake; in metadata they stay numbers."""
    return {} if value is None else json.loads(json.dumps(value, default=float, allow_nan=False))


Metadata = Annotated[dict[str, JsonValue], BeforeValidator(_echoed)]
OptionalAmount = Annotated[StatedAmount | None, BeforeValidator(blank_as_none)]
OptionalCurrency = Annotated[CurrencyCode | None, BeforeValidator(blank_as_none)]
Flag = Annotated[bool, BeforeValidator(lambda value: False if _is_none(value) else value)]
Suppliable = Literal["matter", "surcharge", "receipt", "approval"]


class Line(Submitted):
    line: Annotated[int, Field(ge=0, lt=2**63), BeforeValidator(whole_number)] = Field(
        default=1, description="Defaults to the line's position."
    )
    line_id: OptionalName = None
    date: Date
    category: Annotated[Text, Field(max_length=200), BeforeValidator(integer_as_text)] = ""
    matter: OptionalName = None
    units: Annotated[int, Field(ge=0, le=MOST_UNITS), BeforeValidator(_units)] = 1
    amount: StatedAmount
    currency: OptionalCurrency = Field(default=None, description="Defaults to the claim's.")
    surcharge: Annotated[OptionalName, BeforeValidator(_surcharge)] = None
    receipt: Flag = False
    approval: Annotated[OptionalName, BeforeValidator(_approval)] = None
    description: Text = ""
    source: Source | None = Field(
        default=None, description="The row to cite, for a claim converted from another format."
    )

    merchant: Label = None
    mcc: Annotated[MerchantCode | None, BeforeValidator(placeholder_as_none)] = None
    city: Label = None
    state: Label = None
    country: Annotated[Name | None, BeforeValidator(_country)] = None
    attendees: Names = ()
    attendee_count: Annotated[WholeNumber, Field(ge=0, le=MOST_UNITS)] | None = None
    purpose: Annotated[Text, BeforeValidator(placeholder_as_none)] = ""
    paid_by: PaidBy = None
    personal: Flag = False
    billable: Annotated[bool | None, BeforeValidator(blank_as_none)] = None
    miles: Quantity = None
    quantity: Quantity = Field(default=None, description="Of a row's miles, kilometres or pages.")
    distance: Quantity = Field(default=None, description="In miles from base.")
    trip_days: Quantity = Field(default=None, description="Defaults to those of the claim's trip.")
    route_miles: Quantity = None
    flight_hours: Quantity = None
    original_amount: OptionalAmount = None
    original_currency: OptionalCurrency = None
    items: Annotated[tuple[Item, ...], BeforeValidator(lambda value: value or ())] = ()
    tax: OptionalAmount = None
    supplier_vat_number: Label = None
    card_transaction_id: Label = None
    attachments: Annotated[tuple[FileName, ...], BeforeValidator(as_list)] = Field(
        default=(), max_length=20
    )

    @model_validator(mode="before")
    @classmethod
    def _attendees_may_be_a_count(cls, line: object) -> object:
        if isinstance(line, dict) and _COUNT.fullmatch(str(line.get("attendees"))):
            return {"attendee_count": line["attendees"], **line, "attendees": ()}
        return line


class Claim(Submitted):
    claim_id: Name
    claimant: OptionalName = None
    grade: Label = None
    client: OptionalName = None
    currency: OptionalCurrency = None
    submitted: OptionalDate = None
    engagement_id: OptionalName = None
    engagement: Engagement | None = None
    notes: Text = ""
    stated_total: OptionalAmount = None
    not_supplied: tuple[Suppliable, ...] = ()
    source_version: WholeNumber | None = None
    metadata: Metadata = Field(default_factory=dict)
    trip: Trip | None = None
    employment_end: OptionalDate = None
    cash_advance: Quantity = None
    attachment_sha256: dict[FileName, Sha256] = Field(
        default_factory=dict, description="The content hash of each attachment, by its name."
    )
    lines: tuple[Line, ...] = Field(min_length=1)

    @field_validator("lines", mode="before")
    @classmethod
    def _number_by_position(cls, lines: object) -> object:
        if not isinstance(lines, list | tuple):
            return lines
        return [
            {**line, "line": position}
            if isinstance(line, dict) and line.get("line") is None
            else line
            for position, line in enumerate(lines, start=1)
        ]

    @field_validator("lines")
    @classmethod
    def _numbers_do_not_repeat(cls, lines: tuple[Line, ...]) -> tuple[Line, ...]:
        seen: set[int] = set()
        for line in lines:
            if line.line in seen:
                raise ValueError(f"line number {line.line} is used more than once")
            seen.add(line.line)
        return lines

    def sha256_of(self, attachment: str) -> str | None:
        """None for a file whose content never reached us."""
        if attachment.startswith(BY_HASH):
            return attachment.removeprefix(BY_HASH).lower()
        return self.attachment_sha256.get(attachment)

    def fingerprints(self) -> dict[int, str]:
        """Identify each line by its content, so that it is known again after renumbering."""
        occurrences: Counter[str] = Counter()
        prints = {}
        for line in self.lines:
            facts = (
                line.date,
                line.category,
                line.units,
                line.amount.normalize(),
                line.description,
            )
            digest = hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()[:24]
            occurrences[digest] += 1
            prints[line.line] = f"{digest}-{occurrences[digest]}"
        return prints
