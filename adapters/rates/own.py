"""The firm's own tables of dated rates, each named after its file."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePath

from adapters.formats.grids import Row
from adapters.formats.limits import Limits
from adapters.formats.source import InputFile
from adapters.formats.tables.cells import NOTES_HEADINGS, read_text
from adapters.formats.tables.values import WrittenAmount
from adapters.formats.terms.cells import read_cities, read_names, read_rate
from adapters.parsing.currencies import currencies_of
from adapters.rates.table import Columns, RateTable, columns_named, tables_in
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.rules.reference import TableRate
from policy.rules.tables import GSA
from policy.terms.choosing import Chooser
from policy.terms.when import PLACE_FACTS, When
from policy.text import normalise

_NAMES = {
    "rate": "rate cap limit amount",
    "from": "from valid-from effective-from effective-date start start-date",
    "until": "until to valid-until valid-to end end-date",
    "city": "city",
    "state": "state province state-province",
    "country": "country country-code",
    "grade": "grade",
    "currency": "currency currency-code ccy",
}
_FOR_PEOPLE = ("", *NOTES_HEADINGS, "source")
_MOST_RATES = 10_000
_WORDS_IN_A_NOTE = 4
"""Fewer may be a rate for anywhere, or a city whose rate was forgotten."""


@dataclass(frozen=True, slots=True)
class _Listed:
    """A rate for one place, and the row that gives it."""

    rate: TableRate
    place: str

    @property
    def first_day(self) -> dt.date:
        return self.rate.when.start or dt.date.min


def own_tables(files: Iterable[InputFile], limits: Limits) -> dict[str, Chooser[TableRate]]:
    tables: dict[str, Chooser[TableRate]] = {}
    for file in files:
        name = normalise(PurePath(file.name).stem)
        if name == GSA or name in tables:
            message = f"another table is named {name}; rename the file"
            raise CheckError(ErrorCode.MALFORMED, message, path=file.name)
        sheets = tables_in([file], _columns_in, "Rate", limits, shortest_note=_WORDS_IN_A_NOTE)
        if not (listed := [each for sheet in sheets for each in _listed_in(sheet)]):
            raise CheckError(ErrorCode.MALFORMED, "the table has no rates", path=file.name)
        tables[name] = Chooser(_narrowest_first(listed))
    return tables


def _columns_in(headings: Sequence[str]) -> Columns | None:
    """Other headings are kept too, to be refused: one may be a condition."""
    columns = columns_named(headings, _NAMES)
    others = {
        f"'{x}'": at
        for at, x in enumerate(headings)
        if x not in _FOR_PEOPLE and at not in columns.values()
    }
    return columns | others if "rate" in columns else None


def _listed_in(table: RateTable) -> Iterator[_Listed]:
    if unknown := [name for name in table.columns if name not in _NAMES]:
        known = ", ".join([*_NAMES, "notes"])
        message = f"unknown or repeated column {unknown[0]:.60}; the columns are {known}"
        raise CheckError(ErrorCode.MALFORMED, message, path=table.name)
    if len(table.rows) > _MOST_RATES:
        raise CheckError(ErrorCode.TOO_LARGE, f"it has over {_MOST_RATES:,} rows", path=table.name)
    read_date, mark = table.date_reader("from", "until"), table.decimal_mark("rate")
    for row in table.rows:
        written = table.read(row, "rate", lambda cell: read_rate(cell, mark))
        money = table.in_its_currency("rate", written)
        if money.number < 0:
            raise table.error(row, f"rate: {money.number} is negative")
        dated = (key for key in ("from", "until") if table.read(row, key, read_names))
        stated: dict[str, object] = {key: table.read(row, key, read_date) for key in dated}
        stated["city"] = table.read(row, "city", read_cities)
        stated |= {key: table.read(row, key, read_names) for key in ("state", "country", "grade")}
        try:
            when = validated(When, stated, ErrorCode.MALFORMED)
        except CheckError as error:
            raise table.error(row, str(error)) from None
        code = _currency(table, row, money)
        for each in when.one_by_one():
            yield _Listed(TableRate(each, money.number, code), table.place(row))


def _currency(table: RateTable, row: Row, money: WrittenAmount) -> str | None:
    stated = table.read(row, "currency", read_text)
    if stated and not currencies_of(stated):
        raise table.error(row, f"currency: {stated!r:.40} is not a code such as USD")
    codes = currencies_of(stated) if stated else money.currencies
    agreed = [code for code in codes if code in (money.currencies or codes)]
    if codes and not agreed:
        raise table.error(row, f"the rate is in {money.currencies[0]}, not in {stated}")
    return agreed[0] if agreed else None


def _narrowest_first(listed: Iterable[_Listed]) -> list[TableRate]:
    by_place = defaultdict(list)
    for each in listed:
        (condition,) = each.rate.when.conditions
        by_place[tuple(condition.get(fact) for fact in (*PLACE_FACTS, "grade"))].append(each)
    places = sorted(by_place, key=lambda parts: [part is None for part in parts])
    return [rate for place in places for rate in _in_turn(by_place[place])]


def _in_turn(listed: Sequence[_Listed]) -> Iterator[TableRate]:
    """One place's rates. One with no dates holds whenever no other does."""
    dated = [each for each in listed if each.rate.when.start or each.rate.when.until]
    undated = [each for each in listed if not (each.rate.when.start or each.rate.when.until)]
    for rows in (sorted(dated, key=lambda each: each.first_day), undated):
        for this, following in pairwise(rows):
            rate, until = this.rate, this.rate.when.until
            if until is None and this.first_day < following.first_day:
                rate = replace(rate, when=rate.when.ending(following.first_day - dt.timedelta(1)))
            elif (until or dt.date.max) >= following.first_day and rate != following.rate:
                message = f"{this.place.rpartition(': ')[2]} has a rate for the same place and days"
                raise CheckError(ErrorCode.MALFORMED, message, path=following.place)
            yield rate
        yield from (each.rate for each in rows[-1:])
