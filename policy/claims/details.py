"""The optional facts about a line or a claim that the audit checks look at."""

import re
from enum import StrEnum
from typing import Annotated, Self

from pydantic import AliasChoices, BeforeValidator, Field, StringConstraints, model_validator

from policy.fields import (
    Date,
    Name,
    OptionalName,
    Submitted,
    as_list,
    blank_as_none,
    integer_as_text,
)
from policy.money import NonNegative, StatedAmount
from policy.text import normalise

BY_HASH = "sha256:"
"""Opens the name of an attachment that was uploaded, and is known only by its content."""

# Taking "n/a" for a card transaction's id would move a line out of the claimant's balance.
_PLACEHOLDER = re.compile(r"[-–—?]*|n/?a|none|no|nil|null|unknown|0", re.IGNORECASE)


class Payer(StrEnum):
    CLAIMANT = "claimant"
    COMPANY = "company"
    COMPANY_CARD = "company-card"


_PAYER_NAMES = {
    Payer.CLAIMANT: "employee self own personal cash personal-card own-account out-of-pocket "
    "own-card personal-credit-card personal-debit-card",
    Payer.COMPANY: "firm employer company-account company-paid direct-bill",
    Payer.COMPANY_CARD: "card corporate corporate-card firm-card "
    "company-credit-card corporate-credit-card purchasing-card p-card",
}
_PAYERS = {name: payer for payer, names in _PAYER_NAMES.items() for name in names.split()}


class Item(Submitted):
    """A row of an itemised bill or a hotel folio."""

    description: Name = Field(validation_alias=AliasChoices("description", "name"))
    amount: StatedAmount
    category: OptionalName = None


class Trip(Submitted):
    start: Date
    end: Date

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.end < self.start:
            raise ValueError(f"end {self.end} is before start {self.start}")
        return self


def placeholder_as_none(value: object) -> object:
    return None if isinstance(value, str) and _PLACEHOLDER.fullmatch(value.strip()) else value


def _payer(value: object) -> object:
    if not isinstance(value, str):
        return value
    name = normalise(value)
    return _PAYERS.get(name, name) if name and placeholder_as_none(value) else None


def _merchant_code(value: object) -> object:
    """A spreadsheet drops the leading zero of a code such as 0742."""
    text = integer_as_text(value)
    if isinstance(text, str) and re.fullmatch(r"[0-9]{3,4}", text.strip()):
        return text.strip().zfill(4)
    raise ValueError(f"{value!r:.40} is not a merchant category code of four digits")


def _names(value: object) -> object:
    if not isinstance(listed := as_list(value), list | tuple):
        return listed
    names = (each.get("name", each) if isinstance(each, dict) else each for each in listed)
    return [each for each in names if placeholder_as_none(each) is not None]


PaidBy = Annotated[Payer | None, BeforeValidator(_payer)]
MerchantCode = Annotated[str, BeforeValidator(_merchant_code)]
Quantity = Annotated[NonNegative | None, BeforeValidator(blank_as_none)]
Label = Annotated[Name | None, BeforeValidator(placeholder_as_none)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_names)]
FileName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
