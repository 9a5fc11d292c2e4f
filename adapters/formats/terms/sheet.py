"""Terms from a spreadsheet, with one row for each category."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeVar

from adapters.formats.grids import Cell, read_sheets
from adapters.formats.source import InputFile, ReadOptions
from adapters.formats.tables import cells, values
from adapters.formats.terms.layout import (
    ENGAGEMENT_KEYS,
    AuditRow,
    CategoryRow,
    TermsCell,
    TermsTable,
    audit_of,
    invalid,
    tables_in,
)
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.terms.engagement import Engagement
from policy.text import normalise

_AMOUNTS = ("receipt_threshold", "cap", "firm_cap")
_DATES = ("start", "end")
_NO_LIMIT = frozenset({"none", "null", "no cap", "no limit", "unlimited"})
_NOT_APPLICABLE = frozenset({"-", "–", "—", "n/a"})
_LISTED_ROW = re.compile(r"\b(schedule|firm_policy)\[(\d+)\]\.?")

Value = TypeVar("Value")


@dataclass(slots=True)
class _Draft:
    stated: list[tuple[str, TermsCell]] = field(default_factory=list)
    rows: list[CategoryRow] = field(default_factory=list)
    audit: list[AuditRow] = field(default_factory=list)


def read_terms_sheets(file: InputFile, options: ReadOptions, cited_as: str) -> list[Engagement]:
    tables = [table for sheet in read_sheets(file, options) for table in tables_in(sheet, cited_as)]
    if not tables:
        raise invalid("", "no row has the headings category, reimbursable and cap")
    drafts = _drafts(tables)
    reader = _Reader([pair for draft in drafts for pair in _every_entry(draft)])
    return [_engagement(draft, reader) for draft in drafts]


def _drafts(tables: Iterable[TermsTable]) -> list[_Draft]:
    """A row that names no engagement belongs to the one above it."""
    drafts: dict[str, _Draft] = {}
    for table in tables:
        named = dict(table.labelled).get("engagement_id")
        for row in table.rows:
            if not (named := row.entries.get("engagement_id", named)):
                raise invalid(_place_of(row), "engagement_id is required, in a column or above")
            draft = drafts.setdefault(_read(named, "engagement_id", cells.read_name), _Draft())
            draft.stated += table.labelled
            draft.audit += [each for each in table.audit if each not in draft.audit]
            draft.stated += [pair for pair in row.entries.items() if pair[0] in ENGAGEMENT_KEYS]
            if row.entries.keys() - ENGAGEMENT_KEYS.keys():
                draft.rows.append(row)
    return list(drafts.values())


def _every_entry(draft: _Draft) -> Iterator[tuple[str, TermsCell]]:
    yield from draft.stated
    for row in draft.rows:
        yield from row.entries.items()


def _place_of(row: CategoryRow) -> str:
    return next(iter(row.entries.values())).place


def _read(entry: TermsCell, key: str, read: Callable[[Cell], Value]) -> Value:
    try:
        return read(entry.cell)
    except ValueError as error:
        raise invalid(f"{entry.place}, {key}", str(error)) from None


class _Reader:
    """Reads cells with the one date order and decimal mark that fit the whole file."""

    def __init__(self, entries: list[tuple[str, TermsCell]]) -> None:
        def column(keys: tuple[str, ...]) -> list[tuple[str, Cell]]:
            return [(each.place, each.cell) for key, each in entries if key in keys]

        try:
            self._order = values.date_order_of(column(_DATES), "write dates as YYYY-MM-DD")
            self._mark = values.decimal_mark_of(column(_AMOUNTS), "write amounts as 1234.50")
        except CheckError as error:
            raise invalid("", error.message) from None

    def value(self, key: str, entry: TermsCell, currency: str) -> object:
        if key in _DATES:
            return _read(entry, key, lambda cell: values.read_date(cell, self._order))
        if key in _AMOUNTS:
            return _read(entry, key, lambda cell: self._limit(cell, currency))
        if key in ("reimbursable", "advance_approval"):
            return _read(entry, key, cells.read_yes_no)
        text = _read(entry, key, cells.read_name)
        return text.upper() if key == "currency" else text

    def _limit(self, cell: Cell, currency: str) -> Decimal | None:
        text = cells.read_text(cell).casefold()
        if text in _NO_LIMIT:
            return None
        if text in _NOT_APPLICABLE:
            raise ValueError(f'{text!r} could mean zero or no limit; write 0 or "none"')
        money = values.read_amount(cell, self._mark)
        if money.currencies and currency not in money.currencies:
            raise ValueError(f"{cell!r} is not in the engagement's currency, {currency}")
        return money.number


def _engagement(draft: _Draft, reader: _Reader) -> Engagement:
    stated = dict(reversed(draft.stated))
    place = stated["engagement_id"].place
    if "currency" not in stated:
        name = cells.read_name(stated["engagement_id"].cell)
        raise invalid(place, f"{name!r:.60} starts an engagement here, but it has no currency")
    if "receipt_threshold" not in stated:
        raise invalid(place, 'receipt_threshold is required; write "none" if there is none')
    currency = str(reader.value("currency", stated["currency"], ""))

    terms: dict[str, Any] = {}
    for key, entry in draft.stated:
        value = reader.value(key, entry, currency)
        if terms.setdefault(key, value) != value:
            message = f"{value} differs from {terms[key]} in {stated[key].place}"
            raise invalid(f"{entry.place}, {key}", message)
    terms |= {"schedule": [], "firm_policy": [], "category_map": {}, "audit": audit_of(draft.audit)}
    for row in draft.rows:
        _add_category(terms, row, reader, currency)
    try:
        return validated(Engagement, terms, ErrorCode.INVALID_TERMS)
    except CheckError as error:
        raise _with_rows(error, terms, stated) from None


def _add_category(terms: dict[str, Any], row: CategoryRow, reader: _Reader, currency: str) -> None:
    place = _place_of(row)
    for key in ("category", "reimbursable"):
        if key not in row.entries:
            raise invalid(f"{place}, {key}", "this may not be blank")
    reimbursable = reader.value("reimbursable", row.entries["reimbursable"], currency)
    # A dash is a blank, except as a cap that applies: the accounting format shows zero so.
    may_be_dashed = {"unit", "firm_cap"} if reimbursable else {"unit", "firm_cap", "cap"}
    given = {
        key: reader.value(key, entry, currency)
        for key, entry in row.entries.items()
        if key not in ENGAGEMENT_KEYS
        and not (key in may_be_dashed and str(entry.cell).strip().casefold() in _NOT_APPLICABLE)
    }
    if reimbursable and "cap" not in given:
        message = f'{given["category"]} needs a cap; write "none" if there is none'
        raise invalid(f"{place}, cap", message)
    if (firm_cap := given.pop("firm_cap", None)) is not None:
        cited = {"category": given["category"], "cap": firm_cap, "source": row.source}
        terms["firm_policy"].append(cited)
    for code in filter(None, map(normalise, re.split("[,;]", str(given.pop("codes", ""))))):
        if terms["category_map"].setdefault(code, given["category"]) != given["category"]:
            raise invalid(f"{place}, codes", f"{code} is already a code of another category")
    terms["schedule"].append(given | {"source": row.source})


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
