"""What an engagement may say under `audit`: each check's name and its parameters."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    SerializeAsAny,
    create_model,
    field_validator,
    model_validator,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

from policy.fields import Date, Frozen, Name, WholeNumber, as_list
from policy.money import NonNegative
from policy.terms.basis import Basis
from policy.terms.categories import CategoryName
from policy.terms.share import Share
from policy.terms.vat_numbers import VatCountry
from policy.text import normalise


def _has_words(phrase: str) -> str:
    if not normalise(phrase):
        raise ValueError(f"{phrase!r} has no letter or digit")
    return phrase


PhraseList = Annotated[
    tuple[Annotated[Name, AfterValidator(_has_words)], ...], BeforeValidator(as_list)
]


class Parameters(Frozen):
    """How an engagement sets up an audit check. A check that has any extends this."""

    basis: Basis | None = None


class ReceiptParameters(Parameters):
    """Those of a check that needs the receipts read."""


class SplitLimit(Parameters):
    limit: NonNegative
    days: int = Field(default=2, ge=1, le=7, description="How many days a group may span.")


class DailyCaps(Parameters):
    caps: dict[CategoryName, NonNegative] = Field(
        default_factory=dict, description="Beside the schedule's caps whose unit is a day."
    )


class AgeLimit(Parameters):
    model_config = ConfigDict(serialize_by_alias=True)

    days: WholeNumber = Field(default=60, ge=0, description="An expense may be exactly this old.")
    counted_from: Literal["expense", "trip-end", "month-end"] = Field(
        default="expense", alias="from", description="When the days start to count."
    )


class CeilingLimit(Frozen):
    """The most that an engagement's lines may come to, across claims."""

    amount: NonNegative | None = None
    share_of_fees: Share | None = Field(default=None, description="Of the terms' `fees`.")
    per: Literal["engagement", "year", "month", "claim"] = "engagement"
    category: CategoryName | None = Field(default=None, description="With those below it.")
    unless_approved: bool = Field(
        default=False, description="A line with an approval reference may pass it, and counts."
    )
    basis: Basis | None = None

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if (self.amount is None) == (self.share_of_fees is None):
            raise ValueError("give either amount or share_of_fees")
        return self


class Ceilings(Parameters):
    limits: tuple[CeilingLimit, ...] = Field(min_length=1, max_length=100)


class DatedRate(Frozen):
    model_config = ConfigDict(serialize_by_alias=True)

    start: Date = Field(alias="from")
    rate: NonNegative = Field(description="For one mile, in the currency of the terms.")


class MileageRules(Parameters):
    tolerance: Share = Field(default=Decimal("0.1"), description="Over the route's distance.")
    rates: tuple[DatedRate, ...] = ()

    @field_validator("rates", mode="before")
    @classmethod
    def _may_be_a_mapping(cls, rates: object) -> object:
        if isinstance(rates, Mapping) and "rate" not in rates:
            return [{"from": start, "rate": rate} for start, rate in rates.items()]
        return rates

    @field_validator("rates")
    @classmethod
    def _in_date_order(cls, rates: tuple[DatedRate, ...]) -> tuple[DatedRate, ...]:
        for start, count in Counter(each.start for each in rates).items():
            if count > 1:
                raise ValueError(f"more than one rate starts on {start}")
        return tuple(sorted(rates, key=lambda each: each.start))

    def rate_on(self, day: dt.date) -> DatedRate | None:
        return next((each for each in reversed(self.rates) if each.start <= day), None)


class RateTolerance(Parameters):
    tolerance: Share = Field(default=Decimal("0.03"), description="Of the reference amount.")


class AttendeeRule(Parameters):
    per_person: NonNegative | None = Field(
        default=None, description="A meal over this amount a person needs an attendee list."
    )


class AlcoholShare(Parameters):
    share: Share = Field(default=Decimal("0.25"), description="Of the line. 0 finds any alcohol.")


_CODE_OR_RANGE = re.compile(r"([0-9]{3,4})(?:\s*[-–]\s*([0-9]{3,4}))?")


def _code_range(value: object) -> str:
    if not (match := _CODE_OR_RANGE.fullmatch(str(value).strip())):
        raise ValueError(f"{value!r:.40} is not a code such as 7995 or a range such as 7800-7802")
    ends = [code.zfill(4) for code in match.groups() if code]
    if ends[0] > ends[-1]:
        raise ValueError(f"the range {value} ends before it starts")
    return "-".join(ends)


CodeRange = Annotated[str, BeforeValidator(_code_range)]


class Restrictions(Parameters):
    merchants: PhraseList = Field(default=(), description="Whole words of a merchant's name.")
    mccs: Annotated[tuple[CodeRange, ...], BeforeValidator(as_list)] = Field(
        default=(), description="Codes, and ranges such as 7800-7802."
    )


_USUAL_PERSONAL_ITEMS = """
    minibar honor-bar honour-bar film movie pay-tv pay-per-view video-on-demand
    in-room-entertainment spa massage sauna facial manicure pedicure salon haircut gym fitness
    health-club golf gift-shop souvenir toiletries tobacco cigarettes cigars babysitting pet-fee
"""


class PersonalItems(Parameters):
    items: PhraseList = Field(
        default=tuple(_USUAL_PERSONAL_ITEMS.split()),
        min_length=1,
        description="Replaces the usual list.",
    )


class CabinRule(Parameters):
    min_hours: NonNegative = Field(
        default=Decimal(6), description="A flight this long needs no approval for its cabin."
    )


class CardWindow(Parameters):
    days: int = Field(
        default=3, ge=0, le=31, strict=True, description="From a line's date to its transaction's."
    )


class DateLeeway(ReceiptParameters):
    days: int = Field(default=3, ge=0, description="How far a receipt's date may be from a line's.")
    booking_days: int = Field(default=90, ge=0, description="The same for a hotel or a flight.")


class Rounding(ReceiptParameters):
    rounding: int = Field(
        default=0, ge=0, description="The difference allowed, in the total's last digit."
    )


class VatRules(Parameters):
    country: VatCountry | None = Field(default=None, description="Of numbers with no prefix.")


PARAMETERS: dict[str, type[Parameters]] = {
    "duplicate": Parameters,
    "split-purchase": SplitLimit,
    "daily-total": DailyCaps,
    "claim-age": AgeLimit,
    "ceiling": Ceilings,
    "per-diem": Parameters,
    "mileage": MileageRules,
    "exchange-rate": RateTolerance,
    "attendees": AttendeeRule,
    "alcohol": AlcoholShare,
    "restricted-merchant": Restrictions,
    "personal-items": PersonalItems,
    "cabin": CabinRule,
    "billable-flag": Parameters,
    "after-employment": Parameters,
    "card-match": CardWindow,
    "receipt-match": DateLeeway,
    "receipt-arithmetic": Rounding,
    "vat-invoice": VatRules,
}
"""By the name of the check that takes them."""

_FIELDS: dict[str, Any] = {check: (model, None) for check, model in PARAMETERS.items()}
_AuditKey = create_model("Audit", __base__=Frozen, **_FIELDS)
_ON = (None, True, "true")  # YAML leaves it as text.


def _checks_that_are_on(stated: object) -> dict[str, Parameters]:
    """A check that is named is on, even with null."""
    if isinstance(stated, dict):
        stated = {name: {} if each in _ON else each for name, each in stated.items()}
    validated = _AuditKey.model_validate({} if stated is None else stated)
    return {name: each for name, each in validated if each is not None}


class _SchemaByCheck:
    @staticmethod
    def __get_pydantic_json_schema__(
        _: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return handler(_AuditKey.__pydantic_core_schema__)


AuditSetup = Annotated[
    dict[str, SerializeAsAny[Parameters]], BeforeValidator(_checks_that_are_on), _SchemaByCheck
]
