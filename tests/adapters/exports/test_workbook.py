import datetime as dt
import io
import zipfile

import pytest
import python_calamine
from openpyxl import load_workbook

from adapters.exports import write_workbook
from policy.claims.reading import Doubt, Reading
from policy.errors import CheckError, ErrorCode
from policy.results.result import Failure
from tests.support.checking import check
from tests.support.claims import claim, line, terms
from tests.support.rich_result import SHA256, rich_result

SHEETS = [
    *("Summary", "Claims", "Queries", "Questions", "Findings", "All lines"),
    *("Receipts", "Exchange rates", "Not checked"),
]


def written(*outcomes):
    stream = io.BytesIO()
    write_workbook(iter(outcomes), stream)
    return stream


def workbook(*outcomes):
    return load_workbook(written(*outcomes))


def cells(sheet):
    headings, *rows = sheet.rows
    return [dict(zip((each.value for each in headings), row, strict=True)) for row in rows]


def values(sheet, *headings):
    return [tuple(row[heading].value for heading in headings) for row in cells(sheet)]


def in_currency(code, amount, **changes):
    stay = line(amount=amount)
    return check(claim(code, stay, currency=code, engagement=terms(currency=code), **changes))


def failure(message="is missing"):
    return Failure.of(CheckError(ErrorCode.INVALID_CLAIM, message, path="lines[0].date"), "BAD")


def test_the_summary_never_adds_currencies_and_counts_failures():
    book = workbook(
        in_currency("USD", "300.00"),
        in_currency("JPY", "1000"),
        in_currency("USD", "100.10", client="acme"),
        in_currency("USD", "281.00"),
        failure(),
    )
    assert values(book["Summary"], "Client", "Currency", "Claims", "Claimed", "At issue") == [
        ("acme", "USD", 1, 100.10, 0),
        ("Example Retail", "JPY", 1, 1000, 720),
        ("Example Retail", "USD", 2, 581, 21),
        (None, None, None, None, None),
        ("All clients", "JPY", 1, 1000, 720),
        ("All clients", "USD", 3, 681.10, 21),
        ("Claims not checked", None, 1, None, None),
    ]
    assert book["Summary"].auto_filter.ref == "A1:N4"
    assert values(book["Not checked"], "Claim", "Code", "Place", "Cause") == [
        ("BAD", "invalid-claim", "lines[0].date", "is missing")
    ]


def test_the_summary_splits_what_is_at_issue():
    lines = line(), line(category="meals", amount="80"), line(category="meals", amount="30")
    lines[2]["receipt"] = False
    differing = terms(firm_policy=[{"category": "hotel", "cap": "250.00"}])
    summary = workbook(check(claim("A", *lines, engagement=differing)))["Summary"]
    parts = "of which disallowed", "of which needs evidence", "of which caps conflict"
    assert values(summary, "At issue", *parts)[0] == (295, 5, 30, 260)


def test_a_query_shows_its_arithmetic_reading_and_row():
    stay = line(amount="600.00", receipt=False, description="Leeds, two nights")
    result = check(claim("A", line(), stay), {2: Reading("hotel", 2, "given", "two nights")})
    (query,) = cells(workbook(result)["Queries"])
    expected = {
        "Line": 2,
        "Date": dt.datetime.fromisoformat("2026-02-10"),
        "At issue": 40,
        "Clause": "per-unit-cap",
        "Arithmetic": "$600.00 − 2 nights × $280.00 = $40.00\n"
        "Once mended, $560.00 would still be at issue.",
        "Read as": "hotel, 2 nights, from “two nights”",
        "Also breaches": "receipt-threshold",
        "Quoted row": result.lines[1].citation,
        "Place": "lines[1]",
    }
    assert {heading: query[heading].value for heading in expected} == expected


def test_a_conflict_shows_both_caps_and_both_rows():
    result = check(claim(engagement=terms(firm_policy=[{"category": "hotel", "cap": "250.00"}])))
    conflict = result.lines[0].conflict
    queries = workbook(result)["Queries"]
    assert values(queries, "Client's cap", "Firm's cap") == [(280, 250)]
    ((rows, places),) = values(queries, "Quoted row", "Place")
    assert rows.endswith(f"{conflict.client_row}\n{conflict.firm_row}")
    assert places.endswith(f"{conflict.client_source}\n{conflict.firm_source}")


def test_questions_findings_and_warnings_are_listed():
    stay = line(amount="500.00", description="Leeds, Monday and Tuesday")
    credit = line(amount="-20.00", date="2025-01-01")
    doubt = Reading("hotel", 1, "given", doubt=Doubt("hotel", 2, "Monday and Tuesday"))
    book = workbook(check(claim("A", stay, credit, colour="red"), {1: doubt}))
    assert values(book["Questions"], "At issue", "Other reading", "Quote", "At issue if so") == [
        (220, "hotel, 2 nights", "Monday and Tuesday", 0)
    ]
    found = values(book["Findings"], "Check", "Lines", "Amount")
    assert ("misplaced-credit", "2", -20) in found
    assert ("warning", None, None) in found


@pytest.mark.parametrize(
    ("code", "amount", "shown"),
    [("JPY", "1200", "#,##0"), ("USD", "-12.50", "#,##0.00"), ("KWD", "1.234", "#,##0.000")],
)
def test_amounts_are_numbers_in_their_currencys_decimals(code, amount, shown):
    cell = cells(workbook(in_currency(code, amount))["All lines"])[0]["Amount"]
    assert (cell.value, cell.number_format) == (float(amount), f"{shown}_0")


def test_totals_and_conversions_keep_their_own_currency_and_decimals():
    book = workbook(rich_result(), in_currency("JPY", "1000"))
    headings = "Terms' currency", "Claim's currency", "Claimed", "Paid by the company", "Balance"
    assert values(book["Claims"], *headings)[0] == ("USD", "EUR", 140, 40, -50)
    assert cells(book["Claims"])[1]["Claimed"].number_format == "#,##0_0"
    converted = values(
        book["All lines"], "Amount", "Converted from", "Amount as stated", "ECB rate"
    )
    assert converted[::2] == [(116.84, "EUR", 100, 1.1684), (1000, None, None, None)]
    assert cells(book["All lines"])[0]["ECB rate"].number_format == "#,##0.0000_0"
    assert values(book["Exchange rates"], "From", "To") == [("EUR", "USD"), ("GBP", "EUR")]
    assert values(book["Receipts"], "Reading", "SHA-256") == [("read by OCR", SHA256)]


def test_findings_are_readable_and_are_counted_by_check():
    result = rich_result()
    book = workbook(result, result.model_copy(update={"findings": result.findings * 2}))
    details = "Repeats: (far miles 0, claims A; B)\nLate: no"
    assert values(book["Findings"], "Details", "Related lines")[0] == (details, "EX-9 line 4")
    assert list(book["Summary"].values)[-1][:5] == ("VAT to come", "USD", 2, 3, 36)


def test_values_that_a_spreadsheet_would_alter_are_kept_as_text():
    sheet = workbook(check(claim("A", line(amount="999999999999999.99"))))["All lines"]
    assert values(sheet, "Amount") == [("999,999,999,999,999.99",)]
    assert sheet.column_dimensions["H"].width > len("999,999,999,999,999.99")

    result = check(claim())
    early = result.lines[0].model_copy(update={"date": dt.date(1899, 1, 1)})
    sheet = workbook(result.model_copy(update={"lines": (early,)}))["All lines"]
    assert values(sheet, "Date") == [("1899-01-01",)]


def test_every_sheet_can_be_filtered_scrolled_and_printed():
    book = workbook(check(claim("A", line(amount="300"), line(amount="301"))))
    assert book.sheetnames == SHEETS
    assert book["Queries"].auto_filter.ref == "A1:S3"
    for sheet in book:
        assert sheet.freeze_panes.endswith("2")
        assert (sheet.page_setup.orientation, sheet.print_title_rows) == ("landscape", "$1:$1")


def test_an_empty_sheet_says_so():
    assert [sheet["A2"].value[:3] for sheet in workbook()] == ["No "] * 4 + ["The"] + ["No "] * 4


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "{=1}", "007", "https://example.com", "<r>a & b</r>"],
)
def test_text_stays_text(text):
    stream = written(failure(text))
    cell = cells(load_workbook(stream)["Not checked"])[0]["Cause"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)
    assert cell.quotePrefix == (text[0] in "=+-@\t")
    assert b"<f>" not in zipfile.ZipFile(stream).read("xl/worksheets/sheet9.xml")


def test_control_characters_are_spelled_out():
    sheet = workbook(failure("\r=a\x00b\r\nc\u202ed\uffff"))["Not checked"]
    assert values(sheet, "Cause") == [("\\r=a\\x00b\nc\\u202ed\\uffff",)]


def test_text_too_long_for_a_cell_is_kept_whole_on_another_sheet():
    text = "🧾" * 20_000 + "x" * 20_000
    book = workbook(failure(text))
    assert values(book["Not checked"], "Cause")[0][0].endswith("sheet Long text, entry 1]")
    parts = [part for (part,) in values(book["Long text"], "Text")]
    assert "".join(parts) == text
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 32_767


def test_rows_go_on_in_another_sheet_when_one_is_full(monkeypatch):
    monkeypatch.setattr("adapters.exports.sheets._MOST_ROWS", 4)
    book = workbook(check(claim("A", *[line()] * 7)))
    parts = [book[name] for name in ("All lines", "All lines (2)", "All lines (3)")]
    assert [number for part in parts for (number,) in values(part, "Line")] == list(range(1, 8))
    assert [part.auto_filter.ref for part in parts] == ["A1:W4", "A1:W4", "A1:W2"]


def test_a_row_is_as_tall_as_its_wrapped_text():
    sheet = workbook(*map(failure, ["short", "a\nb", "word " * 30, "word " * 2000]))["Not checked"]
    assert [sheet.row_dimensions[row].height for row in range(2, 6)] == [18, 33, 48, 408]


def test_text_that_looks_like_markup_or_an_escape_is_read_back_as_typed():
    typed = ["a & <b>", "</t></is></c>", "_x0041_", "_x0041_x0042_", " padded ", "&amp;"]
    stream = io.BytesIO()
    write_workbook(map(failure, typed), stream)
    stream.seek(0)
    heading, *rows = (
        python_calamine.load_workbook(stream).get_sheet_by_name("Not checked").to_python()
    )
    assert [row[heading.index("Cause")] for row in rows] == typed
