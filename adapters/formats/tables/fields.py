"""The fields that a column can fill, as fields.yaml lists them."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml

from policy.fields import Frozen

FieldType = Literal[
    "name", "prose", "date", "amount", "count", "currency", "receipt", "reference",
    "mcc", "state", "people", "flag", "miles", "hours", "quantity", "country","files",
]  # fmt: skip

SUPPLIABLE = ("surcharge", "receipt", "approval")
"""Without a column for one of these, the rule that needs it is skipped."""

_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


class Field(Frozen):
    of: Literal["claim", "line"]
    type: FieldType
    required: bool = False
    synonyms: tuple[str, ...] = ()
    audit: bool = False
    """The rules ask for it if they need it, so a doubt leaves it out and stops nothing."""
    in_totals: bool = False
    """Leaving it out would misstate who is owed what."""
    needs: str | None = None
    """The field without whose column this heading probably means something else."""
    stands_in_for: str | None = None
    """The field that its column fills too, where no other column does."""


@cache
def fields() -> Mapping[str, Field]:
    listed = yaml.safe_load(files(__package__).joinpath("fields.yaml").read_bytes())
    return {name: Field.model_validate(each) for name, each in listed.items()}


@cache
def fields_by_synonym() -> Mapping[str, str]:
    return {
        heading_key(heading): name
        for name, field in fields().items()
        for heading in (name, *field.synonyms)
    }


def heading_key(heading: str) -> str:
    """Only the letters and digits, so that "Claim ID" is "claim_id"."""
    return _NOT_A_LETTER_OR_DIGIT.sub("", heading.casefold()) or heading.strip()
