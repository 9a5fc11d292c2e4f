"""What real till rolls do that tidy receipts do not. Bars part the rows."""

import pytest

from adapters.documents.decoding.rows import PrintedRow
from adapters.receipts.parsing import parse


def parsed(text):
    return parse([PrintedRow(each.strip(), by_ocr=True) for each in text.split("|")])


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Total  41.32 | Rounding  -0.02 | Total  41.30", "41.30"),
        ("Total  41.33 | Rnd adj  0.02 | To settle  41.35", "41.35"),
        ("Total incl. GST  41.32 | Rounding  0.02 | Cash  50.00 | Change  8.70", "41.30"),
        ("Total  41.32 | Rounding  41.30 | Cash  50.00 | Change  8.70", "41.30"),
        ("Total  41.32 | Total rounded  41.30 | Cash  41.30", "41.30"),
        ("Total  41.32 | Cash  41.35 | Change  0.03", "41.32"),
        ("Total  41.32 | Cash  50.00 | Change  8.70", "41.32"),
        ("Grand total  41.32 | Rounding  002 | Net total  41.30", "41.30"),
        ("Total incl. GST  10.60 | Total exempt goods  5.11 | Total payable  15.71", "15.71"),
        ("Tatal sales (inclusive of GST)  21.20 | Total GST  1.20", "21.20"),
        ("Subtotal  80.00 | Service  8.00 | GST  5.28 | Nett total  93.28 | SR  88.00", "93.28"),
        (
            "Subtotal  40.00 | Tax  2.40 | Total PAI  42.40 | Cash  42.40 | Total  40.00  2.40",
            "42.40",
        ),
    ],
)
def test_the_total_is_what_was_asked_for_in_the_end(text, total):
    assert str(parsed(text).total.value) == total


@pytest.mark.parametrize(
    ("text", "currencies"),
    [
        ("KEDAI CONTOH SDN BHD (12345-X) | Total  12.50", ()),
        ("RON 95  20 litres | Total (RM)  44.00", ("MYR",)),
        ("Total  BHD 12.500", ("BHD",)),
        ("Total  12,50 RON", ("RON",)),
    ],
)
def test_a_code_that_is_also_a_word_is_a_currency_only_beside_an_amount(text, currencies):
    receipt = parsed(text)
    assert receipt.currencies == currencies
    assert receipt.total


@pytest.mark.parametrize(("printed", "is_read"), [("58.30", True), ("56.30", False)])
def test_a_doubtful_total_that_net_and_tax_gainsay_is_unread_however_often_printed(
    printed, is_read
):
    doubtful = [f"Total  {printed}", f"Visa  {printed}"]
    texts = [*doubtful, "Amt paid excl. GST  55.00", "GST  3.30"]
    receipt = parse([PrintedRow(x, by_ocr=True, in_doubt=x in doubtful) for x in texts])
    assert bool(receipt.total) == is_read


def test_a_smudged_total_gives_way_to_the_sum_that_was_paid():
    texts = ["Subtotal  7.00", "Total  7.80", "Cash  10.00", "Change  3.00"]
    receipt = parse([PrintedRow(x, by_ocr=True, in_doubt="7.80" in x) for x in texts])
    assert str(receipt.total.value) == "7.00"
