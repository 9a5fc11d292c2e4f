"""What a sheet is made of, whatever writes it."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

Cell = str | int | Decimal | dt.date | None
"""A Decimal is money, in the currency of its row."""


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    width: int
    """In characters. A column of amounts grows to fit them; text wraps."""
    numeric: bool = False


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    when_empty: str
    columns: tuple[Column, ...]
    frozen_columns: int = 1
