"""What changed between two versions of terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from policy.terms.engagement import Engagement
from policy.terms.rows import ScheduleRow

_ROWS = {"schedule", "firm_policy", "reminders"}


@dataclass(frozen=True, slots=True)
class TermChange:
    term: str
    """Such as "receipt_threshold" or "hotel in London: cap"."""
    before: str | None
    """None if it was not stated."""
    after: str | None

    def __str__(self) -> str:
        if self.before is None:
            return f"{self.term}: added ({self.after})"
        if self.after is None:
            return f"{self.term}: removed (was {self.before})"
        return f"{self.term}: {self.before} → {self.after}"


def differences(before: Engagement, after: Engagement) -> list[TermChange]:
    """A row is known by its category and its `when`, wherever it stands in the file."""
    return [*_between(_by_term(before), _by_term(after)), *_reordered(before, after)]


def _by_term(terms: Engagement) -> dict[str, Any]:
    stated = terms.model_dump(exclude_unset=True, exclude=_ROWS | {"audit"})
    for name, parameters in terms.audit.items():
        stated[f"audit: {name}"] = parameters.model_dump(exclude_unset=True)
    for row in terms.schedule:
        keys = row.model_dump(exclude_unset=True, exclude={"category", "when", "source"})
        stated[f"row for {_named(row)}"] = keys
    for firm in terms.firm_policy:
        stated[f"firm_policy: {firm.category}"] = firm.cap
    for reminder in terms.reminders:
        stated[f"reminder {reminder.basis}"] = f"for {reminder.category or 'every line'}"
    return stated


def _named(row: ScheduleRow) -> str:
    return f"{row.category} {row.when}".strip()


def _between(old: dict[str, Any], new: dict[str, Any], within: str = "") -> Iterator[TermChange]:
    for key in new | old:
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _between(old[key], new[key], f"{within}{key}: ")
        elif key not in old or key not in new or old[key] != new[key]:
            before, after = (_shown(side[key]) if key in side else None for side in (old, new))
            yield TermChange(f"{within}{key}", before, after)


def _reordered(before: Engagement, after: Engagement) -> Iterator[TermChange]:
    """The first row that holds wins, so their order is a term too."""
    for category, rows in after.rows_of.items():
        old, new = ([*map(_named, each)] for each in (before.rows_of.get(category, []), rows))
        was, now = [x for x in old if x in new], [x for x in new if x in old]
        if was != now:
            yield TermChange(f"order of the rows for {category}", "; ".join(was), "; ".join(now))


def _shown(value: object) -> str:
    match value:
        case dict():
            return ", ".join(f"{key} {_shown(each)}" for key, each in value.items()) or "on"
        case list() | tuple():
            return f"[{', '.join(map(_shown, value))}]"
        case Decimal():
            return f"{value:f}"
        case None:
            return "null"
        case bool():
            return str(value).lower()
    return str(value)
