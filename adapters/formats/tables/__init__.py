"""Tables of expenses, one row a line, as claims."""

from adapters.formats.source import Format
from adapters.formats.tables.reading import read_tables

FORMAT = Format("table", recognises=lambda _file: True, read=read_tables)
"""Tried last: any text may be a table."""

__all__ = ["FORMAT"]
