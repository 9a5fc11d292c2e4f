"""Kinds of layout that must give the right value or none, and never a false finding."""

import pytest

from adapters.documents.decoding.rows import PrintedRow
from adapters.receipts.parsing import parse
from tests.policy.audit.test_receipts import checked, found, gaps, spent


def read(text, *, by_ocr=False):
    return parse([PrintedRow(each.strip(), by_ocr=by_ocr) for each in text.split("|")])


def value(printed):
    return printed and str(printed.value)


ITEMS = "Soup  20.00 | Fish  30.00"
SUM = "Subtotal  50.00 | Tax  4.00"


@pytest.mark.parametrize(
    "text",
    [
        f"{ITEMS} | Club price  2.50- | {SUM} | Total  51.50",
        f"Soup  20.00 | Deal  -1.00 | Fish  30.00 | Coupon  2.00 | {SUM} | Total  51.00",
        f"{ITEMS} | Delivery  3.00 | Promo  -1.00 | {SUM} | Total  56.00",
        f"{ITEMS} | City tax  3.00 | {SUM} | Total  57.00",
        f"{SUM} | Total  61.00 | Includes gratuity  7.00",
        f"{SUM} | Total tax  4.00 | Total  54.00 | Tax  4.00",
        "Subtotal  50.00 | State tax  2.00 | City tax  2.00 | Room tax  4.00 | Total  58.00",
        "Food subtotal  30.00 | Bar subtotal  20.00 | Tax  4.00 | Total  54.00",
        "Subtotal  50.00 | MwSt  4.03 | Total CHF  54.05",
        "Subtotal  50.00 | GST  2.50 | Total  ₹53.00",
    ],
)
def test_a_sum_is_explained_by_rows_wherever_they_stand(text):
    result = checked("receipt-arithmetic", spent("1.00", text))
    assert (found(result), gaps(result)) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        f"{ITEMS} | Club price  2.50 | {SUM} | Total  51.50",
        f"{SUM} | Total  51.50 | You saved  2.50",
        f"{ITEMS} | Bread  3.00 | Taxable  30.00 | Tax  2.40 | Total  55.40",
        f"{SUM} | Total  60.25 | We add 12.5% for service",
        "Subtotal  50.00 | CGST  1.25 | Total  52.50",
    ],
)
def test_a_difference_that_is_printed_in_some_other_way_is_a_gap(text):
    result = checked("receipt-arithmetic", spent("1.00", text))
    assert (found(result), len(gaps(result))) == ([], 1)


@pytest.mark.parametrize(
    ("rows", "is_doubtful"),
    [
        ("Total  54.00", True),
        ("Tax  3.60 | Total  48.60", True),
        ("Tax 8%  4.40 | Total  59.40", True),
        ("Tax 8%  4.00 | Total  63.00", True),
        ("Corkage | Tax 8%  4.00 | Total  61.00", True),
        ("Tax 8%  4.00 | Total  61.00", False),
    ],
)
def test_ocr_may_have_lost_a_row(rows, is_doubtful):
    assert read(f"Subtotal  50.00 | {rows}", by_ocr=True).has_doubtful_sum is is_doubtful


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Total  54.00 | {SUM} | Payment | Visa  54.00", []),
        (f"Total  57.00 | {SUM} | Payment | Visa  57.00", [([1], "3.00")]),
        (f"{ITEMS} | Club price  2.50- | {SUM} | Total  57.00", [([1], "3.00")]),
        (f"{SUM} | Total CHF  54.05", [([1], None)]),
    ],
)
def test_a_wrong_sum_is_still_found(text, expected):
    assert found(checked("receipt-arithmetic", spent("1.00", text))) == expected


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Montant  22,00 | TVA 10%  2,00", "22.00"),
        ("Montant  22,00 | TVA 10%  2,20", None),
        ("Amount  60.00 | VAT  10.00 | Total excl. VAT  50.00", "60.00"),
        ("Day ticket  12.00 | VAT 20%  2.00", "12.00"),
        ("Tea  3.00 | Day ticket  12.00 | VAT 20%  2.00", None),
        ("Parking  8.00 | Tax  0.66 | Total fee  8.66 | Permits from  50.00", "8.66"),
        (f"{SUM} | Net amount  54.00", "54.00"),
        ("Subtotal  50.00 | Discount  5.00 | Net amount  45.00", None),
        ("Room  50.00 | Tax  4.00 | All told  54.00", "54.00"),
        ("Tea  2.00 | Bun  3.00 | Pie  5.00", None),
        (f"{ITEMS} | Cash  50.00", "50.00"),
        ("Total | -------- | 54.00", "54.00"),
        ("Acme Cabs | $23.40 | Total paid | Thank you", "23.40"),
        ("Date paid  Amount paid | 4 Mar 2026  $23.40", "23.40"),
        (f"{ITEMS} | 50.00  TOTAL", "50.00"),
        ("Last payment  80.00 | Amount paid  23.40", "23.40"),
        ("Tax invoice total  54.00", "54.00"),
        ("Prezzo totale  12,00", "12.00"),
        ("Odometer  39618 | Fuel  ¥9,270 | Amount  ¥9,270 | Debit **** 9398", "9270"),
        ("Subtotal  50.00 | Discount  10.00 | Tax  2.00 | Net amount  42.00", "42.00"),
        (f"{SUM} | Total  54.00 | 20%  Tip 10.00  Total 64.00", "54.00"),
        ("Total fare  200.00 | YQ  40.00 | GB  13.00 | Amount charged  253.00", "253.00"),
        ("Total  50.00 | GST  2.50 | Round off  0.50 | Net amount  53.00", "53.00"),
        ("Total  54.00 | Cash  60.00 | Balance  6.00", "54.00"),
        ("Total impuestos incluidos  12,10", "12.10"),
        ("Gallons  10.512 | Price/gal  $3.459 | Fuel sale  $36.36", "36.36"),
        ("Ritprijs  18,40", "18.40"),
    ],
)
def test_a_total_without_a_plain_label_beside_it(text, total):
    assert value(read(text).total) == total


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Entrée : 14/07/2026 | Payé le : 18/07/2026", "2026-07-18"),
        ("In: 14/07/2026 09:00 | Out: 18/07/2026 10:00", "2026-07-18"),
        ("Invoice 12  Checked in 14/07/2026 | Checked out 18/07/2026", "2026-07-18"),
        ("Arrive 14/07/2026  Depart 18/07/2026 | 14/07/2026  Room  90.00", "2026-07-18"),
        ("Anreise  Abreise | 14.07.2026  18.07.2026", "2026-07-18"),
        ("Séjour du 14/07/2026 au 18/07/2026", "2026-07-18"),
        ("Deposit paid 14/06/2026 | Date 18/07/2026", "2026-07-18"),
        ("Departure 30/07/2026 | Issued 18/07/2026", "2026-07-18"),
        ("Issued 18/07/2026 | Payment due 30/07/2026", "2026-07-18"),
        ("Table 12  March 14, 2026", "2026-03-14"),
        ("Offer ends 30/07/2026", None),
        ("Issued Jul 18 | Flight 30/07/2026", None),
        ("8 0ctober 2025", "2025-10-08"),
        ("2026-Jul-18", "2026-07-18"),
        ("Sat Jul 18 14:05:09 2026", "2026-07-18"),
    ],
)
def test_the_date_is_that_of_payment_or_departure(text, date):
    assert value(read(text).date) == date
