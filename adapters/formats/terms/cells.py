"""Cells of terms and of tables of rates. A bad one raises `ValueError`."""

import re
from decimal import Decimal

from adapters.formats.grids import Cell
from adapters.formats.tables.cells import read_name, read_prose, read_text
from adapters.formats.tables.values import WrittenAmount, read_amount
from adapters.parsing.amounts import DecimalMark
from policy.terms.places import is_a_city

_ANY = re.compile(r"[-–—*]?|n/a|any|all|(?:all )?others?|(?:any|else)where", re.IGNORECASE)
_NUMBER = r"([0-9]{1,4}(?:[.,][0-9]{1,2})?)"
_HUNDREDTHS = re.compile(rf"{_NUMBER} ?(?:(p|pence)|c|¢|cents?)", re.IGNORECASE)
_WITH_CENTS = ("USD", "EUR", "CAD", "AUD", "NZD", "SGD", "HKD", "ZAR")
_PERCENTAGE = re.compile(rf"{_NUMBER} ?%")
_NAMED_TABLE = re.compile(r"table[: ] ?(.+)|([^\W\d_]{2,}(?:[-_][\w-]+)?)", re.IGNORECASE)
_NO_TABLE = re.compile(r"tb[acd]|actuals?|cost|at-cost|reasonable|yes|no|na|nil|true|false")
_LONGEST_CODE = 3


def read_rate(cell: Cell, mark: DecimalMark) -> WrittenAmount:
    """An amount, which may be in pence or cents: "45p" is 0.45."""
    if found := _HUNDREDTHS.fullmatch(read_text(cell)):
        return WrittenAmount(_hundredths(found[1]), ("GBP",) if found[2] else _WITH_CENTS)
    return read_amount(cell, mark)


def read_share(cell: Cell) -> Decimal:
    """A workbook that shows 5% holds 0.05."""
    text = read_text(cell)
    if found := _PERCENTAGE.fullmatch(text):
        return _hundredths(found[1])
    if re.fullmatch(r"0(?:[.,][0-9]+)?", text):
        return Decimal(text.replace(",", "."))
    raise ValueError(f"{text!r:.40} is not a percentage such as 5%")


def table_named(cell: Cell) -> str | None:
    """One word, such as "gsa" or "hotel-rates", or any name after "table:"."""
    found = _NAMED_TABLE.fullmatch(text := read_text(cell).casefold())
    return (found[1] or found[2]) if found and not _NO_TABLE.fullmatch(text) else None


def read_names(cell: Cell, between: str = r"[,;\r\n]") -> list[str]:
    """The places, grades or matters of a condition. Empty where the cell allows any."""
    if _ANY.fullmatch(read_text(cell)):
        return []
    return [name for each in re.split(between, read_prose(cell)) if (name := read_name(each))]


def read_cities(cell: Cell) -> list[str]:
    """A comma may lead to a state, as in "Portland, ME", so it does not part cities."""
    cities = read_names(cell, r"[;\r\n]")
    for city in cities:
        after = (part.strip() for part in city.split(",")[1:])
        if any(len(part) > _LONGEST_CODE and is_a_city(part) for part in after):
            raise ValueError(
                f"{city!r:.60} may be one city or several; "
                "put semicolons between cities, and a state in its own column"
            )
    return cities


def _hundredths(number: str) -> Decimal:
    return Decimal(number.replace(",", ".")).scaleb(-2)
