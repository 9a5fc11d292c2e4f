import re
from pathlib import Path

import pytest

from adapters.formats import Limits, parse_claim
from tests.support.checking import check, refusal

SAMPLE = (Path(__file__).parents[2] / "data" / "claims" / "EX-0001.txt").read_text()
THRESHOLD = "Clause 7: lines above $25.00 need a receipt"
FIRM_CAP = "the firm's own cap is $68.00 per person"


def edited(old, new):
    assert old in SAMPLE
    return SAMPLE.replace(old, new)


def parse(text):
    return parse_claim(text.encode(), Limits())


def facts(text):
    parsed = parse(text)
    content = parsed.model_dump(exclude={"engagement": True, "lines": {"__all__": {"source"}}})
    return content, parsed.engagement.sha256


def test_rows_are_cited_verbatim_by_line_number():
    text = edited("cap is $68.00", "cap is $70.00")
    first, second, _ = check(text).lines
    rows = ["", *text.splitlines()]
    assert (first.source, first.citation) == ("line 36", rows[36])
    assert (second.conflict.client_source, second.conflict.client_row) == ("line 25", rows[25])
    assert (second.conflict.firm_source, second.conflict.firm_row) == ("line 32", rows[32])


SAME = {
    "CRLF": SAMPLE.replace("\n", "\r\n"),
    "CR": SAMPLE.replace("\n", "\r"),
    "tabs": re.sub(" {2,}", "\t", SAMPLE),
    "two spaces": re.sub(" {2,}", "  ", SAMPLE),
    "single spaces": re.sub(" +", " ", SAMPLE),
    "colons": edited("  Claim              EX", "  Claim: EX"),
    "ruled lines": edited("EXPENSE LINES\n", "EXPENSE LINES (in dollars)\n-----------\n"),
    "brackets": edited("(Schedule E, terms version T-2026-1, current)", "[Terms version T-2026-1]"),
    "codes": SAMPLE.replace("$", "USD "),
    "blank cells": edited("yes      none      Courier", "yes                Courier"),
    "threshold alone": edited(THRESHOLD, "$25"),
    "threshold first": edited(THRESHOLD, "$25.00, under clause 7.10 of the 2026 letter"),
    "threshold by code": edited(THRESHOLD, "Clause 7: VAT receipts over 25 USD."),
    "firm wording": edited(FIRM_CAP, "Handbook 4.2: no more than US$68, for 1 person"),
    "sign-off": edited("These expenses belong to the engagement above.", "Total of 3 lines"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_wording_and_spacing_may_vary(text):
    assert facts(text) == facts(SAMPLE)


@pytest.mark.parametrize(("mark", "code"), [("£", "GBP"), ("€", "EUR"), ("CA$", "CAD")])
def test_the_currency_comes_from_the_amounts(mark, code):
    assert check(SAMPLE.replace("$", mark)).currency == code


def test_a_currency_row_says_which_dollar():
    assert check(edited("  Firm    ", "  Currency  AUD\n  Firm    ")).currency == "AUD"


@pytest.mark.parametrize("refund", ["-$10.91", "$-10.91", "($10.91)", "−10.91 USD"])
def test_a_refund_is_negative(refund):
    assert str(parse(edited("$10.91", refund)).lines[1].amount) == "-10.91"


def test_terms_can_say_that_there_is_no_rule():
    text = edited(THRESHOLD, "none").replace("$57.00", "no cap").replace(FIRM_CAP, "no firm cap")
    terms = parse(text).engagement
    assert (terms.receipt_threshold, terms.cap_for("hotel"), terms.firm_policy) == (None, None, ())


def test_the_terms_may_be_left_to_the_register():
    parsed = parse(re.sub("(?s)ENGAGEMENT AND MATTER.*(?=EXPENSE LINES)", "", SAMPLE))
    assert (parsed.engagement, parsed.engagement_id) == (None, "ENG-EX-0001")


def test_the_total_and_the_notes_are_audited():
    result = check(edited("$578.35", "$578.00").replace("Paid in dollars", "Please pay"))
    assert [finding.check for finding in result.findings] == ["note-instruction", "total-mismatch"]


def test_an_unknown_header_row_warns():
    [warning] = check(edited("  Firm    ", "  Claim ref  R-1\n  Firm    ")).warnings
    assert "claim ref (line 5)" in warning


@pytest.mark.parametrize(
    ("old", "new", "number", "cause"),
    [
        ("$10.91", "$10,91", 37, "not an amount"),
        ("$10.91", "$1.230", 37, "ambiguous"),
        ("$10.91", "£10.91", 37, "in GBP"),
        ("$10.91", "", 37, "10 cells"),
        ("AP-3961   Dinner", "Dinner", 37, "10 cells"),
        ("2026-02-25  Client", "25/02/2026  Client", 37, "YYYY-MM-DD"),
        ("MTR-2758  1 ", "MTR-2758  x ", 37, "units"),
        ("directors, ref", "directors,\n      ref", 38, "10 cells"),
        ("   2  2026", "   1  2026", 34, "more than once"),
        ("Units  Amount", "Amount  Units", 35, "columns must be"),
        ("\n\nCLAIM NOTES", "\n TOTAL  $1.00\nCLAIM NOTES", 40, "second TOTAL"),
        ("$57.00", "", 23, "expected: category"),
        ("$57.00", "-$57.00", 23, "negative"),
        (THRESHOLD, "see clause 7.10", 16, "expected an amount"),
        (THRESHOLD, "over $25,50", 16, "expected an amount"),
        (THRESHOLD, "$25.00, or $50.00 abroad", 16, "2 different amounts"),
        (FIRM_CAP, "sixty-eight dollars", 32, "its cap"),
        (FIRM_CAP, "no more than sixty-eight dollars", 32, "its cap"),
        ("Client-entertainment  the", "Entertaining  the", 32, "a category"),
        ("Matter opened", "Mileage rate ", 15, "unknown label"),
        ("END OF CLAIM", "END OF CLAIM\nmore", 49, "one claim"),
        ("CHECK\n", "CHECK\n 4  2026-02-23  Hotel", 2, "stands above"),
        ("SIGN-OFF", "EXPENSE LINES", 44, "twice"),
    ],
)
def test_a_bad_row_is_an_error_with_its_line_number(old, new, number, cause):
    error = refusal(edited(old, new))
    assert error.path == f"line {number}"
    assert cause in error.message


def test_a_claim_cut_off_among_its_lines_is_an_error():
    assert "stops here" in refusal(SAMPLE[: SAMPLE.index("   3  2026")]).message


def test_a_flood_of_rows_is_refused_by_name():
    assert "EXPENSECHECK_MAX_LINES" in refusal(SAMPLE + "\n" * 100_000).message
