"""From statements about categories to ordered rows.

Each statement settles one aspect of a row, such as its cap. A line is held to one row only, so each
row also gathers what broader statements, and those on the categories above, say of the others.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from policy.letters.clauses import Statement, StatementKind
from policy.letters.document import Passage
from policy.terms.categories import TREE, lineage
from policy.terms.choosing import Chooser
from policy.terms.rows import Term
from policy.terms.when import When

Keys = dict[str, Any]
"""A part of a terms file."""

ASPECTS: dict[StatementKind, Term] = {
    "cap": "cap",
    "approval": "approval",
    "receipt": "receipt",
    "no-receipt": "receipt",
    "markup": "markup",
    "net-of-tax": "caps_exclude_tax",
    "with-tax": "caps_exclude_tax",
}
_SAYS_WHETHER_REIMBURSED = ("approval", "cap", "excluded", "allowed")
"""In order: "unless approved" is an exception to an exclusion, not a contradiction of it."""


@dataclass(frozen=True, slots=True)
class Said:
    """A statement as it bears on one category, or on all."""

    category: str | None
    statement: Statement
    passage: Passage
    is_only_otherwise: bool = False
    """An exclusion that is the other half of "only over 50 miles". No cap lifts it."""

    @property
    def when(self) -> When:
        return self.statement.when

    @property
    def basis(self) -> Keys:
        return self.passage.basis.model_dump(exclude_none=True)


@dataclass(frozen=True, slots=True)
class _Conditions:
    when: When


def keys_for(statement: Statement) -> Keys:
    """The keys that say the same on a row, and for the most part on an engagement."""
    value = statement.figure.value if statement.figure else None
    match statement.kind:
        case "cap":
            unit = {"unit": statement.unit} if statement.unit else {}
            return {"cap": {"table": statement.table} if statement.table else value, **unit}
        case "approval" if value is None:
            return {"advance_approval": True} if statement.categories else {"approval_above": 0}
        case "approval":
            return {"approval_from" if statement.or_more else "approval_above": value}
        case "receipt":
            return {"receipt_from" if statement.or_more else "receipt_threshold": value or 0}
        case "no-receipt":
            return {"receipt_threshold": None}
        case "markup":
            return {"markup_up_to": value or None}
        case "net-of-tax" | "with-tax":
            return {"caps_exclude_tax": statement.kind == "net-of-tax"}
        case _:
            return {}


def rows_from(said: Sequence[Said]) -> Iterator[Keys]:
    for category in dict.fromkeys(each.category for each in said if each.category):
        above = lineage(category)
        bearing = sorted(
            (each for each in said if each.category in above),
            key=lambda each: (above.index(each.category), _narrowest_first(each.when)),
        )
        for when in _cases(category, bearing):
            yield _row(category, when, [each for each in bearing if _covers(each.when, when)])


def _cases(category: str, bearing: Sequence[Said]) -> list[When]:
    """Each `when` of the category, and each overlap of two that settle different aspects."""
    whens = [each.when for each in bearing if each.category == category]
    for a, b in combinations(bearing, 2):
        differ = ASPECTS.get(a.statement.kind) != ASPECTS.get(b.statement.kind)
        if differ and category in (a.category, b.category) and (both := _both(a.when, b.when)):
            whens.append(both)
    cases = [_Conditions(when) for when in sorted(dict.fromkeys(whens), key=_narrowest_first)]
    unreachable = Chooser(cases).unreachable()
    return [case.when for case in cases if case not in unreachable]


def _row(category: str, when: When, holding: Sequence[Said]) -> Keys:
    deciding = _deciding(holding)
    narrowest = [
        x for x in deciding if (x.category, x.when) == (deciding[0].category, deciding[0].when)
    ]
    narrowest.sort(key=lambda each: _SAYS_WHETHER_REIMBURSED.index(each.statement.kind))
    main = (narrowest or holding)[0]
    row: Keys = {"category": category}
    if stated := when.model_dump(exclude_defaults=True):
        row["when"] = stated
    row["reimbursable"] = main.statement.kind != "excluded"
    settled: dict[Term, Said] = {}
    if row["reimbursable"]:
        row["cap"] = None
        for each in holding:
            aspect = ASPECTS.get(each.statement.kind)
            if aspect and aspect not in settled and not _is_exempt(each, main):
                settled[aspect] = each
                row |= keys_for(each.statement)
    definitions = (each.statement.definition for each in holding if each.category == category)
    if category not in TREE and (definition := next(filter(None, definitions), None)):
        row["definition"] = definition[:500]
    row["basis"] = main.basis
    if others := {term: x.basis for term, x in settled.items() if x.passage != main.passage}:
        row["basis_of"] = others
    return row


def _deciding(holding: Sequence[Said]) -> list[Said]:
    """An approval for all travel, or above some sum, is no exception to an exclusion."""
    deciding = [each for each in holding if each.statement.kind in _SAYS_WHETHER_REIMBURSED]
    if exclusions := [each for each in deciding if each.statement.kind == "excluded"]:
        excluded = {name for each in exclusions for name in each.statement.categories}
        deciding = [
            each
            for each in deciding
            if each.statement.kind != "approval"
            or (each.statement.figure is None and excluded.issuperset(each.statement.categories))
        ]
    if gates := [each for each in exclusions if each.is_only_otherwise]:
        opening = [x for x in deciding if x.statement.kind in ("allowed", "approval")]
        if not any(x.when != gates[0].when or x.statement.kind == "approval" for x in opening):
            return gates
        return [each for each in deciding if each not in gates]
    return deciding


def _is_exempt(each: Said, main: Said) -> bool:
    """ "Business class needs approval, but is allowed over six hours" needs none there."""
    is_needed_always = each.statement.kind == "approval" and each.statement.figure is None
    is_exception = main.statement.kind == "allowed" and main.category == each.category
    is_for_all_travel = len(each.statement.categories) > len(main.statement.categories)
    return is_needed_always and is_exception and main.when != each.when and not is_for_all_travel


def _narrowest_first(when: When) -> tuple[Any, ...]:
    """A place comes before a date: an amendment of the usual cap leaves a city's own alone."""
    lists = (when.city, when.state, when.country, when.grade, when.matter)
    thresholds = (
        *(when.flight_hours_over, when.flight_hours_at_least, when.trip_days_over),
        *(when.distance_over, when.distance_at_least, when.miles_at_least),
    )
    return (
        -sum(map(bool, lists)) - sum(each is not None for each in thresholds),
        [len(each) or float("inf") for each in lists],
        [-(each or 0) for each in thresholds],
        -(when.start or dt.date.min).toordinal(),
        when.until or dt.date.max,
    )


def _covers(wider: When, narrower: When) -> bool:
    return bool(Chooser([_Conditions(wider), _Conditions(narrower)]).unreachable())


def _both(a: When, b: When) -> When | None:
    """None if they have a key in common, or could not hold together."""
    mine, theirs = (each.model_dump(exclude_defaults=True) for each in (a, b))
    if not (mine and theirs) or mine.keys() & theirs.keys():
        return None
    try:
        return When.model_validate(mine | theirs)
    except ValueError:
        return None
