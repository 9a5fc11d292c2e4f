"""LEDES XML 2.x invoices, read as the rows that LEDES 98BI would have."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from adapters.formats.encoding import file_text
from adapters.formats.source import InputFile
from adapters.formats.vendors.conversion import VendorImport, ascii_start, unreadable, vendor_format
from adapters.formats.vendors.ledes import Row, add_expense, invoice_of
from policy.fields import Source

_ROOT = re.compile(r"(?:<[?!][^>]*>\s*)*<(?:\w+:)?ledesxml", re.IGNORECASE)
_NAMES = {
    "lf_id": "LAW_FIRM_ID",
    "lf_name": "LAW_FIRM_NAME",
    "cl_id": "CLIENT_ID",
    "cl_name": "CLIENT_NAME",
    "inv_id": "INVOICE_NUMBER",
    "inv_date": "INVOICE_DATE",
    "inv_desc": "INVOICE_DESCRIPTION",
    "inv_currency": "INVOICE_CURRENCY",
    "lf_matter_id": "LAW_FIRM_MATTER_ID",
    "cl_matter_id": "CLIENT_MATTER_ID",
    "file_item_nbr": "LINE_ITEM_NUMBER",
    "charge_date": "LINE_ITEM_DATE",
    "charge_desc": "LINE_ITEM_DESCRIPTION",
    "expense_code": "LINE_ITEM_EXPENSE_CODE",
    "units": "LINE_ITEM_NUMBER_OF_UNITS",
    "rate": "LINE_ITEM_UNIT_COST",
    "total_amount": "LINE_ITEM_TOTAL",
}
_LEVELS = ("firm", "client", "invoice", "matter", "expense")


def _read(conversion: VendorImport) -> None:
    text = file_text(conversion.file, conversion.options)
    if "<!DOCTYPE" in text:
        raise unreadable("", "it declares XML entities, which can inflate without limit")
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise unreadable(f"line {error.position[0]}", "the XML is broken or cut short") from None
    columns = {"matter": "LAW_FIRM_MATTER_ID"}
    for name, element in conversion.chosen_columns().items():
        if element.lower() not in _NAMES:
            raise unreadable("", f"--column {name}: there is no field {element!r:.60}")
        columns[name] = _NAMES[element.lower()]
    rows = [(root, dict.fromkeys(_NAMES.values(), ""))]
    for tag in ("{*}" + level for level in _LEVELS):
        rows = [(x, row | _fields(x)) for parent, row in rows for x in parent.iterfind(tag)]
    for number, (expense, row) in enumerate(rows, start=1):
        cited = " | ".join(filter(None, map(str.strip, expense.itertext())))
        source = Source(place=f"expense {number}", text=cited)
        draft = invoice_of(row, source, conversion)
        with draft.reading_row(source.place):
            add_expense(draft, row, source, columns, conversion)
    if fees := len(root.findall(".//{*}fee")):
        conversion.remark("", f"fee lines passed over: {fees:,}; only expenses are checked")


def _fields(element: Element) -> Row:
    texts = ((child.tag.rpartition("}")[2], (child.text or "").strip()) for child in element)
    return {
        _NAMES[tag]: text.replace("-", "") if tag.endswith("_date") else text
        for tag, text in texts
        if tag in _NAMES
    }


def _recognises(file: InputFile) -> bool:
    return _ROOT.match(ascii_start(file)) is not None


LEDES_XML = vendor_format(
    "ledes-xml", _recognises, _read, not_supplied=("approval", "receipt", "surcharge")
)
