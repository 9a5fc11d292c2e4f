"""Expense and billing systems' own formats. Adding one is one file, and one entry here."""

from adapters.formats.source import Format

FORMATS: tuple[Format, ...] = ()
