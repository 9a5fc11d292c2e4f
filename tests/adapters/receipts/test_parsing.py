"""The parser, on rows of text. A bar parts rows; a row that opens with ? is one that OCR doubts."""

import pytest

from adapters.documents.decoding.rows import PrintedRow, PrintedWord, rows_from
from adapters.receipts.parsing import parse


def read(text, *, by_ocr=False, **options):
    rows = [each.strip() for each in text.split("|")]
    return parse([PrintedRow(x.lstrip("?"), 1, by_ocr, x.startswith("?")) for x in rows], **options)


def value(printed):
    return printed and str(printed.value)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Total  1,234.56", "1234.56"),
        ("Summe  1.234,56", "1234.56"),
        ("Total TTC  1 234,56 €", "1234.56"),
        ("Total TTC  1\u202f234,56\u00a0€", "1234.56"),
        ("Total CHF  1’234.50", "1234.50"),
        ("Total  Fr. 45.-", "45"),
        ("Total  ₹1,23,456.00", "123456.00"),
        ("Total  ¥12,340", "12340"),
        ("合計  1,280円", "1280"),
        ("Total  980", "980"),
        ("Total  12.500 Ft", "12500"),
        ("Total  KWD 12.500", "12.500"),
        ("Total  $45", "45"),
        ("Total  2  150,00", "150.00"),
        ("Total (3 items)  8.40", "8.40"),
        ("Total.........12.50", "12.50"),
        ("Total . . . . . 12.50", "12.50"),
        ("Total-------12.50", "12.50"),
        ("Total:12.50", "12.50"),
        ("TOTALEUR12,50", "12.50"),
        ("*** T O T A L  12.50 ***", "12.50"),
        ("T0TAL  12. 50", "12.50"),
        ("Total  -$12.50", "-12.50"),
        ("Total  12,50-", "-12.50"),
        ("Total  (12.50)", "-12.50"),
        ("Total - 12.50", "12.50"),
        ("Total  12.03.2026", None),
        ("Total  19.00%", None),
    ],
)
def test_amounts(text, total):
    assert value(read(text).total) == total


BILL = "Soup  20.00 | Fish  30.00 | Subtotal  50.00 | Tax 8%  4.00"


@pytest.mark.parametrize(
    ("text", "total"),
    [
        (f"{BILL} | Total  54.00 | Cash  60.00 | Change  6.00", "54.00"),
        (f"{BILL} | Total tax  4.00 | Total  54.00 | Total savings  99.00", "54.00"),
        (f"{BILL} | Total  54.00 | Total tendered  60.00 | Total items  2", "54.00"),
        (f"{BILL} | Total  54.00 | Tip  10.00 | Total  64.00", "64.00"),
        (f"{BILL} | Total  54.00 | Tip  10.00 | Visa  64.00", "64.00"),
        (f"{BILL} | Total  54.00 | Tip  10.00 | Total with tip  64.00", "64.00"),
        (
            f"{BILL} | Total  54.00 | Visa  54.00 | Amount  54.00 | Tip  9.00 | Total  63.00",
            "63.00",
        ),
        (f"{BILL} | Total  54.00 | Tip  ______ | Total  ______", "54.00"),
        (f"{BILL} | Total  54.00 | 18% tip 9.00 total 63.00 | 20% tip 10.00 total 64.00", "54.00"),
        (f"{BILL} | Total  54.00 | Suggested tip: 9.00 (Total 63.00)", "54.00"),
        (f"{BILL} | Total  54.00 | Tip guide | 18%  9.00  Total 63.00", "54.00"),
        (f"{BILL} | Total  54.00 | Payment  -54.00 | Balance due  0.00", "54.00"),
        (f"{BILL} | Total  54.00 | Deposit  -20.00 | Balance due  34.00 | Visa  34.00", "54.00"),
        (f"{BILL} | Total  54.00 | Visa  30.00 | Cash  24.00", "54.00"),
        (f"{BILL} | Total  54.00 | Coupon  -5.00 | Amount due  49.00", "49.00"),
        (f"{BILL} | Total  54.00 | Gift card  10.00 | Gift card balance  90.00", "54.00"),
        (f"{BILL} | Total  54.00 | Visa  54.00 | Available balance  812.10", "54.00"),
        (f"{BILL} | Total  $54.00 | Exchange rate 0.92 | Total in EUR  49.68", "54.00"),
        (f"{BILL} | Altogether  54.00", "54.00"),
        (f"{BILL} | Mastercard  -54.00 | Balance  0.00", "54.00"),
        (f"Total  $54.00 | Thanks for riding | {BILL}", "54.00"),
        ("Total | $54.00 | Trip fare  50.00 | Booking fee  4.00", "54.00"),
        ("Thanks for riding | $23.40 paid on March 4, 2026", "23.40"),
        ("Food total  30.00 | Drinks total  12.00 | Total  42.00", "42.00"),
        ("Total  30.00 | Wine  12.00 | Total  12.00 | Total  42.00", "42.00"),
        ("Total cereal  4.50 | Milk  1.00 | Balance  5.50", "5.50"),
        ("Total  50.00 | VAT 20%  10.00 | Total incl. VAT  60.00", "60.00"),
        ("Total excl. VAT  50.00 | Total VAT  10.00 | Total inc VAT  60.00", "60.00"),
        ("Total  60.00 | Total includes VAT of  10.00", "60.00"),
        ("Total  60.00 | Total VAT included  10.00", "60.00"),
        ("Total (tax included)  60.00", "60.00"),
        ("Total price including taxes and fees  60.00", "60.00"),
        ("Total  60.00 | Rate  Net  VAT | 20%  50.00  10.00 | Total  50.00  10.00", "60.00"),
        ("Net  VAT  Total | 50.00  10.00  60.00", "60.00"),
        ("Description  Qty  Total | Paper  2  9.00 | Ink  1  21.00 | To pay  30.00", "30.00"),
        ("Pay to: Acme Tax Services  Total  30.00", "30.00"),
        ("Room  90.00 | Visa  90.00 | Totals  90.00  90.00 | Balance  0.00", "90.00"),
        ("Room  90.00 | Total charges  90.00 | Total credits  90.00 | Total due  0.00", "90.00"),
        ("Total  12.02 | Rounding  -0.02 | To pay  12.00", "12.00"),
        ("Amount  40.00 | Tip  6.00 | Total  46.00", "46.00"),
        ("Paid  8.00 | incl. VAT  1.33 | Lost ticket  50.00", "8.00"),
        ("Adult single | Price  £34.20 | Penalty fare  £100.00", "34.20"),
        ("Parking fee  8.00 | Visa  8.00", "8.00"),
        ("Parking fee  8.00 | Cash  10.00 | Change  2.00", "8.00"),
        ("Zu zahlen  11,90 | Bar  20,00 | Rückgeld  8,10 | Summe MwSt  1,90", "11.90"),
        ("Sous-total  10,00 | TVA  2,00 | Net à payer  12,00 | Espèces  20,00", "12.00"),
        ("Base imponible  10,00 | IVA 21%  2,10 | Total IVA incluido  12,10", "12.10"),
        ("TOTALE COMPLESSIVO  12,20 | di cui IVA  2,20 | Contanti  20,00 | Resto  7,80", "12.20"),
        ("Subtotaal  10,00 | Statiegeld  0,25 | Totaal  10,25 | Wisselgeld  9,75", "10.25"),
        ("Totaal incl. btw  12,10 | Totaal excl. btw  10,00", "12.10"),
    ],
)
def test_the_total_is_told_from_its_neighbours(text, total):
    assert value(read(text).total) == total


@pytest.mark.parametrize(
    "text",
    [
        BILL,
        f"{BILL} | Total",
        f"{BILL} | Cash  60.00",
        f"{BILL} | Visa  30.00 | Amex  24.00",
        "Bread  2.00 | Birthday card  3.50",
        "Coffee  3.00 | Total  3.00 | Visa  3.00 | Taxi  20.00 | Total  20.00 | Visa  20.00",
        "Total  30.00 | Total  45.00",
    ],
)
def test_a_total_is_never_guessed(text):
    assert read(text).total is None


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Total  54.00", "54.00"),
        ("?Total  54.00", None),
        ("?Total  54.00 | Visa  54.00", "54.00"),
        ("?Total  54.00 | Cash  60.00 | Change  6.00", "54.00"),
        (f"{BILL} | ?Total  54.00", "54.00"),
        (f"{BILL} | ?Total  64.00", None),
        (f"{BILL} | Total  84.00 | Visa  54.00", None),
        (f"{BILL} | Total  $5400", None),
        (f"{BILL} | Total  554.00", None),
        ("Subtotal | Tax  50.00 | Total  4.00 | Thank you  54.00", None),
    ],
)
def test_a_doubtful_total_needs_another_row_to_confirm_it(text, total):
    assert value(read(text, by_ocr=True).total) == total


@pytest.mark.parametrize(
    ("text", "total"), [("Total  9.00", None), (f"{BILL}|Total  54.00", "54.00")]
)
def test_so_does_any_total_where_pages_are_missing(text, total):
    assert value(read(text, is_whole=False).total) == total


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (f"{BILL} | Total  54.00 | Tip  9.00 | Total  63.00", ("50.00", "4.00", "9.00")),
        ("Subtotal  50.00 | GST  2.50 | PST  3.50 | Total  56.00", ("50.00", "6.00", None)),
        (
            "Net  50.00 | GST  2.50 | PST  3.50 | Total tax  6.00 | Total  56.00",
            ("50.00", "6.00", None),
        ),
        ("Subtotal  50.00 | Tax 8% on 50.00  4.00 | Total  54.00", ("50.00", "4.00", None)),
        ("Felt tip pens  6.00 | Total  6.00 | VAT 20%  5.00  1.00", (None, "1.00", None)),
        (f"{BILL} | Total  59.00", ("50.00", "4.00", None)),
        ("?Subtotal  58.00 | Tax  4.00 | Total  54.00", (None, "4.00", None)),
        ("Subtotal  50.00 | Tax  4.00 | Service  5.#0 | Total  59.00", (None, "4.00", None)),
    ],
)
def test_subtotal_tax_and_tip(text, parts):
    receipt = read(text, by_ocr=True)
    assert (value(receipt.subtotal), value(receipt.tax), value(receipt.tip)) == parts


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("2026-03-04T12:30", ["2026-03-04"]),
        ("2026年3月4日", ["2026-03-04"]),
        ("03/04/2026 | Total  $5.00", ["2026-03-04", "2026-04-03"]),
        ("03/04/2026 | Total  £5.00", ["2026-04-03", "2026-03-04"]),
        ("25/03/202614:05", ["2026-03-25"]),
        ("Wed, Mar 4th, 2026", ["2026-03-04"]),
        ("04MAR26", ["2026-03-04"]),
        ("4. März 2026", ["2026-03-04"]),
        ("1er février 2026", ["2026-02-01"]),
        ("4 de marzo de 2026", ["2026-03-04"]),
        ("4 maggio 2026", ["2026-05-04"]),
        ("4 mrt 2026", ["2026-03-04"]),
        ("Arrival 13 Mar 2026  Departure 15 Mar 2026", ["2026-03-15", "2026-03-13"]),
        ("Due date 30 Apr 2026 | Invoice date 31 Mar 2026", ["2026-03-31"]),
        ("Mar 4 12:30", []),
        ("30/02/2026", []),
        ("Tel 01.02.03.04.05", []),
        ("?25/03/2026", []),
    ],
)
def test_dates(text, dates):
    receipt = read(text)
    assert [str(x) for x in (value(receipt.date), *receipt.other_dates) if x] == dates


@pytest.mark.parametrize(
    ("text", "currencies"),
    [
        ("Total  5.00", ()),
        ("Total  5,00 €", ("EUR",)),
        ("Total  $5.00 | All prices in CAD", ("CAD",)),
        ("Total  ¥500", ("CNY", "JPY")),
        ("Total  50,00 kr", ("DKK", "ISK", "NOK", "SEK")),
        ("Fr 13.03.2026 | PEN  2.00 | TRY OUR SOUP | Total  £2.00", ("GBP",)),
    ],
)
def test_currencies(text, currencies):
    assert read(text).currencies == currencies


def test_a_value_carries_its_page_and_its_printed_text():
    total = parse([PrintedRow("Room  90.00", page=1), PrintedRow("Total  EUR 90,00", page=2)]).total
    assert (total.page, total.text) == (2, "Total  EUR 90,00")


def test_words_make_rows_and_columns():
    places = [("150,00", 200, 31), ("Soup", 0, 10), ("due", 33, 30), ("Total", 0, 30)]
    words = [PrintedWord(text, left, left + 30, middle, height=10) for text, left, middle in places]
    assert [row.text for row in rows_from(words, page=1)] == ["Soup", "Total due  150,00"]
