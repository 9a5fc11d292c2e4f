"""What a number counts depends on its row: nights at a hotel, people at a meal, miles in a car."""

import re
from contextlib import suppress

from adapters.formats.grids import Cell, Row
from adapters.formats.tables.audit.cells import read_people
from adapters.formats.tables.cells import read_whole_number
from adapters.formats.tables.fields import heading_key
from adapters.formats.tables.table import Table, cell_at, implying, is_blank, label
from adapters.formats.vendors.conversion import standard_unit
from policy.text import folded

_MILEAGE = re.compile(r"mileage|\bmiles\b|kilomet|\bkm\b")
_COUNT_OF = "(?:(?:number|num|no|nr|total|hotel|room)(?:of)?)?(?:{})(?:count|stayed)?"
_NIGHTS = re.compile(_COUNT_OF.format("nights?|nts|nächte|nuits"))
_DAYS = re.compile(_COUNT_OF.format("days"))
_PEOPLE = re.compile(_COUNT_OF.format("attendees?|guests?|people|persons|diners|covers|pax|head"))
_COUNTED_BY = {
    "night": (_NIGHTS,),
    None: (_NIGHTS,),
    "person": (_PEOPLE,),
    "person-day": (_PEOPLE, _DAYS),
}


def is_mileage(table: Table, row: Row) -> bool:
    return bool(_MILEAGE.search(label(table.cell(row, "category"))))


def miles_as_quantity(table: Table) -> Table:
    """190 miles are one journey, not 190 times the cap."""

    def holds_miles(row: Row) -> bool:
        return is_mileage(table, row) and not is_blank(table.cell(row, "units"))

    def moved(row: Row) -> Row:
        return implying(row, {"quantity": table.cell(row, "units"), "units": ""})

    is_either = table.columns.get("units") in table.header.headed_quantity
    if not (is_either and any(map(holds_miles, table.rows))):
        return table
    return table.inferring(
        "on mileage rows the quantity is read as the distance, not as units",
        (moved(row) if holds_miles(row) else row for row in table.rows),
        fills=("quantity",),
    )


def units(table: Table) -> Table:
    """Where a row gives no units, a column that counts what its category is capped by does."""
    keys = {at: heading_key(table.header.headings[at]) for at in table.unread()}
    if "attendees" in table.audit_columns:
        keys[table.audit_columns["attendees"]] = "attendees"
    columns = {
        kind: at for kind in (_NIGHTS, _DAYS, _PEOPLE) for at in keys if kind.fullmatch(keys[at])
    }
    if not columns or table.header.is_switched_off("units"):
        return table

    def count(row: Row) -> int:
        category = label(table.cell(row, "category"))
        unit = standard_unit(table.header.mapping.categories.get(folded(category), category))
        total = 1
        for kind in _COUNTED_BY.get(unit, ()) if is_blank(table.cell(row, "units")) else ():
            if kind in columns:
                total *= _count(cell_at(row, columns[kind]), may_be_names=kind is _PEOPLE) or 1
        return total

    if not any(count(row) > 1 for row in table.rows):
        return table
    listed = " and ".join(repr(table.header.headings[at]) for at in columns.values())
    return table.inferring(
        f"units are counted from {listed}, on rows whose category is capped by that count",
        (implying(row, {"units": str(n)}) if (n := count(row)) > 1 else row for row in table.rows),
        fills=("units",),
        uses=columns.values(),
    )


def _count(cell: Cell, *, may_be_names: bool) -> int:
    with suppress(ValueError):
        return read_whole_number(cell)
    with suppress(ValueError):
        return len(read_people(cell) or ()) if may_be_names else 0
    return 0
