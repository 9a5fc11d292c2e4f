"""restricted-merchant and vat-invoice."""

import pytest

from tests.support.audit import audited, found, result_of

LISTS = {"merchants": ["Bet365", "Spa", "The Joe's Bar Ltd"], "mccs": [742, "7800-7802"]}
INVOICE = {"tax": "40.00", "supplier_vat_number": "GB 980 7806 84"}


@pytest.mark.parametrize(
    ("merchant", "mcc", "listed"),
    [
        ("BET365 LTD 0042", 5812, "Bet365"),
        ("Bet 365", 5812, "Bet365"),
        ("Bet3650", 5812, None),
        ("Harbour Spa", 5812, "Spa"),
        ("Spar", 5812, None),
        ("Autogrill S.p.A.", 5812, None),
        ("JOES BAR & GRILL", 5812, "The Joe's Bar Ltd"),
        ("Joe's Barbers", 5812, None),
        ("Shop", "0742", "0742"),
        ("Shop", 7799, None),
        ("Shop", 7800, "7800-7802"),
        (None, 7802, "7800-7802"),
        ("Shop", 7803, None),
    ],
)
def test_listed_merchants_and_codes(merchant, mcc, listed):
    result = result_of(audited("restricted-merchant", LISTS, {"merchant": merchant, "mcc": mcc}))
    assert [each.details["listed"] for each in result.findings] == ([listed] if listed else [])
    assert result.warnings == ()


@pytest.mark.parametrize(
    ("parameters", "line", "gaps"),
    [
        (LISTS, {"mcc": 5812}, ["there is no merchant to compare."]),
        (LISTS, {"merchant": "Shop"}, ["there is no merchant category code to compare."]),
        ({"merchants": "Spa"}, {"merchant": "Shop"}, []),
        (LISTS, {"category": "mileage", "miles": 10}, []),
        ({}, {}, ["the terms list no merchants and no mccs."]),
    ],
)
def test_a_list_with_nothing_to_compare_is_a_warning(parameters, line, gaps):
    warnings = result_of(audited("restricted-merchant", parameters, line)).warnings
    assert [each.partition(": ")[2] for each in warnings] == gaps


@pytest.mark.parametrize(
    ("country", "changes", "faults"),
    [
        (None, {}, []),
        (None, {"tax": None, "supplier_vat_number": None}, []),
        (None, {"tax": "0", "supplier_vat_number": None}, []),
        (None, {"tax": "0"}, []),
        (None, {"supplier_vat_number": None}, ["missing-number"]),
        (None, {"supplier_vat_number": None, "personal": True}, []),
        (None, {"supplier_vat_number": "GB802311781"}, ["invalid-number"]),
        (None, {"supplier_vat_number": "xi980780684"}, []),
        (None, {"supplier_vat_number": "EL094259216"}, []),
        ("GB", {"supplier_vat_number": "FR 40 303 265 045"}, []),
        (None, {"supplier_vat_number": "FR 41 303 265 045"}, ["invalid-number"]),
        (None, {"supplier_vat_number": "n/a"}, ["missing-number"]),
        (None, {"supplier_vat_number": "on file"}, ["invalid-number"]),
        (None, {"supplier_vat_number": "XX123456"}, ["invalid-number"]),
        ("gb", {"supplier_vat_number": 980780684}, []),
        ("GB", {"supplier_vat_number": "802311781"}, ["invalid-number"]),
        (None, {"tax": None}, ["missing-amount"]),
        (None, {"tax": "260.00"}, []),
        (None, {"tax": "260.01"}, ["impossible-amount"]),
        (None, {"tax": "-1", "supplier_vat_number": None}, ["missing-number", "impossible-amount"]),
    ],
)
def test_what_a_vat_invoice_needs(country, changes, faults):
    result = result_of(audited("vat-invoice", {"country": country}, INVOICE | changes))
    assert [each.details["faults"] for each in result.findings] == ([faults] if faults else [])
    assert (result.warnings, result.needs_review) == ((), bool(faults))


@pytest.mark.parametrize("number", ["980780684", "AE100123456700003"])
def test_a_number_with_no_known_rule_is_a_warning(number):
    result = result_of(audited("vat-invoice", {}, INVOICE | {"supplier_vat_number": number}))
    assert found(result) == []
    assert "no country whose rule is known" in result.warnings[0]


def test_the_reclaimable_total_is_the_vat_that_passed_less_credit_notes():
    credit = INVOICE | {"amount": "-60.00", "tax": "-10.00"}
    untested = INVOICE | {"supplier_vat_number": "980780684"}
    result = result_of(audited("vat-invoice", {}, INVOICE, credit, untested, {"tax": "7.00"}))
    assert found(result) == [([4], "7.00")]
    assert str(result.totals.reclaimable_vat) == "30.00"
