"""Where things stand in a sheet of terms: labelled rows, headings, and a row for each category."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from adapters.formats.grids import Cell, Row, Sheet, cell_text
from adapters.formats.terms.audit_rows import AuditRow, audit_row
from policy.errors import CheckError, ErrorCode
from policy.fields import Source
from policy.text import normalise

ENGAGEMENT_KEYS = {
    "engagement_id": ("engagement",),
    "client": ("client name",),
    "matter": ("matter id", "matter number"),
    "start": ("start date",),
    "end": ("end date",),
    "terms_version": ("version",),
    "currency": (),
    "receipt_threshold": (),
}
_CATEGORY_KEYS = {
    "category": (),
    "reimbursable": (),
    "unit": (),
    "cap": ("client cap",),
    "advance_approval": (),
    "definition": (),
    "firm_cap": (),
    "codes": (),
}
_KEYS = {
    normalise(spelling).replace("-", ""): key
    for key, synonyms in (ENGAGEMENT_KEYS | _CATEGORY_KEYS).items()
    for spelling in (key, *synonyms)
}


@dataclass(frozen=True, slots=True)
class TermsCell:
    """A cell that is not blank, and its row's place."""

    place: str
    cell: Cell


@dataclass(frozen=True, slots=True)
class CategoryRow:
    source: Source
    entries: dict[str, TermsCell]


@dataclass(slots=True)
class TermsTable:
    labelled: list[tuple[str, TermsCell]] = field(default_factory=list)
    """The key and value rows above the headings."""
    rows: list[CategoryRow] = field(default_factory=list)
    audit: list[AuditRow] = field(default_factory=list)


def invalid(place: str, message: str) -> CheckError:
    return CheckError(ErrorCode.INVALID_TERMS, message, path=place)


def tables_in(sheet: Sheet, file_name: str) -> Iterator[TermsTable]:
    """Each table on a sheet. A sheet of notes, with none of the keys on it, has none."""
    table = TermsTable()
    headings: dict[int, str] = {}
    for row in sheet.rows:
        place = f"row {row.number}" if sheet.name is None else f"{sheet.name}, row {row.number}"
        filled = {index: cell for index, cell in enumerate(row.cells) if cell_text(cell).strip()}
        keys = list(map(_key_of, filled.values()))
        if check := audit_row(list(filled.values()), place):
            table.audit.append(check)
        elif "category" in keys and len(keys) > 1:
            headings = _headings(filled, place)
        elif keys[0] in ENGAGEMENT_KEYS and len(keys) == 2:
            if table.rows:
                yield table
                table, headings = TermsTable(), {}
            table.labelled.append((keys[0], TermsCell(place, filled[max(filled)])))
        elif headings:
            source = Source(place=f"{file_name}: {place}", text=row.text)
            table.rows.append(CategoryRow(source, _entries(filled, headings, place)))
        elif any(keys) and len(keys) > 1:
            raise _misplaced(row, place)
    if table.rows:
        yield table
    else:
        _refuse_strays(table)


def _refuse_strays(table: TermsTable) -> None:
    if table.labelled:
        raise invalid(table.labelled[-1][1].place, "no table of categories follows")
    if table.audit:
        raise invalid(table.audit[0].place, "an audit row belongs on the sheet of its categories")


def _key_of(cell: Cell) -> str:
    return _KEYS.get(normalise(cell_text(cell)).replace("-", ""), "")


def _headings(filled: dict[int, Cell], place: str) -> dict[int, str]:
    headings: dict[int, str] = {}
    for index, cell in filled.items():
        if not (key := _key_of(cell)):
            known = ", ".join(ENGAGEMENT_KEYS | _CATEGORY_KEYS)
            raise invalid(place, f"unknown column {cell_text(cell)!r:.60}; the columns are {known}")
        if key in headings.values():
            raise invalid(place, f"there is more than one {key} column")
        headings[index] = key
    return headings


def _entries(filled: dict[int, Cell], headings: dict[int, str], place: str) -> dict[str, TermsCell]:
    for index, cell in filled.items():
        if index not in headings:
            raise invalid(place, f"{cell_text(cell)!r:.40} in column {index + 1} has no heading")
    return {headings[index]: TermsCell(place, cell) for index, cell in filled.items()}


def _misplaced(row: Row, place: str) -> CheckError:
    return invalid(
        place,
        f"{row.text!r:.60} is neither one key of the engagement with its value, "
        "nor headings that include category",
    )
