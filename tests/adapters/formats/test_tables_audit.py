import csv
import datetime as dt
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats.tables.fields import fields
from policy.errors import CheckError
from tests.adapters.formats.test_tables import Read, workbook


def table(*rows, **options):
    """Each row is a taxi fare, with the cells given."""
    rows = [{"Date": "2026-03-02", "Amount": "120.00"} | row for row in rows]
    writer = csv.DictWriter(text := io.StringIO(), list({k: 0 for row in rows for k in row}))
    writer.writeheader()
    writer.writerows(rows)
    return Read(text.getvalue(), **options)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"Vendor": "Elm Cabs", "MCC": "742"}, {"merchant": "Elm Cabs", "mcc": "0742"}),
        ({"City": "Salem", "State": "OR"}, {"city": "Salem", "state": "OR"}),
        ({"Attendees": "Roe, Al; Wu, Bo"}, {"attendees": ("Roe, Al", "Wu, Bo")}),
        ({"Attendees": "Al (CFO, Elm), Bo Wu"}, {"attendees": ("Al (CFO, Elm)", "Bo Wu")}),
        ({"Attendees": "Roe, Al"}, {"attendees": ("Roe, Al",)}),
        ({"Purpose": "Audit"}, {"purpose": "Audit", "description": "Audit"}),
        ({"Purpose": "Audit", "Notes": "Taxi"}, {"purpose": "Audit", "description": "Taxi"}),
        ({"Paid By": "Employee (to reimburse)"}, {"paid_by": "claimant"}),
        ({"Paid by": "Al Roe", "Employee": "al roe"}, {"paid_by": "claimant"}),
        ({"Payment type": "Corporate Card"}, {"paid_by": "company-card"}),
        ({"Personal": "x", "Billable?": "No"}, {"personal": True, "billable": False}),
        ({"Billable": "", "MCC": "5,812"}, {"billable": None, "mcc": "5812"}),
        ({"Card transaction ID": "n/a"}, {"card_transaction_id": None}),
        ({"Miles": "12,5 mi", "Route miles": "11"}, {"miles": Decimal("12.5"), "route_miles": 11}),
        ({"Miles": "1.200", "Amount": "120,00"}, {"miles": 1200, "amount": 120}),
        ({"Flight hours": "2:30"}, {"flight_hours": Decimal("2.5")}),
        ({"Original amount": "¥18,000"}, {"original_amount": 18000, "original_currency": "JPY"}),
        ({"Original amount (KWD)": "36.125"}, {"original_amount": Decimal("36.125")}),
        ({"Original amount (EUR)": "110"}, {"original_currency": "EUR"}),
        ({"Original amount": "$160", "Original currency": "CAD"}, {"original_currency": "CAD"}),
        ({"VAT (£)": "20.00"}, {"tax": 20}),
        ({"VAT no": "GB980780684"}, {"supplier_vat_number": "GB980780684"}),
        ({"Receipt": "a.pdf, b c.JPG"}, {"receipt": True, "attachments": ("a.pdf", "b c.JPG")}),
        ({"Attachments": "a.pdf"}, {"receipt": True, "attachments": ("a.pdf",)}),
        ({"Attachments": "2"}, {"receipt": True, "attachments": ()}),
        ({"Attachments": "https://example.com/a.pdf"}, {"receipt": True, "attachments": ()}),
        ({"Receipt": "", "Attachments": "a.pdf"}, {"receipt": True, "attachments": ("a.pdf",)}),
        ({"Receipt": "no", "Attachments": "a.pdf"}, {"receipt": False, "attachments": ("a.pdf",)}),
    ],
)
def test_a_column_fills_its_field(cells, expected):
    read = table(cells)
    assert {name: getattr(read.lines[0], name) for name in expected} == expected
    assert (read.remarks, read.claims[0].currency, read.lines[0].model_extra) == ({}, None, {})


@pytest.mark.parametrize(
    ("cells", "name", "place"),
    [
        ({"State": "OR"}, "state", "row 1"),
        ({"Mileage": "12"}, "miles", "row 1"),
        ({"VAT %": "20"}, "tax", "row 1"),
        ({"Vendor": "Elm", "Supplier": "Oak"}, "merchant", "row 1"),
        ({"City": "Salem", "State": "Approved"}, "state", "row 2"),
        ({"Vendor": "x" * 201}, "merchant", "row 2"),
        ({"MCC": "Taxis"}, "mcc", "row 2"),
        ({"Attendees": "3"}, "attendees", "row 2"),
        ({"Payment method": "Visa"}, "paid_by", "row 2"),
        ({"Payment method": "Card"}, "paid_by", "row 2"),
        ({"Miles": "12 km"}, "miles", "row 2"),
        ({"Miles": "-12"}, "miles", "row 2"),
        ({"Miles": "1,200", "Amount": "120"}, "miles", "row 2"),
        ({"Tax": "20%"}, "tax", "row 2"),
        ({"Tax": "T1"}, "tax", "row 2"),
        ({"Tax": "120.01"}, "tax", "row 2"),
        ({"Tax": "€20.00", "Currency": "GBP"}, "tax", "row 2"),
        ({"Original amount": "€9", "Original currency": "GBP"}, "original_amount", "row 2"),
        ({"Original amount": "¥1.50"}, "original_amount", "row 2"),
    ],
)
def test_a_doubtful_value_is_left_out_with_a_remark(cells, name, place):
    read = table(cells)
    assert (read.amounts, list(read.remarks)) == ([[120]], [place])
    assert not getattr(read.lines[0], name)


def test_a_column_of_rates_gives_one_remark_unless_it_is_named():
    rows = [{"Amount": f"{n}00.00", "Tax": "20"} for n in range(1, 14)]
    (remark,) = table(*rows).remarks.values()
    assert "10, 11, 12 and 2 more): the column seems to hold rates" in remark
    assert {line.tax for line in table(*rows, columns={"tax": "Tax"}).lines} == {20}


@pytest.mark.parametrize(
    ("heading", "name"),
    [("Paid by", "paid_by"), ("Personal", "personal"), ("Cash advance", "cash_advance")],
)
def test_what_would_misstate_the_totals_refuses_the_claim(heading, name):
    (error,) = table({heading: "Visa"}).refusals.values()
    assert (error.path, f"--column {name}=" in error.message) == ("march.csv: row 2", True)
    assert table({heading: "Visa"}, columns={name: ""}).amounts == [[120]]
    with pytest.raises(CheckError, match="two columns"):
        table({heading: "", f"{heading} ": ""})


def test_the_claim_takes_its_details_from_any_row():
    first = {"Trip start": "01/03/2026", "Cash advance": "200.00", "Date": "28/03/2026"}
    second = {"Trip end": "04/03/2026", "Cash advance": "0.00", "Employment end": "2026-04-30"}
    (claim,) = table(first, second).claims
    assert (claim.trip.start, claim.trip.end) == (dt.date(2026, 3, 1), dt.date(2026, 3, 4))
    assert (claim.cash_advance, claim.employment_end) == (200, dt.date(2026, 4, 30))
    assert table({"Cash advance": "200"}, {"Cash advance": "50"}).refusals


@pytest.mark.parametrize(
    "rows",
    [
        [{"Trip start": "2026-03-01"}],
        [{"Trip start": "2026-03-02", "Trip end": "2026-03-01"}],
        [{"Trip start": "01/03/2026", "Trip end": "04/03/2026"}],
        [{"Trip start": "2026-03-01", "Trip end": "2026-03-09"}, {"Trip start": "2026-03-02"}],
    ],
)
def test_a_doubtful_trip_is_left_out(rows):
    read = table(*rows)
    assert read.claims[0].trip is None
    assert "left out" in read.remarks["row 2"]


def test_a_column_with_two_uses_keeps_the_one_that_is_not_switched_off():
    cells = {"Purpose": "Audit", "Attachments": "a.pdf"}
    (line,) = table(cells, columns={"purpose": "", "attachments": ""}).lines
    assert (line.description, line.purpose) == ("Audit", "")
    assert (line.receipt, line.attachments) == (True, ())
    (claim,) = table(cells, columns={"description": "", "receipt": ""}).claims
    assert (claim.lines[0].description, claim.lines[0].purpose) == ("", "Audit")
    assert "receipt" in claim.not_supplied


def test_a_total_row_may_add_up_the_tax():
    read = Read("Date,Amount,Tax,Vendor", "2026-03-02,12,2,Elm", "2026-03-03,6,1,Oak", ",18,3,")
    assert (read.amounts, read.remarks) == ([[12, 6]], {"row 4": "passed over: a total"})


def test_a_workbook():
    headings = ["Date", "Amount", "MCC", "Miles", "Personal", "Employment end"]
    row = [dt.date(2026, 3, 2), 9, 4121, 12.5, True, dt.date(2026, 4, 1)]
    (claim,) = Read(content=workbook(March=[headings, row])).claims
    (line,) = claim.lines
    assert (line.mcc, line.miles, line.personal) == ("4121", Decimal("12.5"), True)
    assert claim.employment_end == dt.date(2026, 4, 1)


LENIENT = [
    {"quantity": "pages"}.get(name, name)
    for name, field in fields().items()
    if field.audit and not field.in_totals
]
CELLS = st.text("0129.,:;-/%$€ hE", max_size=12) | st.sampled_from(["x.pdf;" * 30, "9" * 40])


@settings(max_examples=150, deadline=None)
@given(st.dictionaries(st.sampled_from(LENIENT), CELLS))
def test_no_audit_cell_costs_a_line(cells):
    read = table({"Description": "Taxi", "Receipt": "yes", "Category": "taxi"} | cells)
    assert read.amounts == [[120]]
