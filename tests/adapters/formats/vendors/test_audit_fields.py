from decimal import Decimal

import pytest

from tests.support.vendors import (
    concur_row,
    dumps,
    harvest,
    harvest_row,
    ledes,
    ledes_row,
    read,
    sae,
    sae_row,
    sample,
    usd,
)

EUROS = {"value": "<23.10000000>", "currencyCode": "EUR"}


def facts(line, *names):
    return tuple(getattr(line, name) for name in names)


def test_the_public_samples():
    (line,) = read(sample("concur/v4_expense_detail.json")).lines
    assert facts(line, "city", "state", "paid_by") == ("Bellevue", "WA", "claimant")
    assert facts(line, "billable", "tax", "original_amount") == (False, None, None)
    lines = read(sample("concur-sae-cornell/extract_CES_SAE_v3_testGoodFile.txt")).lines
    assert [line.miles for line in lines] == [229, 229, None]
    assert lines[2].merchant.startswith("BLACKLANE")


def test_a_concur_expense():
    row = concur_row(
        vendor={"name": None, "description": "Elm Cabs"},
        location={"city": "Perth", "countrySubDivisionCode": "AU-WA"},
        paymentType={"code": "CBCP"},
        transactionAmount=EUROS,
        expenseTaxSummary={"totalTaxPostedAmount": usd("4.00000000")},
        mileage={"totalDistance": 40, "personalDistance": 5},
        merchantTaxId="DE1",
    )
    (line,) = read(dumps([row])).lines
    assert facts(line, "merchant", "state", "paid_by") == ("Elm Cabs", "AU-WA", "company-card")
    assert facts(line, "original_amount", "original_currency") == (Decimal("23.10"), "EUR")
    assert facts(line, "tax", "miles", "supplier_vat_number") == (4, 35, "DE1")
    (part,) = read(dumps([row | {"claimedAmount": usd("10")}])).lines
    assert facts(part, "original_amount", "tax", "miles") == (None, None, None)


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"paymentType": {"code": "X1", "name": "Visa"}}, "paid_by"),
        ({"vendor": {"name": ["Elm"]}}, "merchant"),
        ({"mileage": {"totalDistance": -1}}, "miles"),
        ({"mileage": {"totalDistance": 9}, "postedAmount": EUROS, "claimedAmount": EUROS}, "miles"),
    ],
)
def test_a_doubtful_concur_value_is_left_out_with_a_remark(changes, name):
    outcome = read(dumps([concur_row(**changes)]))
    assert getattr(outcome.lines[0], name) is None
    assert [f"expenses[0]: {name} left out" in remark for remark in outcome.remarks] == [True]


def test_an_itemization_was_paid_for_as_its_parent_was():
    parent = concur_row(vendor={"name": "Elm Inn"}, paymentType={"code": "COPD"})
    (line,) = read(dumps([parent, concur_row("B", parentExpenseId="A")])).lines
    assert facts(line, "line_id", "merchant", "paid_by") == ("B", "Elm Inn", "company")


def test_an_extract_gives_an_entry_s_figures_only_to_the_whole_of_it():
    cells = {65: "EUR", 70: "Elm", 123: "80.0000", 124: "90.0000", 126: "IBCP", 159: "US-OR"}
    cells |= {246: "15.0000", 329: "50.0000", 334: "Salem", 335: "Y"}
    (claim,) = read(sae(sae_row(cells))).claims
    (line,) = claim.lines
    assert facts(line, "merchant", "city", "state", "billable") == ("Elm", "Salem", "OR", True)
    assert facts(line, "paid_by", "original_amount", "tax") == ("company-card", 80, 15)
    assert claim.cash_advance == 50
    shares = [sae_row(cells | {191: name}, journal="45") for name in "AB"]
    split = read(sae(*shares), columns={"engagement_id": "191"})
    assert [facts(line, "merchant", "tax") for line in split.lines] == [("Elm", None)] * 2
    assert [claim.cash_advance for claim in split.claims] == [None, None]
    assert "cash_advance left out" in split.remarks[0]


@pytest.mark.parametrize(("unit", "miles"), [("mile", Decimal("15.5")), ("km", None)])
def test_harvest(unit, miles):
    category = {"name": "Mileage", "unit_name": unit}
    row = harvest_row(units="<15.5>", billable=False, expense_category=category)
    assert facts(read(harvest(row)).lines[0], "miles", "billable", "units") == (miles, False, 1)


def test_ledes_tax():
    rows = [ledes_row(LINE_ITEM_TAX_TOTAL=tax) for tax in ("6.67", "0")]
    assert [line.tax for line in read(ledes(*rows)).lines] == [Decimal("6.67"), None]
