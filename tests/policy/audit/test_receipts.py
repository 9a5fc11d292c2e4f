"""The two checks that read receipts. Here a file's name is its text, with bars between rows."""

import hashlib

import pytest

from adapters.documents.decoding.rows import PrintedRow
from adapters.receipts.parsing import parse
from policy.claims.receipt import Receipt
from tests.support.audit import audited, found, result_of

DAY = "10 Feb 2026"
UNREAD = "damaged"


def checked(check, *lines, **parameters):
    texts = {text for each in lines for text in each.get("attachments", ())}
    hashes = {text: hashlib.sha256(text.encode()).hexdigest() for text in texts}
    receipts = {
        sha256: Receipt.unread("the PDF is damaged")
        if text == UNREAD
        else parse([PrintedRow(each.strip()) for each in text.split("|")])
        for text, sha256 in hashes.items()
    }
    claim = audited(check, parameters, *lines, attachment_sha256=hashes)
    return result_of(claim, read_receipt=receipts.__getitem__)


def spent(amount, *receipts, **changes):
    return {"category": "meals", "amount": amount, "attachments": receipts} | changes


def bill(total, more=""):
    return f"{DAY} | Total  {total} | {more}".strip("| ")


def gaps(result):
    return [each.partition("could not cover ")[2] for each in result.warnings if "cover" in each]


IN_EUROS = {"original_amount": "50.00", "original_currency": "EUR"}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([spent("54.00", bill("$54.00"))], []),
        ([spent("54.01", bill("$54.00"))], [([1], "0.01")]),
        ([spent("53.99", bill("54.00"))], [([1], "0.01")]),
        ([spent("60.00", bill("54.00", "Cash  60.00 | Change  6.00"))], [([1], "6.00")]),
        ([spent("63.00", bill("54.00", "Tip  9.00"))], []),
        ([spent("54.00", bill("54.00", "Tip  9.00 | Total  63.00"))], []),
        ([spent("27.00", bill("54.00", "Visa  27.00 | Amex  27.00"))], []),
        ([spent("55.00", bill("€50.00"), **IN_EUROS)], []),
        ([spent("55.00", bill("$55.00"), **IN_EUROS)], []),
        ([spent("55.00", bill("€40.00"), **IN_EUROS)], [([1], "11.00")]),
        ([spent("55.00", bill("€55.00"), **IN_EUROS)], [([1], "5.50")]),
        ([spent("30.00", bill("10.00"), bill("20.00"))], []),
        ([spent("31.00", bill("10.00"), bill("20.00"))], [([1], "1.00")]),
        ([spent("20.00", bill("20.00"), bill("20.00", "Card slip"))], []),
        ([spent("20.00", bill("30.00"), bill("-10.00"))], []),
        ([spent("10.00", bill("30.00")), spent("20.00", bill("30.00"))], []),
        ([spent("30.00", bill("30.00")), spent("30.00", bill("30.00"))], [([1, 2], "30.00")]),
        ([spent("-20.00", bill("-20.00"))], []),
        ([spent("-20.00", bill("20.00"))], []),
        ([spent("-20.00", bill("-25.00"))], [([1], "5.00")]),
        ([spent("20.00", bill("-20.00"))], [([1], "40.00")]),
        ([spent("0.00", bill("20.00"))], [([1], "20.00")]),
        ([spent("1.00", receipt=False)], []),
    ],
)
def test_totals(lines, expected):
    result = checked("receipt-match", *lines)
    assert (found(result), gaps(result)) == (expected, [])


@pytest.mark.parametrize(
    ("printed", "changes", "parameters", "differs"),
    [
        ("13 Feb 2026", {}, {}, False),
        ("14 Feb 2026", {}, {}, True),
        ("7 Feb 2026", {}, {}, False),
        ("6 Feb 2026", {}, {}, True),
        ("11 Feb 2026", {}, {"days": 0}, True),
        ("10/02/2026", {}, {"days": 0}, False),
        ("02/10/2026", {}, {"days": 0}, False),
        ("Date 2 Jan 2026 | Travel 10 Feb 2026", {}, {}, False),
        ("12 Nov 2025", {"category": "air-economy"}, {}, False),
        ("11 Nov 2025", {"category": "air-economy"}, {}, True),
        ("20 Feb 2026", {"category": "hotel"}, {"booking_days": 10}, False),
        ("21 Feb 2026", {"category": "hotel"}, {"booking_days": 10}, True),
        (DAY, {"date": "9999-12-31"}, {}, True),
    ],
)
def test_dates(printed, changes, parameters, differs):
    line = spent("5.00", f"{printed} | Total  5.00", **changes)
    assert found(checked("receipt-match", line, **parameters)) == [([1], None)] * differs


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (spent("5.00"), "no receipt file is attached"),
        (spent("5.00", "Total  5.00"), "no date could be read from the receipt"),
        (spent("5.50", bill("€5.00")), "the line states no amount in the currency of its receipt"),
    ],
)
def test_what_cannot_be_compared_is_a_gap_and_no_mismatch(line, why):
    result = checked("receipt-match", line)
    assert (found(result), gaps(result)) == ([], [f"line 1: {why}."])


def test_a_mismatch_gives_both_figures():
    (finding,) = checked("receipt-match", spent("45.00", bill("54.00"))).findings
    assert finding.message == (
        f"Line 1 states 45.00, and the receipt {bill('54.00')} shows a total of 54.00."
    )


@pytest.mark.parametrize(
    ("rows", "difference"),
    [
        ("Tax  4.00 | Tip  9.00 | Total  63.00", None),
        ("Tax  4.00 | Tip  9.00 | Total  63.01", "0.01"),
        ("Tax  4.00 | Tip  9.00 | Total  62.99", "0.01"),
        ("Tax  4.00 | Total  54.00 | Tip  9.00 | Total  73.00", "10.00"),
        ("Total  55.00", "5.00"),
        ("VAT 20%  8.33 | Total  50.00", None),
        ("VAT  8.33 | City tax  3.00 | Total  53.00", None),
        ("Discount  5.00 | Tax  3.60 | Total  48.60", None),
        ("Discount  5.00 | Tax  3.60 | Total  58.00", "9.40"),
        ("Service  6.25 | Corkage  10.00 | Deposit  -20.00 | Total  46.25", None),
        ("Tax  4.04 | Rounding  -0.04 | Total  54.00", None),
    ],
)
def test_arithmetic(rows, difference):
    result = checked("receipt-arithmetic", spent("50.00", f"Subtotal  50.00 | {rows}"))
    assert (found(result), gaps(result)) == ([([1], difference)] if difference else [], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Total  6.00 | VAT  1.00", []),
        (
            "Subtotal  5.00 | Tax | Total  6.00",
            ["line 1: the rows above the receipt's total are unclear."],
        ),
    ],
)
def test_arithmetic_warns_only_of_a_sum_that_it_could_not_read(text, expected):
    result = checked("receipt-arithmetic", spent("6.00", text))
    assert (found(result), gaps(result)) == ([], expected)


def test_a_shared_receipt_is_added_up_once():
    text = "Subtotal  €50.00 | Tax  4.00 | Total  59.00"
    (finding,) = checked("receipt-arithmetic", spent("9.00", text), spent("50.00", text)).findings
    assert (finding.lines, finding.amount) == ((1, 2), None)
    assert finding.message.endswith(
        "subtotal 50.00 + tax 4.00 comes to 54.00, and the printed total is 59.00."
    )


@pytest.mark.parametrize(("total", "expected"), [("54.02", []), ("54.03", [([1], "0.03")])])
def test_terms_may_allow_for_rounding(total, expected):
    line = spent(total, f"Subtotal  50.00 | Tax  4.00 | Total  {total}")
    assert found(checked("receipt-arithmetic", line, rounding=2)) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [({}, 1), ({"original_amount": "54.05", "original_currency": "CAD"}, 0)],
)
def test_unprinted_cash_rounding_is_allowed_only_in_a_currency_that_has_it(changes, expected):
    line = spent("54.05", "Subtotal  $50.00 | Tax  $4.04 | Total  $54.05", **changes)
    assert len(checked("receipt-arithmetic", line).findings) == expected


@pytest.mark.parametrize("check", ["receipt-match", "receipt-arithmetic"])
@pytest.mark.parametrize("files", [[UNREAD], [DAY], [bill("5.00"), UNREAD]])
def test_a_receipt_with_no_readable_total_needs_review(check, files):
    result = checked(check, spent("9.00", *files))
    (finding,) = result.findings
    assert (finding.lines, finding.amount, finding.details) == ((1,), None, {"unread": files[-1:]})
    assert result.needs_review


@pytest.mark.parametrize("amount", ["21.22", "21.20"])
@pytest.mark.parametrize("check", ["receipt-match", "receipt-arithmetic"])
def test_a_line_may_state_the_total_before_or_after_cash_rounding(check, amount):
    rows = (
        "Subtotal  20.02 | Tax  1.20 | Total  21.22 | Rounding  0.02 | Cash  30.00 | Change  8.80"
    )
    assert found(checked(check, spent(amount, f"{DAY} | {rows}"))) == []


@pytest.mark.parametrize(
    ("printed", "changes", "day"),
    [
        ("10/02/2026 | Total  5.00", {}, "2026-02-10"),
        ("02/10/2026 | Total  €5.00", IN_EUROS, "2026-02-10"),
        ("05/06/2026 | Total  5.00", {}, "2026-05-06"),
        ("05/06/2026 | Total  5.00", IN_EUROS, "2026-06-05"),
        ("05/06/2026 | Total  $5.00", IN_EUROS | {"original_currency": "AUD"}, "2026-06-05"),
        ("05/06/2026 | Total  USD 5.00", IN_EUROS, "2026-05-06"),
    ],
)
def test_the_lines_date_or_else_its_currency_settles_day_and_month(printed, changes, day):
    (receipt,) = checked("receipt-match", spent("5.00", printed, **changes)).receipts
    assert receipt.printed["date"].value == day
