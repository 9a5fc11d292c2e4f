import csv
import datetime as dt
import io
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from adapters.formats import Limits, load_terms, parse_claim
from adapters.formats.source import Document, InputFile, ReadOptions, Refusal, Remark
from adapters.formats.tables import FORMAT
from policy.errors import CheckError, ErrorCode, UsageError
from policy.rules.case import open_case
from tests.support.shared import shared

EXAMPLES = Path(__file__).parents[3] / "examples"
HEADER = "claim_id,date,category,amount,description"
TAXI = "A,2026-03-02,taxi,10.00,To the site"
HOTEL = "A,2026-03-03,hotel,200.00,One night"
OTHER = "B,2026-03-04,meals,5.00,Lunch"


class Read:
    def __init__(self, *rows, content=None, **options):
        file = InputFile("march.csv", content or "\n".join(rows).encode())
        items = list(FORMAT.read(file, ReadOptions(**options)))
        self.claims = [parse_claim(i.payload, Limits()) for i in items if isinstance(i, Document)]
        self.refusals = {i.claim_id: i.error for i in items if isinstance(i, Refusal)}
        self.remarks = {i.place: i.message for i in items if isinstance(i, Remark)}
        self.lines = [line for claim in self.claims for line in claim.lines]
        self.amounts = [[line.amount for line in claim.lines] for claim in self.claims]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_the_example_month():
    read = Read(content=(EXAMPLES / "march.csv").read_bytes())
    assert [len(each) for each in read.amounts] == [4, 4, 3]
    assert (read.remarks, read.refusals, read.claims[0].not_supplied) == ({}, {}, ())


def test_a_line_cites_its_row_and_absent_columns_are_not_supplied():
    read = Read(HEADER, "", TAXI)
    assert (read.lines[0].source.place, read.lines[0].source.text) == ("row 3", TAXI)
    assert read.claims[0].not_supplied == ("surcharge", "receipt", "approval")


def test_a_field_that_no_line_has_counts_as_supplied_unless_the_file_has_its_column():
    said = {"surcharge": "(none)"}
    read = Read(HEADER, TAXI, columns=said)
    assert read.claims[0].not_supplied == ("receipt", "approval")
    assert "no line has any surcharge" in read.remarks["row 1"]
    with pytest.raises(CheckError, match="the column 'Markup' holds it"):
        Read(f"{HEADER},Markup", f"{TAXI},5%", columns=said)


def test_rows_that_are_no_expenses_are_each_reported():
    read = Read(
        "Expenses for March", ",,,,", HEADER, TAXI, ",,Subtotal,10.00,", HEADER.upper(), HOTEL,
        "Total,,,210.00,", "Printed on 1 April 2026",
    )  # fmt: skip
    assert read.amounts == [[10, 200]]
    assert list(read.remarks) == ["row 1", "row 5", "row 6", "row 8", "row 9"]
    assert read.claims[0].stated_total == 210


def test_a_total_is_stated_only_for_the_one_claim_that_it_covers():
    read = Read(HEADER, TAXI, "Total,,,11.00,", OTHER, "Total,,,5.00,", "Grand total,,,16.00,")
    assert [claim.stated_total for claim in read.claims] == [11, 5]
    read = Read(HEADER, TAXI, OTHER, "Total,,,15.00,")
    assert [claim.stated_total for claim in read.claims] == [None, None]


@pytest.mark.parametrize("row", [",,,210.00,", "A Total,,,210.00,", "A,2026-03-31,,210.00,Total"])
def test_a_row_that_adds_up_those_above_is_a_total(row):
    read = Read(HEADER, TAXI, HOTEL, row)
    assert (read.amounts, list(read.remarks)) == ([[10, 200]], ["row 4"])


@pytest.mark.parametrize("rest", ["fuel,10.00,Total Energies", "fuel,10.00,Total", ",10.00,Total"])
def test_fuel_from_total_is_a_line(rest):
    assert Read(HEADER, TAXI, f"A,2026-03-05,{rest}").amounts == [[10, 10]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,,fuel,60.00,Total Energies", "date: the cell is empty"),
        (",,,60.00,", "date: the cell is empty"),
        ("A,2026-03-05,taxi,,Home", "amount: the cell is empty"),
        ("A,soon,taxi,some,Home", "'some' is not an amount"),
        ("A,2026-03-05,taxi,12,50,Home", "do not line up"),
        ("A,2026-03-05,taxi,12,50,", "do not line up"),
        ('"A,2026-03-05,taxi,12.50,Home"', "do not line up"),
    ],
)
def test_an_unreadable_row_refuses_its_claim_alone(row, cause):
    read = Read(HEADER, TAXI, row, OTHER)
    assert read.amounts == [[5]]
    assert "row 3" in read.refusals["A"].path
    assert cause in read.refusals["A"].message


def test_a_shifted_row_refuses_its_claim_even_if_the_id_moved():
    read = Read(
        "date,amount,note,claim", "2026-03-02,1,x,A", "2026-03-02,2,x,B", "2026-03-02,3,x,y,A"
    )
    assert (read.amounts, list(read.refusals)) == ([[2]], ["A"])


def test_missing_last_cells_are_empty_unless_the_file_looks_cut():
    assert Read(HEADER, "A,2026-03-02,taxi,10.00", HOTEL + ",,").amounts == [[10, 200]]
    assert "cut short" in Read(HEADER, TAXI, "A,2026-03-03,hotel,20").refusals["A"].message


def test_blank_ids_repeat_the_row_above():
    read = Read(
        "Claim No,Employee,Date,Qty,Cost", "12.0,Ann,2026-03-02,2.0,1", ",,2026-03-02,,2",
        "13,Bo,,,", ",,2026-03-02,,3", ",Cy,2026-03-02,,4", "12, ann ,2026-03-02,,5",
    )  # fmt: skip
    assert read.amounts == [[1, 2, 5], [3], [4]]
    assert [claim.claimant for claim in read.claims] == ["Ann", "Bo", "Cy"]
    assert (read.claims[0].claim_id, read.lines[0].units) == ("12", 2)


def test_a_heading_row_speaks_for_its_claim():
    (claim,) = Read("claim,currency,date,amount", "A,GBP,,", "A,,2026-03-02,1", "Signed,,,").claims
    assert claim.currency == "GBP"


def test_without_ids_rows_group_by_claimant_and_engagement_or_else_by_file():
    rows = [
        "Ann,E1,2026-03-02,1",
        "Bo,E1,2026-03-02,2",
        "ANN,E1,2026-03-02,3",
        "Bo,E2,2026-03-02,4",
    ]
    assert Read("claimant,engagement,date,amount", *rows).amounts == [[1, 3], [2], [4]]
    assert Read("who,what,date,amount", *rows).amounts == [[1, 2, 3, 4]]


def test_the_rows_of_a_claim_must_agree():
    read = Read("claim,engagement,date,amount", "A,E1,2026-03-02,1", "A,E2,2026-03-02,1")
    assert "engagement_id is E2, but E1" in read.refusals["A"].message


@pytest.mark.parametrize(
    "rows",
    [
        ("date,amount", "2026-03-02,£5.00"),
        ("date,Amount (GBP)", "2026-03-02,5.00"),
        ("date,amount_gbp", "2026-03-02,5.00"),
        ("date,Total cost £", "2026-03-02,5.00"),
        ("date,amount,ccy", "2026-03-02,5.00,gbp"),
        ("Currency:,GBP", "date,amount", "2026-03-02,5.00"),
        ("date,amount", "2026-03-02,5.00", "Total,£5.00"),
    ],
)
def test_a_currency_stated_anywhere_is_held_against_the_terms(rows):
    in_dollars = next(iter(load_terms(EXAMPLES / "terms.yaml", Limits())))
    with pytest.raises(CheckError, match="the claim is in GBP") as raised:
        open_case(Read(*rows).claims[0], in_dollars)
    assert raised.value.code is ErrorCode.CURRENCY_MISMATCH


def test_currencies_do_not_mix_and_a_code_says_which_dollar():
    read = Read("claim,date,amount,currency", "A,2026-03-02,$5,CAD", "B,2026-03-02,€5,USD")
    assert read.claims[0].currency == "CAD"
    assert read.refusals["B"].code is ErrorCode.CURRENCY_MISMATCH


def test_two_columns_for_one_field():
    rows = ("date,Cost,Total", "2026-03-02,1,2")
    with pytest.raises(CheckError, match="'Cost' and 'Total' could both be the amount"):
        Read(*rows)
    assert Read(*rows, columns={"amount": "total"}).amounts == [[2]]
    read = Read("date,Total,Amount", "2026-03-02,1,2")
    assert (read.amounts, read.remarks) == ([[2]], {"row 1": "columns not read: 'Total'"})


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (["Dear all"], {}, "the formats read are"),
        ([HEADER], {}, "no expense below"),
        (["Date,Paid", "2026-03-02,1"], {}, "row 1: .*'Paid' with --column amount="),
        ([HEADER, TAXI], {"columns": {"receipt": "Slip"}}, "no column is headed 'Slip'"),
        (["date,amount,amount", "2026-03-02,1,2"], {}, "two columns are headed"),
        (["date,amount", "2026-03-02,1", "amount,date"], {}, "row 3: another table"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(rows, options, cause):
    with pytest.raises(CheckError, match=cause):
        Read(*rows, **options)


def test_options_settle_what_is_ambiguous():
    (line,) = Read("date;amount", "02/03/2026;1.234", date_order="mdy", decimal_mark=",").lines
    assert (line.date, line.amount) == (dt.date(2026, 2, 3), 1234)


def test_a_saved_mapping(tmp_path):
    path = tmp_path / "ours.yaml"
    path.write_text(
        "columns: {date: Tag, amount: Betrag, category: Art}\n"
        "categories: {Übernachtung: hotel}\ndate_order: dmy\ncurrency: CAD\n",
        encoding="utf-8",
    )
    (claim,) = Read("Tag;Art;Betrag", "02.03.2026;ÜBERNACHTUNG;$12,50", mapping=str(path)).claims
    (line,) = claim.lines
    assert (claim.currency, line.category, line.date.month) == ("CAD", "hotel", 3)


@pytest.mark.parametrize("options", [{"mapping": "no-such"}, {"columns": {"price": "Cost"}}])
def test_a_wrong_option_lists_the_choices(options):
    with pytest.raises(UsageError, match=r"the (presets|fields) are"):
        Read(HEADER, TAXI, **options)


def test_expensify():
    (claim,) = Read(
        "Timestamp,Merchant,Amount,MCC,Category,Tag,Comment,Reimbursable,Original Currency,"
        "Original Amount,Receipt",
        '2026-03-02 00:00:00,Inn,"1,080.00",0,Lodging,,Stay,yes,EUR,990.00,https://r.example/1',
    ).claims
    (line,) = claim.lines
    assert (claim.currency, line.amount, line.receipt) == (None, 1080, True)


def test_odoo():
    (claim,) = Read(
        "Description,Expense Date,Employee,Category,Quantity,Total In Currency,Currency,Total",
        "Drive,2026-03-02,Ann,Mileage,120.5,36.15,EUR,39.00",
    ).claims
    (line,) = claim.lines
    assert (claim.currency, line.amount, line.units) == ("EUR", Decimal("36.15"), 1)


def test_frappe():
    (claim,) = Read(
        "ID,Employee,Employee Name,Total Claimed Amount,Expense Date (Expenses),"
        "Amount (Expenses),Description (Expenses)",
        "HR-1,E-9,Ann,30,2026-03-02,10,<p>Bed &amp; breakfast</p>",
        ",,,,2026-03-03,20,",
    ).claims
    assert (claim.claim_id, claim.claimant, claim.stated_total) == ("HR-1", "Ann", 30)
    assert [line.description for line in claim.lines] == ["Bed & breakfast", ""]


def test_a_workbook():
    day = dt.date(2026, 3, 2)
    rows = [["Claim", "Date", "Amount", "Receipt"], [7, day, 0.1 + 0.2, True], [8, day, "#REF!"]]
    read = Read(content=workbook(Cover=[["March"]], Lines=rows))
    (line,) = read.lines
    assert (line.amount, line.receipt, line.source.place) == (Decimal("0.3"), True, "Lines row 2")
    assert "Lines row 3" in read.refusals["8"].path
    assert list(read.remarks) == ["Cover"]


def test_winnipeg_is_read_with_column_options_alone():
    path = shared("exports/winnipeg_council_member_expenses.csv")
    columns = {"date": "Journal Date", "claimant": "Council Member", "category": "Account"}
    read = Read(content=path.read_bytes(), columns=columns)
    published = [
        (row["Council Member"], row["Journal Date"], Decimal(row["Amount"]))
        for row in csv.DictReader(path.read_text("utf-8").splitlines())
    ]
    assert sorted(published) == sorted(
        (claim.claimant, f"{line.date:%d/%m/%Y}", line.amount)
        for claim in read.claims
        for line in claim.lines
    )


def test_winnipeg_needs_no_options():
    path = shared("exports/winnipeg_council_member_expenses.csv")
    published = csv.DictReader(path.read_text("utf-8").splitlines())
    assert Read(content=path.read_bytes()).amounts == [[Decimal(x["Amount"]) for x in published]]


def test_the_department_for_education_file_adds_up_to_its_totals():
    content = shared("exports/uk_dfe_expenses_apr-jun_2012.csv").read_bytes()
    rows = csv.reader(content.decode().split("\n"))
    totals = [Decimal(row[8]) for row in rows if row and row[8][:1].isdigit()]
    read = Read(content=content)
    assert (read.refusals, len(read.lines)) == ({}, 16)
    assert sum(line.amount for line in read.lines) == sum(totals)


CELLS = st.sampled_from(["", "", "A", "B", "2026-03-02", "5.00", "€1", "Total", "date", "amount"])


@seed(5)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=6), max_size=6))
def test_every_row_is_a_line_or_is_reported(rows):
    try:
        read = Read(HEADER, TAXI, *map(",".join, rows))
    except CheckError as error:
        assert "another table" in error.message  # noqa: PT017
        return
    told = " ".join([*read.remarks, *map(str, read.refusals.values())]).replace(":", "") + " "
    told += "".join(f"{line.source.place} " for line in read.lines)
    for number, row in enumerate(rows, start=3):
        is_sound = row[1:2] == ["2026-03-02"] and row[3:4] in (["5.00"], ["€1"])
        assert not any(row) or f"row {number} " in told or (is_sound and read.refusals)


@pytest.mark.parametrize(
    ("shown_as", "currency"),
    [
        ("[$£-809]#,##0.00", "GBP"),
        ('"£"#,##0.00', "GBP"),
        ("#,##0.00\\ €", "EUR"),
        ("[$CHF]\\ 0.00", "CHF"),
        ('_-* #,##0.00_-;-* #,##0.00_-;_-* "-"??_-', None),
        ("[$-409]0.00_€", None),
    ],
)
def test_a_currency_shown_only_by_the_number_format_is_read(shown_as, currency):
    book = openpyxl.Workbook()
    book.active.append(["date", "amount"])
    book.active.append([dt.date(2026, 3, 2), 12.5])
    book.active["B2"].number_format = shown_as
    book.save(saved := io.BytesIO())

    [claim] = Read(content=saved.getvalue()).claims
    assert (claim.currency, claim.lines[0].amount) == (currency, Decimal("12.5"))
