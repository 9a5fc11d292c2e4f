"""Constructed files in the vendors' formats, and what is read from them."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal

from adapters.formats.claims import parse_claim
from adapters.formats.limits import Limits
from adapters.formats.source import Document, InputFile, ReadOptions, Refusal, Remark
from adapters.formats.vendors import FORMATS
from tests.support.shared import shared


@dataclass
class Outcome:
    claims: list
    refusals: list
    remarks: list

    @property
    def lines(self):
        return [line for claim in self.claims for line in claim.lines]

    @property
    def amounts(self):
        return [str(line.amount) for line in self.lines]


def as_file(content):
    return InputFile("f", content.encode() if isinstance(content, str) else content)


def read(content, **options):
    file = as_file(content)
    [vendor] = [each for each in FORMATS if each.recognises(file)]
    items = list(vendor.read(file, ReadOptions(**options)))
    claims = [parse_claim(each.payload, Limits()) for each in items if isinstance(each, Document)]
    assert not any(part.model_extra for claim in claims for part in (claim, *claim.lines))
    return Outcome(
        claims,
        [str(each.error) for each in items if isinstance(each, Refusal)],
        [f"{each.place}: {each.message}" for each in items if isinstance(each, Remark)],
    )


def ledes_row(**changes):
    return {
        "INVOICE_DATE": "20260301",
        "INVOICE_NUMBER": "7",
        "LAW_FIRM_MATTER_ID": "M1",
        "INVOICE_TOTAL": "40",
        "EXP/FEE/INV_ADJ_TYPE": changes.get("kind", "E"),
        "LINE_ITEM_NUMBER_OF_UNITS": changes.get("units", ""),
        "LINE_ITEM_ADJUSTMENT_AMOUNT": changes.get("adjustment", "0"),
        "LINE_ITEM_TOTAL": changes.get("total", "40"),
        "LINE_ITEM_DATE": changes.get("date", "20260210"),
        "LINE_ITEM_EXPENSE_CODE": changes.get("code", "E111"),
        "LINE_ITEM_DESCRIPTION": changes.get("words", "Lunch"),
        "LINE_ITEM_UNIT_COST": changes.get("price", ""),
        "CLIENT_MATTER_ID": "C1",
    } | {name: value for name, value in changes.items() if name.isupper()}


def ledes(*rows, ending="\n"):
    records = ["LEDES1998B", "|".join(rows[0]), *("|".join(row.values()) for row in rows)]
    return "".join(f"{record}[]{ending}" for record in records)


BANK = dict.fromkeys([16, 17, 130, 154, *range(291, 306)], "SECRET")


def sae_row(changes=None, *, entry="1", amount="90.0000", journal=None):
    journal = journal or amount
    cells = {1: "DETAIL", 2: "5", 6: "Roe", 7: "Al", 19: "R1", 22: "USD", 61: entry, 63: "Lunch"}
    cells |= {64: "2026-02-10", 125: amount, 168: "CR" if "-" in journal else "DR", 169: journal}
    cells |= BANK | (changes or {})
    return "|".join(cells.get(number, "") for number in range(1, 401))


def sae(*rows):
    total = sum(Decimal(row.split("|")[168]) for row in rows)
    return "\r\n".join([f"EXTRACT|2026-03-01|{len(rows)}|{total}|5", *rows, ""])


def usd(value):
    return {"value": f"<{value}>", "currencyCode": "USD"}


def dumps(data):
    """With "<1.50>" written as the number 1.50."""
    return re.sub(r'"<([-+.0-9E]+)>"', r"\1", json.dumps(data, indent=1))


def concur_row(expense_id="A", amount="25.00000000", **changes):
    return {
        "expenseId": expense_id,
        "transactionDate": "2026-02-10",
        "expenseType": {"id": "LUNCH", "name": "Lunch"},
        "postedAmount": usd(amount),
        "claimedAmount": usd(amount),
        "links": [{"rel": "itemizations", "href": "/reports/R1/expenses/A/itemizations"}],
    } | changes


def harvest_row(expense_id=1, amount="10.5", **changes):
    return {
        "id": expense_id,
        "spent_date": "2026-02-10",
        "total_cost": f"<{amount}>",
        "user": {"id": 1, "name": "Al Roe"},
        "project": {"id": 2, "name": "Audit", "code": "M1"},
        "client": {"id": 3, "name": "Example", "currency": "USD"},
        "expense_category": {"name": "Meals", "unit_name": None},
    } | changes


def harvest(*rows, **page):
    return dumps({"expenses": rows, "total_entries": len(rows), **page})


def xero_item(amount="40.0", **changes):
    return {"Description": "Lunch", "AccountCode": "420", "LineAmount": f"<{amount}>"} | changes


def xero_receipt(*items, **changes):
    return {
        "Date": "/Date(1770681600000+0000)/",
        "Contact": {"Name": "Example Cafe"},
        "LineItems": items or [xero_item()],
    } | changes


def xero_claim(*receipts, **changes):
    return {
        "ExpenseClaimID": "A",
        "Status": "SUBMITTED",
        "User": {"FirstName": "Al", "LastName": "Roe"},
        "Receipts": receipts or [xero_receipt()],
    } | changes


def xero(*claims):
    return dumps({"Status": "OK", "ExpenseClaims": claims})


LEDES_XML = """<?xml version="1.0"?>
<ledesxml><firm><lf_id>F1</lf_id><client><invoice><inv_id>7</inv_id><matter>
<lf_matter_id>M1</lf_matter_id><fee><total_amount>900.00</total_amount></fee>
<expense><charge_date>2026-03-02</charge_date><charge_desc>Lunch</charge_desc>
<expense_code>E111</expense_code><units>2</units><rate>20</rate>
<total_amount>40.00</total_amount></expense>
</matter></invoice></client></firm></ledesxml>"""
FILES = {
    "ledes-xml": LEDES_XML,
    "ledes": ledes(ledes_row(units="2", price="20"), ledes_row(kind="F"), ledes_row(kind="IE")),
    "concur-extract": sae(sae_row(journal="60"), sae_row(journal="30"), sae_row(entry="2")),
    "concur": dumps([concur_row(), concur_row("B", attendeeCount=2)]),
    "harvest": harvest(harvest_row(), harvest_row(2, units=2), page=1, total_pages=1),
    "xero": xero(xero_claim(xero_receipt(xero_item(), xero_item(TaxAmount="<8>"), Total="<88>"))),
}


def sample(name):
    return shared(f"formats/{name}").read_bytes()
