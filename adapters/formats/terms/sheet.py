"""Terms from a spreadsheet, with a row for each row of the schedule."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from adapters.formats.grids import read_sheets
from adapters.formats.source import InputFile, ReadOptions
from adapters.formats.tables.cells import read_name
from adapters.formats.tables.table import label
from adapters.formats.terms.layout import (
    BASIS_KEYS,
    CONDITION_KEYS,
    ENGAGEMENT_KEYS,
    SHARED_KEYS,
    AuditRow,
    CategoryRow,
    TermsCell,
    TermsTable,
    audit_of,
    invalid,
    tables_in,
)
from adapters.formats.terms.values import NOT_APPLICABLE, TermsValues, read_entry
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.terms.engagement import Engagement
from policy.terms.rows import RECEIPT_KEYS, Reminder
from policy.text import folded, normalise

_OF_EITHER = {*SHARED_KEYS, "matter", "document"}
"""Beside a category, these may be the row's own."""
_MAY_BE_DASHED = {"unit", "firm_cap", *CONDITION_KEYS, *BASIS_KEYS}
_LISTED_ROW = re.compile(r"\b(schedule|firm_policy)\[(\d+)\]\.?(?:when\.|basis\.)?")


@dataclass(slots=True)
class _Draft:
    stated: list[tuple[str, TermsCell]] = field(default_factory=list)
    rows: list[CategoryRow] = field(default_factory=list)
    audit: list[AuditRow] = field(default_factory=list)
    is_named_in_a_column: bool = False

    def states(self, *keys: str) -> bool:
        return any(key in keys for key, _ in self.stated)


def read_terms_sheets(file: InputFile, options: ReadOptions, cited_as: str) -> list[Engagement]:
    tables = [table for sheet in read_sheets(file, options) for table in tables_in(sheet, cited_as)]
    if not tables:
        raise invalid("", "no row has the headings category, reimbursable and cap")
    drafts = _drafts(tables)
    reader = TermsValues([pair for draft in drafts for pair in _every_entry(draft)])
    return [_engagement(draft, reader) for draft in drafts]


def _drafts(tables: Iterable[TermsTable]) -> list[_Draft]:
    """A row that names no engagement belongs to the one above it."""
    drafts: dict[str, _Draft] = {}
    for table in tables:
        named = dict(table.labelled).get("engagement_id")
        for row in table.rows:
            if not (named := row.entries.get("engagement_id", named)):
                raise invalid(_place_of(row), "engagement_id is required, in a column or above")
            draft = drafts.setdefault(read_entry(named, "engagement_id", read_name), _Draft())
            draft.is_named_in_a_column |= "engagement_id" in row.entries
            draft.stated += table.labelled
            draft.audit += [each for each in table.audit if each not in draft.audit]
            own = row.entries.keys() - ENGAGEMENT_KEYS.keys()
            own |= _OF_EITHER if own else set()
            draft.stated += [pair for pair in row.entries.items() if pair[0] not in own]
            if own:
                entries = {key: each for key, each in row.entries.items() if key in own}
                draft.rows.append(CategoryRow(row.source, entries))
    for draft in drafts.values():
        _settle_receipts(draft)
        _settle_matters(draft)
    return list(drafts.values())


def _settle_receipts(draft: _Draft) -> None:
    """Stated nowhere else, the engagement's rule is on its first row, or on all that have one."""
    if draft.states(*RECEIPT_KEYS, "extends"):
        return
    for rows in (draft.rows[:1], draft.rows):
        if found := [x for row in rows for x in row.entries.items() if x[0] in RECEIPT_KEYS]:
            draft.stated += found
            return


def _settle_matters(draft: _Draft) -> None:
    """A Matter column is the engagement's matter, unless it tells rows apart."""
    rows = [row for row in draft.rows if "matter" in row.entries]
    categories = Counter(_label(row, "category") for row in draft.rows)
    tells_apart = len({_label(row, "matter") for row in rows}) > 1 or any(
        categories[_label(row, "category")] > 1 for row in rows if len(rows) < len(draft.rows)
    )
    is_a_condition = draft.states("matters") or (tells_apart and not draft.is_named_in_a_column)
    for row in rows:
        if is_a_condition:
            row.entries.setdefault("for_matter", row.entries.pop("matter"))
        else:
            draft.stated.append(("matter", row.entries.pop("matter")))


def _label(row: CategoryRow, key: str) -> str:
    return label(row.entries[key].cell) if key in row.entries else ""


def _every_entry(draft: _Draft) -> Iterator[tuple[str, TermsCell]]:
    yield from draft.stated
    for row in draft.rows:
        yield from row.entries.items()


def _place_of(row: CategoryRow) -> str:
    return next(iter(row.entries.values())).place


def _engagement(draft: _Draft, reader: TermsValues) -> Engagement:
    stated = dict(reversed(draft.stated))
    place = stated["engagement_id"].place
    if not draft.states("currency", "extends"):
        name = read_name(stated["engagement_id"].cell)
        raise invalid(place, f"{name!r:.60} starts an engagement here, but it has no currency")
    if not draft.states(*RECEIPT_KEYS, "extends"):
        raise invalid(place, 'receipt_threshold is required; write "none" if there is none')
    currency = reader.value("currency", stated["currency"], "") if "currency" in stated else ""

    terms: dict[str, Any] = {}
    for key, entry in draft.stated:
        value = reader.value(key, entry, currency)
        if terms.setdefault(key, value) != value:
            message = f"{value} differs from {terms[key]} in {stated[key].place}"
            raise invalid(f"{entry.place}, {key}", message)
    terms |= {"schedule": [], "firm_policy": [], "category_map": {}, "audit": audit_of(draft.audit)}
    for row in draft.rows:
        _add_row(terms, row, reader, currency)
    terms.pop("document", None)
    try:
        return validated(Engagement, terms, ErrorCode.INVALID_TERMS)
    except CheckError as error:
        raise _with_rows(error, terms, stated) from None


def _add_row(terms: dict[str, Any], row: CategoryRow, reader: TermsValues, currency: str) -> None:
    place, entries = _place_of(row), dict(row.entries)
    if is_a_reminder := _label(row, "reimbursable") == "reminder":
        del entries["reimbursable"]
    elif blank := [key for key in ("category", "reimbursable") if key not in entries]:
        raise invalid(f"{place}, {blank[0]}", "this may not be blank")
    is_paid = not is_a_reminder and reader.value("reimbursable", entries["reimbursable"], "")
    # A dash is a blank, except as a limit that applies: the accounting format shows zero so.
    may_be_dashed = _MAY_BE_DASHED if is_paid else {*_MAY_BE_DASHED, *SHARED_KEYS, "cap"}
    given = {
        key: reader.value(key, entry, currency)
        for key, entry in entries.items()
        if not (key in may_be_dashed and _label(row, key) in NOT_APPLICABLE)
    }
    if basis := {key: given.pop(key) for key in BASIS_KEYS if key in given}:
        given["basis"] = {"document": terms.get("document")} | basis
    if is_a_reminder:
        terms.setdefault("reminders", []).append(_reminder(given, place))
        return
    if is_paid and "cap" not in given:
        message = f'{given["category"]} needs a cap; write "none" if there is none'
        raise invalid(f"{place}, cap", message)
    _add_category(terms, given | {"source": row.source}, place)


def _reminder(given: dict[str, Any], place: str) -> Reminder:
    if "basis" not in given or given.keys() - {"category", "basis"}:
        raise invalid(place, "a reminder has a quote or its place, a category or none, and no more")
    try:
        return validated(Reminder, given, ErrorCode.INVALID_TERMS)
    except CheckError as error:
        raise invalid(place, str(error)) from None


def _add_category(terms: dict[str, Any], given: dict[str, Any], place: str) -> None:
    category = given["category"]
    if when := {key.removeprefix("for_"): given.pop(key) for key in CONDITION_KEYS if key in given}:
        given["when"] = when
    matters = [folded(each) for each in (terms.get("matter"), *terms.get("matters", ())) if each]
    for matter in when.get("matter", ()):
        if matters and folded(matter) not in matters:
            raise invalid(f"{place}, matter", f"{matter} is not one of the engagement's matters")
    for key in RECEIPT_KEYS & given.keys() & terms.keys():
        if given[key] == terms[key]:
            del given[key]
    firm_caps = [(each["category"], each["cap"]) for each in terms["firm_policy"]]
    if (cap := given.pop("firm_cap", None)) is not None and (category, cap) not in firm_caps:
        terms["firm_policy"].append({"category": category, "cap": cap, "source": given["source"]})
    for code in filter(None, map(normalise, re.split("[,;]", given.pop("codes", "")))):
        if terms["category_map"].setdefault(code, category) != category:
            raise invalid(f"{place}, codes", f"{code} is already a code of another category")
    terms["schedule"].append(given)


def _with_rows(
    error: CheckError, terms: dict[str, Any], stated: dict[str, TermsCell]
) -> CheckError:
    """Say "row 4" where the models say "schedule[2]"."""
    if error.path in stated:
        return invalid(f"{stated[error.path].place}, {error.path}", error.message)

    def row(found: re.Match[str]) -> str:
        listed = terms[found[1]][int(found[2]) :]
        return f"{listed[0]['source'].place.rpartition(': ')[2]}, " if listed else found[0]

    message = _LISTED_ROW.sub(row, str(error)).replace(", :", ":")
    return invalid(f"engagement {terms['engagement_id']}", message)
