import csv
import datetime as dt
import io
import zipfile
from contextlib import suppress
from decimal import Decimal

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats.encoding import file_text
from adapters.formats.grids import BadCell, read_sheets
from adapters.formats.source import InputFile, ReadOptions
from evals.bench.oversized import workbook_with
from policy.errors import CheckError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def rows(content, **options):
    content = content.encode() if isinstance(content, str) else content
    sheets = read_sheets(InputFile("f", content), ReadOptions(**options))
    return [row for sheet in sheets for row in sheet.rows]


def cells(content, **options):
    return [row.cells for row in rows(content, **options)]


def workbook(fill, **options):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, **options}) as book:
        fill(book)
    return content.getvalue()


def archive(**parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as target:
        for name, text in parts.items():
            target.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_are_told_from_the_content(encoding):
    assert cells("item,cost\nCafé,€5\n".encode(encoding))[1] == ("Café", "€5")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_a_table_full_of_signs_is_text(encoding):
    assert cells(("a,b,c\n" + "£5,€6,½\n" * 20).encode(encoding))[-1] == ("£5", "€6", "½")


@pytest.mark.parametrize("saved_as", ["cp1250", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("named", ["cp1250", "Windows-1250"])
def test_an_encoding_can_be_named_and_a_byte_order_mark_wins(saved_as, named):
    file = InputFile("f", "Łódź".encode(saved_as))
    assert file_text(file, ReadOptions(encoding=named)) == "Łódź"


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Expenses, March\nitem;cost\nTaxi;12,50\nBus;3,10\n", ("Bus", "3,10")),
        ("item\tcost\nTaxi, late, wet\t12,50\n", ("Taxi, late, wet", "12,50")),
        ("item,cost\na;b;c;d,1\ne;f;g;h,2\n", ("e;f;g;h", "2")),
        ("Expenses, March\nitem\tcost\nLunch; client\t872,70\n", ("Lunch; client", "872,70")),
        ("sep=|\ra,b|c\r1,2|3\r", ("1,2", "3")),
        ('item, cost\n"Taxi, late", "1,200.00"', ("Taxi, late", "1,200.00")),
        ('item,cost\n12" tube,1\n"Hilton" Leeds,2\n', ("Hilton Leeds", "2")),
    ],
)
def test_separators_and_quotes(text, last):
    assert cells(text)[-1] == last


def test_rows_are_numbered_as_a_spreadsheet_shows_them_and_quoted_verbatim():
    found = rows('a,b\r\n\r\n,\r\n"x\r\ny",1\r\nz,2')
    assert [(row.number, row.text) for row in found] == [(1, "a,b"), (4, '"x\r\ny",1'), (5, "z,2")]


@pytest.mark.parametrize(
    "rest", ["", "\n2,Bus\n", '\n2,"Bus"\n', '\n2,Tube 12"\n3,Bus', "\n2,Bus" * 30_000], ids=len
)
def test_an_unclosed_quote_never_swallows_rows(rest):
    with pytest.raises(CheckError, match="f: row 2: a quote"):
        rows('cost,item\n1,"Taxi' + rest)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"\.xls\) or a workbook with a password"),
        (b"%PDF-1.7", "a PDF"),
        (bytes(range(256)), "a binary file"),
        (archive(**{"content.xml": ""}), r"\.ods"),
        (archive(notes=""), "not a workbook"),
        (workbook_with("")[:-40], "damaged"),
        (workbook_with('<row><c t="s"><v>7</v></c></row>'), "damaged"),
        (workbook_with("<a>" * 100), "nested"),
        (archive(**{"_rels/.rels": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(CheckError, match=cause):
        rows(content)


@pytest.mark.parametrize("from_1904", [False, True])
def test_a_workbooks_cells_are_what_a_person_sees(from_1904):
    def fill(book):
        sheet = book.add_worksheet()
        shown_as = lambda code: book.add_format({"num_format": code})  # noqa: E731
        sheet.write("A3", dt.date(2026, 3, 2), shown_as(14))
        sheet.write("B3", dt.datetime.fromisoformat("2026-03-02 23:59"), shown_as("d mmm h:mm"))
        sheet.write("C3", 1200, shown_as('#,##0.00 "USD";[Red]-0.00'))
        sheet.write("D3", 123, shown_as("00000"))
        sheet.write("F3", True)
        sheet.write_formula("G3", "=1/0", None, "#DIV/0!")
        sheet.write_rich_string("H3", "a", book.add_format({"bold": True}), "b")
        sheet.write("I3", "c\rd")

    [row] = rows(workbook(fill, date_1904=from_1904))
    day, error = dt.date(2026, 3, 2), BadCell("the Excel error #DIV/0!")
    assert row.number == 3
    assert row.cells == (day, day, 1200, "00123", "", True, error, "ab", "c\rd")
    assert row.text.startswith("2026-03-02 | 2026-03-02 | 1200 | 00123 |  | TRUE")


def test_a_formula_that_was_never_calculated_is_not_an_empty_cell():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Taxi", "=1+1"])
    book.save(content)
    assert cells(content.getvalue()) == [("Taxi", BadCell("a formula with no saved value"))]


def test_float_noise_a_wrong_dimension_and_rows_out_of_order():
    xml = '<row r="9"><c><v>0.30000000000000004</v></c></row><row r="2"><c><v>1E2</v></c></row>'
    found = rows(workbook_with(xml))
    assert [(row.number, str(row.cells[0])) for row in found] == [(9, "0.3"), (2, "100")]


def test_a_workbook_saved_as_strict_open_xml_is_read():
    with zipfile.ZipFile(io.BytesIO(SOUND)) as usual:
        parts = {name: usual.read(name).decode() for name in usual.namelist()}
    for kind in ("spreadsheetml", "officeDocument"):
        names = f"schemas.openxmlformats.org/{kind}/2006/", f"purl.oclc.org/ooxml/{kind}/"
        parts = {name: xml.replace(*names) for name, xml in parts.items()}
    assert cells(archive(**parts)) == [("kept",)]


def test_hidden_sheets_and_rows_are_read_and_one_sheet_can_be_chosen():
    def fill(book):
        book.add_worksheet("March").write_column(0, 0, ["a"])
        sheet = book.add_worksheet("April")
        sheet.write_column(0, 0, ["b", "c"])
        sheet.set_row(1, options={"hidden": True})
        sheet.hide()

    content = workbook(fill)
    assert cells(content) == [("a",), ("b",), ("c",)]
    assert cells(content, sheet="april") == [("b",), ("c",)]
    with pytest.raises(CheckError, match="the sheets are 'March', 'April'"):
        rows(content, sheet="May")


words = st.text('ab é,;|\t"\n', max_size=12).map(lambda text: f"x{text}")
amounts = st.decimals(-(10**9), 10**9, places=2)


@seeded
@given(
    st.lists(st.tuples(words, amounts.map(lambda n: str(n).replace(".", ",")), words), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["", "Expenses, March\n", "Report; final\n\n"]),
)
def test_any_table_written_as_csv_is_read_back(table, separator, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("item", "cost", "note"), *table])
    assert cells(title + text.getvalue())[-len(table) :] == table


days = st.dates(dt.date(1905, 1, 1))


@seeded
@given(st.lists(st.tuples(words, amounts, days, st.booleans()), max_size=4))
def test_any_table_written_as_a_workbook_is_read_back(table):
    def fill(book):
        sheet = book.add_worksheet()
        for index, row in enumerate(table):
            sheet.write_row(index, 0, [float(c) if isinstance(c, Decimal) else c for c in row])

    assert cells(workbook(fill, default_date_format="yyyy-mm-dd")) == table


SOUND = workbook_with('<row r="1"><c t="s"><v>0</v></c></row>', "<si><t>kept</t></si>")


@settings(seeded, max_examples=300)
@given(st.integers(4, len(SOUND) - 1), st.integers(0, 255))
def test_a_damaged_workbook_is_refused_or_read_unchanged(position, byte):
    with suppress(CheckError):
        assert cells(SOUND[:position] + bytes([byte]) + SOUND[position + 1 :]) == [("kept",)]


@settings(seeded, max_examples=300)
@given(st.binary() | st.text('a1,;"\r\n ').map(str.encode))
def test_any_bytes_give_rows_in_order_or_a_refusal(content):
    with suppress(CheckError):
        numbers = [row.number for row in rows(content)]
        assert numbers == sorted(set(numbers))
