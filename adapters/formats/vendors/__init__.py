"""Expense and billing systems' own formats. Adding one is one file, and one entry here."""

from adapters.formats.source import Format
from adapters.formats.vendors.concur.expenses import CONCUR
from adapters.formats.vendors.concur.extract import CONCUR_EXTRACT
from adapters.formats.vendors.harvest import HARVEST
from adapters.formats.vendors.ledes import LEDES
from adapters.formats.vendors.ledes_xml import LEDES_XML
from adapters.formats.vendors.xero import XERO

FORMATS: tuple[Format, ...] = (LEDES, LEDES_XML, CONCUR_EXTRACT, CONCUR, HARVEST, XERO)
