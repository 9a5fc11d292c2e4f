"""An engagement: its matter, its period and the client's expense schedule."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import Annotated, Self

from pydantic import (
    Field,
    model_validator,
)

from policy.fields import Date, Frozen, Name, OptionalName, Source
from policy.money import CurrencyCode, NonNegative, currency
from policy.terms.categories import DEFAULT_MAP, OTHER, STANDARD, Category, CategoryName
from policy.terms.parameters import AuditSetup
from policy.text import normalise


def _canonical(value: object) -> str:
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)


class TermsRow(Frozen):
    category: CategoryName
    cap: NonNegative | None = None
    source: Source | None = None


class FirmCap(TermsRow):
    """The firm's own cap for a category, to compare with the client's."""

    cap: NonNegative | None


class ScheduleRow(TermsRow):
    """What the client's terms say about one category."""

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


class Engagement(Frozen):
    """The terms that a claim is checked against."""

    engagement_id: OptionalName = None
    client: OptionalName = None
    matter: Name
    start: Date
    end: Date
    terms_version: OptionalName = None
    currency: CurrencyCode
    receipt_threshold: NonNegative | None
    schedule: Annotated[tuple[ScheduleRow, ...], Field(min_length=1, max_length=200)]
    firm_policy: tuple[FirmCap, ...] = ()
    category_map: dict[CategoryName, CategoryName | None] = Field(default_factory=dict)
    audit: AuditSetup = Field(
        default_factory=dict, description="The audit checks that are on, by name."
    )

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if fault := next(chain(self._faults(), self._misnamed_categories()), None):
            raise ValueError(fault)
        return self

    def _faults(self) -> Iterator[str]:
        if self.end < self.start:
            yield f"end {self.end} is before start {self.start}"
        money = currency(self.currency)
        if self.receipt_threshold and not money.holds(self.receipt_threshold):
            yield f"receipt_threshold: {money.fraction_message(self.receipt_threshold)}"
        for table, rows in (("schedule", self.schedule), ("firm_policy", self.firm_policy)):
            listed = Counter(row.category for row in rows)
            for index, row in enumerate(rows):
                if listed[row.category] > 1:
                    yield f"{table} lists {row.category} more than once"
                if row.cap and not money.holds(row.cap):
                    yield f"{table}[{index}].cap: {money.fraction_message(row.cap)}"

    def _misnamed_categories(self) -> Iterator[str]:
        for row in self.firm_policy:
            # Left alone, the cap would never be compared and a conflict would go unreported.
            if not self.knows(row.category) and (meant := self.category_for(row.category)):
                yield f"firm_policy lists {row.category}; write {meant}, as the schedule does"
        for code, name in self.category_map.items():
            if name is not None and not self.knows(name):
                yield f"category_map sends {code} to {name}, which is not a category"

    @cached_property
    def rows(self) -> dict[str, ScheduleRow]:
        return {row.category: row for row in self.schedule}

    @cached_property
    def firm_caps(self) -> dict[str, FirmCap]:
        return {row.category: row for row in self.firm_policy}

    @cached_property
    def categories(self) -> dict[str, Category]:
        """What a reader may choose from: the standard categories, then the terms' own."""
        offered = dict(STANDARD)
        for row in self.schedule:
            usual = STANDARD.get(row.category) or Category(row.category, row.category, None)
            unit = normalise(row.unit) if row.unit else usual.unit
            offered[row.category] = Category(row.category, row.definition or usual.definition, unit)
        return offered

    @cached_property
    def sha256(self) -> str:
        """Identifies what the terms say, wherever and however they were written."""
        without_source = {"__all__": {"source"}}
        stated = self.model_dump(
            exclude_defaults=True,
            exclude={
                "engagement_id": True,
                "client": True,
                "schedule": without_source,
                "firm_policy": without_source,
            },
        )
        for table in ("schedule", "firm_policy"):
            stated[table] = {row["category"]: row for row in stated.get(table, ())}
        content = json.dumps(stated, sort_keys=True, default=_canonical)
        return hashlib.sha256(content.encode()).hexdigest()

    def knows(self, category: str) -> bool:
        """Whether a reading may name this category."""
        return category in STANDARD or category in self.rows or category == OTHER

    def category_for(self, code: str) -> str | None:
        """Translate a Category cell. None if it is blank or maps to nothing."""
        code = normalise(code)
        if code in self.category_map:
            return self.category_map[code]
        if code in STANDARD or code in self.rows:
            return code
        return DEFAULT_MAP.get(code)

    def cap_for(self, category: str | None) -> Decimal | None:
        row = self.rows.get(category or "")
        return row.cap if row else None
