"""The rows of a schedule, and the limits that a row may take over from the engagement."""

from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    TypeAdapter,
    model_validator,
)

from policy.fields import Frozen, Name, OptionalName, Source
from policy.money import NonNegative
from policy.terms.basis import Basis
from policy.terms.categories import CategoryName
from policy.terms.share import Share
from policy.terms.when import ALWAYS, OptionalWhen
from policy.text import normalise

Measure = Literal["mile", "km", "page"]
MEASURES: tuple[Measure, ...] = get_args(Measure)

_SPELLINGS: dict[Measure, str] = {
    "mile": "mile miles mi",
    "km": "km kms kilometre kilometres kilometer kilometers",
    "page": "page pages",
}
_MEASURES = {word: measure for measure, words in _SPELLINGS.items() for word in words.split()}

Term = Literal[
    "period", "matter", "unlisted", "cap", "receipt", "approval", "markup", "caps_exclude_tax"
]
"""What a clause can be the basis of."""

_NOT_IN_THE_OUTCOME = {"when", "cap", "basis", "basis_of", "source", "definition"}
RECEIPT_KEYS = frozenset({"receipt_threshold", "receipt_from"})
APPROVAL_KEYS = frozenset({"approval_above", "approval_from"})


class TableCap(Frozen):
    """A cap that an outside table gives, by place and date."""

    table: Annotated[Name, AfterValidator(normalise)]


_NUMBER: TypeAdapter[Decimal] = TypeAdapter(NonNegative)


def _cap(value: object) -> Decimal | TableCap:
    # A union would report a wrong number twice, the second time as a wrong table.
    is_table = isinstance(value, dict | TableCap)
    return TableCap.model_validate(value) if is_table else _NUMBER.validate_python(value)


def _dumped(cap: Decimal | TableCap, info: SerializationInfo) -> Any:
    if isinstance(cap, TableCap):
        return cap.model_dump()
    return f"{cap:f}" if info.mode_is_json() else cap


Cap = Annotated[
    Decimal | TableCap,
    PlainValidator(_cap, json_schema_input_type=NonNegative | TableCap),
    PlainSerializer(_dumped),
]


class SharedLimits(Frozen):
    """What an engagement says of every line, and a row may say instead of its own."""

    receipt_threshold: NonNegative | None = Field(
        default=None, description="A line above this needs a receipt. Null is no such rule."
    )
    receipt_from: NonNegative | None = Field(default=None, description="The same, at or above.")
    approval_above: NonNegative | None = Field(
        default=None, description="A line above this needs an approval reference."
    )
    approval_from: NonNegative | None = Field(default=None, description="The same, at or above.")
    markup_up_to: Share | None = Field(default=None, description="The surcharge allowed on cost.")
    caps_exclude_tax: bool = False
    basis: Basis | None = None
    basis_of: dict[Term, Basis] = Field(
        default_factory=dict, description="For a term that stands in another clause than `basis`."
    )

    @model_validator(mode="after")
    def _says_each_once(self) -> Self:
        for keys in (RECEIPT_KEYS, APPROVAL_KEYS):
            if all(getattr(self, key) is not None for key in keys):
                raise ValueError(f"give only one of {' and '.join(sorted(keys))}")
        return self

    def states(self, keys: frozenset[str]) -> bool:
        """Null is a statement too: on a row, it lifts the engagement's rule."""
        return not keys.isdisjoint(self.model_fields_set)

    def basis_for(self, term: Term) -> Basis | None:
        return self.basis_of.get(term, self.basis)

    def needs_receipt(self, amount: Decimal) -> bool:
        return _reaches(amount, self.receipt_threshold, self.receipt_from)

    def needs_approval(self, amount: Decimal) -> bool:
        return _reaches(amount, self.approval_above, self.approval_from)


def _reaches(amount: Decimal, above: Decimal | None, at_least: Decimal | None) -> bool:
    return (above is not None and amount > above) or (at_least is not None and amount >= at_least)


class TermsRow(Frozen):
    category: CategoryName
    cap: Cap | None = None
    source: Source | None = None


class FirmCap(TermsRow):
    """The firm's own cap for a category, to compare with the client's."""

    cap: NonNegative | None


class ScheduleRow(SharedLimits, TermsRow):
    """What the client's terms say about one category, when the row's conditions hold."""

    when: OptionalWhen = ALWAYS
    reimbursable: bool
    unit: OptionalName = None
    advance_approval: bool = False
    definition: Annotated[str, Field(max_length=500)] | None = None

    @model_validator(mode="after")
    def _cap_is_stated(self) -> Self:
        # A forgotten cap would let any amount through.
        if self.reimbursable and "cap" not in self.model_fields_set:
            raise ValueError(f"{self.category} needs a cap; write null if there is none")
        return self

    @property
    def turns_on_place(self) -> bool:
        when = self.when
        return bool(when.city or when.state or when.country) or isinstance(self.cap, TableCap)

    @cached_property
    def apart_from_cap(self) -> str:
        """The same for two rows that decide a line alike, but for their caps."""
        return self.model_dump_json(exclude=_NOT_IN_THE_OUTCOME, exclude_unset=True)

    @property
    def measure(self) -> Measure | None:
        """Set if the cap is a rate for a distance or for pages."""
        return _MEASURES.get(normalise(self.unit)) if self.unit else None


class Reminder(Frozen):
    """What no code can check. It is shown beside the lines of its category, or beside all."""

    category: CategoryName | None = None
    basis: Basis
