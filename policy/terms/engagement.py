"""An engagement: the terms that a claim is checked against."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_core import InitErrorDetails

from policy.fields import Name, OptionalDate, OptionalName, as_list
from policy.money import CurrencyCode, NonNegative, currency
from policy.terms.categories import (
    FINEST_BY_NAME,
    OTHER,
    STANDARD,
    TREE,
    Category,
    CategoryName,
    lineage,
)
from policy.terms.choosing import Chooser, RowChoice
from policy.terms.names import category_called
from policy.terms.parameters import AuditSetup, Ceilings
from policy.terms.rows import (
    APPROVAL_KEYS,
    RECEIPT_KEYS,
    FirmCap,
    Reminder,
    ScheduleRow,
    SharedLimits,
    TermsRow,
)
from policy.terms.when import ALWAYS
from policy.text import folded, normalise

__all__ = ["Engagement", "FirmCap", "ScheduleRow", "TermsRow"]

MOST_ROWS = 2_000
_MOST_PLACES = 10_000
_MOST_CHOICES_TRIED = 8
_LIFTED_BY_NULL = RECEIPT_KEYS | APPROVAL_KEYS | {"markup_up_to", "caps_exclude_tax"}


class Engagement(SharedLimits):
    """The terms that a claim is checked against."""

    engagement_id: OptionalName = None
    draft: bool = Field(default=False, description="Read from documents, and not yet confirmed.")
    client: OptionalName = None
    extends: OptionalName = Field(default=None, description="Registered standing guidelines.")
    matter: OptionalName = None
    matters: Annotated[tuple[Name, ...], BeforeValidator(as_list)] = ()
    start: OptionalDate = None
    end: OptionalDate = None
    terms_version: OptionalName = None
    currency: CurrencyCode = Field(default="", description="Required, unless it is inherited.")
    unlisted: Literal["not-reimbursable", "reimbursable", "ask"] = Field(
        default="not-reimbursable", description="What holds for a category with no row."
    )
    schedule: Annotated[tuple[ScheduleRow, ...], Field(max_length=MOST_ROWS)] = ()
    firm_policy: tuple[FirmCap, ...] = ()
    category_map: dict[CategoryName, CategoryName | None] = Field(default_factory=dict)
    fees: NonNegative | None = Field(default=None, description="For a ceiling's `share_of_fees`.")
    audit: AuditSetup = Field(
        default_factory=dict, description="The audit checks that are on, by name."
    )
    reminders: Annotated[tuple[Reminder, ...], Field(max_length=500)] = ()

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if not self.extends and (omissions := list(self._omissions())):
            raise ValidationError.from_exception_data(type(self).__name__, omissions)
        faults = chain(self._faults(), self._fractions(), self._misnamed_categories())
        if fault := next(faults, None):
            raise ValueError(fault)
        return self

    def _omissions(self) -> Iterator[InitErrorDetails]:
        """A forgotten key must not be taken for the absence of a rule."""
        stated = {
            "currency": self.currency,
            "receipt_threshold": self.states(RECEIPT_KEYS),
            "schedule": self.schedule or self.unlisted != "not-reimbursable",
        }
        for key, is_stated in stated.items():
            if not is_stated:
                yield InitErrorDetails(type="missing", loc=(key,), input=None)

    def _faults(self) -> Iterator[str]:
        if self.start and self.end and self.end < self.start:
            yield f"end {self.end} is before start {self.start}"
        for category, count in Counter(row.category for row in self.firm_policy).items():
            if count > 1:
                yield f"firm_policy lists {category} more than once"
        if sum(len(row.when.conditions) for row in self.schedule) > _MOST_PLACES:
            yield f"the schedule names over {_MOST_PLACES:,} places; use a table of rates"
        for category, rows in self.rows_of.items():
            for row in [each for each in rows if each.when == ALWAYS][1:]:
                again = self.place_of(row)
                yield f"schedule lists {category} more than once with no `when`, again at {again}"
            for row in Chooser(rows).unreachable() if len(rows) > 1 else ():
                yield (
                    f"{self.place_of(row)} can never be reached: whenever it holds, so does "
                    f"an earlier row for {category}, and the first wins; put the narrower one first"
                )

    def _fractions(self) -> Iterator[str]:
        """Only a rate for a distance or for pages may be finer than the minor unit."""
        if not self.currency:
            return
        amounts = [(key, getattr(self, key)) for key in sorted(RECEIPT_KEYS | APPROVAL_KEYS)]
        for index, row in enumerate(self.schedule):
            keys = sorted((RECEIPT_KEYS | APPROVAL_KEYS | {"cap"}) & row.model_fields_set)
            whole = (key for key in keys if key != "cap" or not row.measure)
            amounts += [(f"schedule[{index}].{key}", getattr(row, key)) for key in whole]
        rates = {row.category for row in self.schedule if row.measure}
        for index, firm in enumerate(self.firm_policy):
            if firm.category not in rates:
                amounts.append((f"firm_policy[{index}].cap", firm.cap))
        money = currency(self.currency)
        for place, amount in amounts:
            if isinstance(amount, Decimal) and not money.holds(amount):
                yield f"{place}: {money.fraction_message(amount)}"

    def _misnamed_categories(self) -> Iterator[str]:
        if self.extends:
            return  # The guidelines may name them.
        for row in self.firm_policy:
            # Left alone, the cap would never be compared and a conflict would go unreported.
            listed_as = self.category_map.get(row.category, self._listed_as(row.category))
            meant = None if row.category in self.categories else self.as_named(listed_as)
            if meant in self.categories:
                yield f"firm_policy lists {row.category}; write {meant}, as the schedule does"
        for code, name in self.category_map.items():
            if name is not None and not self.knows(name):
                yield f"category_map sends {code} to {name}, which is not a category"
        for index, reminder in enumerate(self.reminders):
            if reminder.category and not self.knows(reminder.category):
                yield f"reminders[{index}] is for {reminder.category}, which is not a category"
        for index, limit in enumerate(self.ceilings.limits if self.ceilings else ()):
            if limit.category and not self.knows(limit.category):
                place = f"audit.ceiling.limits[{index}]"
                yield f"{place} is for {limit.category}, which is not a category"

    @property
    def ceilings(self) -> Ceilings | None:
        stated = self.audit.get("ceiling")
        return stated if isinstance(stated, Ceilings) else None

    def place_of(self, row: TermsRow) -> str:
        """Where a row stands in its file, or failing that in its list."""
        if row.source:
            return row.source.place
        table = "firm_policy" if isinstance(row, FirmCap) else "schedule"
        index = next(n for n, each in enumerate(getattr(self, table)) if each is row)
        return f"{table}[{index}]"

    @cached_property
    def all_matters(self) -> tuple[str, ...]:
        """Empty if a line may be for any matter."""
        return (self.matter, *self.matters) if self.matter else self.matters

    def covers_matter(self, matter: str) -> bool:
        matters = self.all_matters
        return not matters or matter in matters or folded(matter) in map(folded, matters)

    @cached_property
    def rows_of(self) -> dict[str, list[ScheduleRow]]:
        """Each category's rows, in order."""
        rows: dict[str, list[ScheduleRow]] = {}
        for row in self.schedule:
            rows.setdefault(row.category, []).append(row)
        return rows

    @cached_property
    def rows(self) -> dict[str, ScheduleRow]:
        """Each category's last row, which is its most general."""
        return {row.category: row for row in self.schedule}

    @cached_property
    def firm_caps(self) -> dict[str, FirmCap]:
        return {row.category: row for row in self.firm_policy}

    @cached_property
    def categories(self) -> dict[str, Category]:
        """What a reader may choose from: the standard categories, then those that rows name."""
        offered = dict(STANDARD)
        for name, rows in self.rows_of.items():
            usual = TREE.get(name) or Category(name, name, None)
            unit = next((row.measure or normalise(row.unit) for row in rows if row.unit), None)
            definition = next((row.definition for row in rows if row.definition), None)
            offered[name] = replace(
                usual,
                definition=definition or usual.definition,
                unit=unit or usual.unit,
                by_place=any(row.turns_on_place for row in rows),
            )
        return offered

    def chooser(self, category: str | None) -> Chooser[ScheduleRow]:
        """Chooses among the rows of a category, then of those above it."""
        if category not in self._choosers:
            rows = [row for name in lineage(category) for row in self.rows_of.get(name, ())]
            self._choosers[category] = Chooser(rows, self._extremes)
        return self._choosers[category]

    @cached_property
    def _choosers(self) -> dict[str | None, Chooser[ScheduleRow]]:
        return {}

    def _extremes(self, choices: list[RowChoice[ScheduleRow]]) -> list[RowChoice[ScheduleRow]]:
        """Of many rows that differ only in their caps, the lowest and the highest tell it all."""
        if len(choices) <= _MOST_CHOICES_TRIED:
            return choices
        kept, alike = [], dict[str, list[tuple[Decimal, int]]]()
        for index, choice in enumerate(choices):
            row = choice.row if len(choice.rows) == 1 else None
            if row and isinstance(row.cap, Decimal) and row.category not in self.firm_caps:
                alike.setdefault(row.apart_from_cap, []).append((row.cap, index))
            else:
                kept.append(index)
        kept += [extreme(caps)[1] for caps in alike.values() for extreme in (min, max)]
        return [choices[index] for index in sorted(set(kept))]

    @cached_property
    def sha256(self) -> str:
        """Identifies what the terms say, wherever and however they were written."""
        stated = self.model_dump(
            exclude_defaults=True, exclude={"engagement_id", "client", "schedule", "firm_policy"}
        )
        stated["receipt_threshold"] = self.receipt_threshold
        stated["schedule"] = {name: _stated(rows) for name, rows in self.rows_of.items()}
        stated["firm_policy"] = {name: _stated([row]) for name, row in self.firm_caps.items()}
        content = json.dumps(stated, sort_keys=True, default=_canonical)
        return hashlib.sha256(content.encode()).hexdigest()

    def knows(self, category: str) -> bool:
        """Whether a reading may name this category."""
        return category in TREE or category in self.rows or category == OTHER

    def finest_for(self, code: str) -> str | None:
        """Translate a Category cell. None if it is blank or maps to nothing."""
        if (spelt := normalise(code)) in self.category_map:
            return self.category_map[spelt]
        return self._listed_as(spelt) or category_called(code, tuple(self.rows))

    def _listed_as(self, code: str) -> str | None:
        return code if code in self.rows else FINEST_BY_NAME.get(code)

    def category_for(self, code: str) -> str | None:
        """The same, but no finer than these terms are: "Lunch" may be just `meals`."""
        return self.as_named(self.finest_for(code))

    def as_named(self, category: str | None) -> str | None:
        """The nearest category that has a row, or else the top of its tree."""
        if category in self.rows:
            return category
        above = lineage(category)
        return next((name for name in above if name in self.rows), above[-1] if above else None)

    def cap_for(self, category: str | None) -> Decimal | None:
        """The cap of the category's most general row, if that is a number."""
        row = self.rows.get(category or "")
        return row.cap if row and isinstance(row.cap, Decimal) else None


def _stated(rows: Sequence[TermsRow]) -> Any:
    dumps = [
        row.model_dump(exclude_defaults=True, exclude={"source"})
        | row.model_dump(include=set(_LIFTED_BY_NULL), exclude_unset=True)
        for row in rows
    ]
    return dumps[0] if len(dumps) == 1 else dumps


def _canonical(value: object) -> str:
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)
