"""One sheet's table: where it starts, and what its rows hold."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from adapters.formats.grids import BadCell, Cell, Row, Sheet
from adapters.formats.packed import Packed
from adapters.formats.source import ReadOptions, Remark
from adapters.formats.tables import cells, values
from adapters.formats.tables.fields import FieldType, fields
from adapters.formats.tables.header import Header
from adapters.formats.tables.mappings import TableMapping
from adapters.parsing.amounts import DecimalMark
from adapters.parsing.currencies import Currencies, currencies_of
from policy.errors import CheckError, ErrorCode
from policy.text import folded

MOST_TITLE_ROWS = 50
_STATED_CURRENCY = re.compile(
    r"\b(?:currency|amounts (?:are )?in)[:= (]+([^\s).,]+)", re.IGNORECASE
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class NoTableError(CheckError):
    """The sheet has no header. Another sheet of the workbook may."""

    def __init__(self, message: str, *, path: str, likeness: int) -> None:
        super().__init__(ErrorCode.MALFORMED, message, path=path)
        self.likeness = likeness


@dataclass(frozen=True, slots=True)
class Table:
    sheet: str | None
    titles: list[Row]
    header: Header
    columns: Mapping[str, int]
    audit_columns: Mapping[str, int]
    """Kept apart, since they have no say in what kind of row a row is."""
    rows: Packed[Row]
    """Those below the header that are not empty."""

    def place(self, row: Row) -> str:
        return place_of(self.sheet, row)

    def cell(self, row: Row, name: str) -> Cell:
        position = self.columns.get(name, self.audit_columns.get(name, len(row.cells)))
        return row.cells[position] if position < len(row.cells) else ""

    def remarks(self) -> Iterator[Remark]:
        for row in self.titles:
            yield Remark(self.place(row), "passed over: it is above the header")
        for tie in self.header.ties():
            yield Remark(self.place(self.header.row), tie)
        read = {*self.columns.values(), *self.audit_columns.values()}
        unread = [each for at, each in enumerate(self.header.headings) if each and at not in read]
        if unread:
            listed = ", ".join(map(repr, unread))
            yield Remark(self.place(self.header.row), f"columns not read: {listed}")

    def currencies(self) -> list[Currencies]:
        """What the mapping, the amounts' heading and the titles say of the currency."""
        titles = (" ".join(map(str, filled(row))) for row in self.titles)
        signs = [found[1] for title in titles if (found := _STATED_CURRENCY.search(title))]
        stated = [currencies_of(sign) for sign in (self.header.mapping.currency or "", *signs)]
        return [each for each in (*stated, self.header.currencies()) if each]


def find_table(sheet: Sheet, options: ReadOptions, mapping: TableMapping | None) -> Table:
    rows = (row for row in sheet.rows if not all(map(is_blank, row.cells)))
    above: list[Header] = []
    for row in rows:
        header = Header(row, options.columns, mapping)
        if header.is_complete:
            if problem := header.shortfall():
                raise CheckError(ErrorCode.MALFORMED, problem, path=place_of(sheet.name, row))
            titles = [each.row for each in above]
            columns = header.columns(audit=False), header.columns(audit=True)
            return Table(sheet.name, titles, header, *columns, Packed(rows))
        above.append(header)
        if len(above) > MOST_TITLE_ROWS:
            break
    nearest = max(above, key=lambda each: each.likeness, default=None)
    if nearest is None or not nearest.likeness:
        raise NoTableError("no row is a header", path=sheet.name or "", likeness=0)
    raise NoTableError(
        nearest.shortfall(), path=place_of(sheet.name, nearest.row), likeness=nearest.likeness
    )


def readers(
    table: Table, rows: Packed[Row], options: ReadOptions
) -> dict[str, Callable[[Cell], object]]:
    """How to read each field's cells. Dates share one order, and amounts one decimal mark."""

    def column(kind: FieldType) -> Iterator[tuple[str, Cell]]:
        names = [name for name in table.columns if fields()[name].type == kind]
        return ((table.place(row), table.cell(row, name)) for name in names for row in rows)

    mapping = table.header.mapping
    order = options.date_order or mapping.date_order or values.date_order_of(column("date"))
    mark = options.decimal_mark or mapping.decimal_mark or values.decimal_mark_of(column("amount"))
    by_type: dict[FieldType, Callable[[Cell], object]] = {
        "name": cells.read_name,
        "prose": _read_html if mapping.html_descriptions else cells.read_prose,
        "date": partial(values.read_date, order=order),
        "amount": partial(values.read_amount, mark=mark),
        "count": cells.read_whole_number,
        "currency": read_currency,
        "receipt": cells.read_receipt,
        "reference": cells.read_reference,
    }
    by_name = {name: by_type[fields()[name].type] for name in table.columns}
    if table.columns.get("units") in table.header.headed_quantity:
        by_name["units"] = partial(_read_units_or_quantity, mark=mark)
    if "category" in by_name:
        by_name["category"] = partial(_read_category, categories=mapping.categories)
    return by_name


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cells.read_prose(cell)


def filled(row: Row) -> list[Cell]:
    return [cell for cell in row.cells if not is_blank(cell)]


def label(cell: Cell) -> str:
    """The cell as it is compared with others."""
    return "" if isinstance(cell, BadCell) else cells.read_name(cell).casefold()


def place_of(sheet: str | None, row: Row) -> str:
    return f"{sheet} row {row.number}" if sheet else f"row {row.number}"


def _read_category(cell: Cell, categories: Mapping[str, str]) -> str:
    code = cells.read_name(cell)
    return categories.get(folded(code), code)


def _read_units_or_quantity(cell: Cell, mark: DecimalMark) -> int | Decimal:
    """Nights and people come whole, so a fraction is a distance."""
    try:
        return cells.read_whole_number(cell)
    except ValueError:
        if not values.looks_like_an_amount(cell):
            raise
        number, sign = values.read_amount(cell, mark)
        if sign or number < 0:
            raise
        return int(number) if number == int(number) else number


def read_currency(cell: Cell) -> Currencies:
    text = cells.read_text(cell)
    if not (codes := currencies_of(text)):
        raise ValueError(f"{text!r:.40} is not a currency code such as USD")
    return codes


def _read_html(cell: Cell) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", cells.read_prose(cell))).split())
