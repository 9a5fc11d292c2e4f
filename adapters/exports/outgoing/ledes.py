"""A hand-over as LEDES 1998B. What is upheld is an adjustment, so a total is what is clear."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import BinaryIO

from adapters.exports.text import never_a_formula
from policy.errors import UsageError
from policy.money import currency
from policy.review.handover import Handover, HandoverRow
from policy.terms.categories import lineage

_FIELDS = (
    *("INVOICE_DATE", "INVOICE_NUMBER", "CLIENT_ID", "LAW_FIRM_MATTER_ID", "INVOICE_TOTAL"),
    *("BILLING_START_DATE", "BILLING_END_DATE", "INVOICE_DESCRIPTION", "LINE_ITEM_NUMBER"),
    *("EXP/FEE/INV_ADJ_TYPE", "LINE_ITEM_NUMBER_OF_UNITS", "LINE_ITEM_ADJUSTMENT_AMOUNT"),
    *("LINE_ITEM_TOTAL", "LINE_ITEM_DATE", "LINE_ITEM_TASK_CODE", "LINE_ITEM_EXPENSE_CODE"),
    *("LINE_ITEM_ACTIVITY_CODE", "TIMEKEEPER_ID", "LINE_ITEM_DESCRIPTION", "LAW_FIRM_ID"),
    *("LINE_ITEM_UNIT_COST", "TIMEKEEPER_NAME", "TIMEKEEPER_CLASSIFICATION", "CLIENT_MATTER_ID"),
)
# What the default limits let a claim hold, so that each invoice can be checked as one.
_LINES_AN_INVOICE = 2000
_LONGEST_DESCRIPTION = 4000

_OTHER = "E124"
_UTBMS_CODES = {
    **dict.fromkeys(("photocopies", "colour-copies"), "E101"),
    "fax": "E104",
    "telecoms": "E105",
    "research": "E106",
    "courier": "E107",
    "postage": "E108",
    "ground-transport": "E109",
    "filing-fees": "E112",
    "experts": "E119",
    **dict.fromkeys(("air-economy", "air-premium", "hotel"), "E110"),
    **dict.fromkeys(("meals", "client-entertainment"), "E111"),
}


def write_ledes(handover: Handover, stream: BinaryIO) -> None:
    if len(handover.totals) > 1:
        raise UsageError(
            f"LEDES 1998B states no currency, and these lines are in "
            f"{' and '.join(handover.totals)}: write CSV or XLSX"
        )
    records = ["LEDES1998B", "|".join(_FIELDS)]
    for index, start in enumerate(range(0, len(handover.rows), _LINES_AN_INVOICE), 1):
        number = handover.handover_id + (f"-{index}" if start else "")
        invoice = _invoice(handover, number, handover.rows[start : start + _LINES_AN_INVOICE])
        records += ("|".join(fields.get(name, "") for name in _FIELDS) for fields in invoice)
    stream.write("".join(f"{record}[]\r\n" for record in records).encode())


def _invoice(
    handover: Handover, number: str, rows: Sequence[HandoverRow]
) -> Iterator[dict[str, str]]:
    money, days = currency(rows[0].line.currency), [row.line.date for row in rows]

    def figure(amount: Decimal) -> str:
        return f"{money.round(amount):f}"

    invoice = {
        "INVOICE_DATE": f"{handover.at:%Y%m%d}",
        "INVOICE_NUMBER": number,
        "CLIENT_ID": _field(next((row.line.client for row in rows if row.line.client), "")),
        "INVOICE_TOTAL": figure(sum((row.line.amount_clear for row in rows), Decimal(0))),
        "BILLING_START_DATE": min(days).isoformat().replace("-", ""),
        "BILLING_END_DATE": max(days).isoformat().replace("-", ""),
        "INVOICE_DESCRIPTION": _field(f"Expenses for {handover.engagement_id}, in {money.code}"),
    }
    for position, row in enumerate(rows, 1):
        line = row.line
        codes = (_UTBMS_CODES[x] for x in lineage(line.category) if x in _UTBMS_CODES)
        yield invoice | {
            "LAW_FIRM_MATTER_ID": _field(line.matter or handover.engagement_id),
            "LINE_ITEM_NUMBER": str(position),
            "EXP/FEE/INV_ADJ_TYPE": "E",
            "LINE_ITEM_NUMBER_OF_UNITS": "1",
            "LINE_ITEM_UNIT_COST": figure(line.amount),
            "LINE_ITEM_ADJUSTMENT_AMOUNT": figure(0 - line.amount_upheld),
            "LINE_ITEM_TOTAL": figure(line.amount_clear),
            "LINE_ITEM_DATE": line.date.isoformat().replace("-", ""),
            "LINE_ITEM_EXPENSE_CODE": next(codes, _OTHER),
            "LINE_ITEM_DESCRIPTION": _description(row),
            "TIMEKEEPER_NAME": _field(line.claimant or ""),
        }


def _description(row: HandoverRow) -> str:
    corrects = f", corrects {row.corrects}" if row.corrects else ""
    source = _field(f"({row.line.claim_id} line {row.line.line}{corrects})")
    words = _field(row.line.description)[: _LONGEST_DESCRIPTION - len(source) - 1]
    return f"{words} {source}".strip()


def _field(text: str) -> str:
    """The format has no escapes, so what would end a field or a record is replaced."""
    flat = " ".join(unicodedata.normalize("NFC", text).split())
    return never_a_formula(re.sub(r"\[(?=\])", "[ ", flat.replace("|", "/")))
