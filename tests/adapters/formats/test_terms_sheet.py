import csv
import datetime as dt
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats import Limits, load_terms
from adapters.formats.terms.loading import starting_terms
from policy.errors import CheckError

EXAMPLES = Path(__file__).parents[3] / "examples"
LABELLED = """Schedule E
Engagement:;ENG-1
Matter;MTR-1
Start;01.02.2026
End;31.08.2026
Currency;EUR
Receipt threshold;none

Category;Reimbursable;Cap;Firm cap
Hotel;Yes;1.280,50 €;200
Meals;x;None;
Admin recovery;no;-;
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.txt"

    def loaded(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return load_terms(path, Limits())

    return loaded


def said(engagements):
    return [(each.engagement_id, each.client, each.sha256) for each in engagements]


def test_notes_ruled_lines_and_a_fence_change_no_term(load):
    noted = LABELLED.replace("Firm cap\n", "Firm cap;Remarks\n;;-;-\n").replace(
        ";200", ";200;Agreed"
    )
    assert said(load(f"```\n{noted};;;;See the letter\n```\n")) == said(load(LABELLED))


def test_yaml_copied_from_a_web_page(tmp_path):
    text = (EXAMPLES / "terms.yaml").read_text()
    copied = tmp_path / "terms.yaml"
    copied.write_text(text.replace(": ", ":\xa0").replace("\n  ", "\n\xa0\xa0"))
    assert said(load_terms(copied, Limits())) == said(load_terms(EXAMPLES / copied.name, Limits()))


def test_the_example_sheet_says_what_the_example_yaml_says():
    sheet, yaml = (load_terms(EXAMPLES / name, Limits()) for name in ("terms.csv", "terms.yaml"))
    assert said(sheet) == said(yaml)


def test_engagement_columns_may_be_repeated_and_rows_in_any_order(load):
    text = (EXAMPLES / "terms.csv").read_text()
    headings, *rows = csv.reader(text.splitlines())
    for index, row in enumerate(rows):
        row[:8] = row[:8] if row[0] else rows[index - 1][:8]
    shuffled = "\n".join(map(",".join, [headings, *sorted(rows, key=lambda row: row[8])]))
    assert said(load(shuffled)) == said(load(text))


def test_a_total_row_is_named(load):
    with pytest.raises(CheckError, match="row 14: 'Total' starts an engagement"):
        load((EXAMPLES / "terms.csv").read_text() + "Total,,,,,,,45.00\n")


def test_keys_above_the_table_as_a_european_spreadsheet_saves_them(load):
    [terms] = load(LABELLED, "cp1252")
    assert (terms.start, terms.receipt_threshold) == (dt.date(2026, 2, 1), None)
    assert [row.cap for row in terms.schedule] == [Decimal("1280.50"), None, None]
    cited = terms.firm_caps["hotel"].source
    assert (cited.place, cited.text) == ("terms.txt: row 10", "Hotel;Yes;1.280,50 €;200")


def test_a_workbook_with_an_engagement_on_each_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("Notes").write_row(0, 0, ["Agreed", "in March"])
        for name in ("A", "B"):
            sheet = book.add_worksheet(name)
            for index, line in enumerate(LABELLED.replace("ENG-1", name).splitlines()):
                sheet.write_row(index, 1, line.split(";"))
            sheet.write("D10", 280.1)
    a, b = load_terms(tmp_path / "t.xlsx", Limits())
    assert (a.engagement_id, a.cap_for("hotel")) == ("A", Decimal("280.10"))
    assert b.rows["hotel"].source.place == "t.xlsx: B, row 10"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("x;None", "x;", 'row 11, cap: Meals needs a cap; write "none"'),
        ("x;None", "x;-", 'row 11, cap: .* write 0 or "none"'),
        ("x;None", ";5", "row 11, reimbursable: this may not be blank"),
        ("x;None", "maybe;5", "row 11, reimbursable: 'maybe' is neither"),
        ("x;None", "x;-5", "row 11, cap: "),
        ("x;None;", "x;None;;7", "row 11: '7' in column 5 has no heading"),
        ("Firm cap", "Frim cap", "row 9: unknown column 'Frim cap'"),
        ("Firm cap", "Client cap", "more than one cap column"),
        ("50 €", "50 £", "row 10, cap: .* currency, EUR"),
        ("1.280,50 €", "1.280", "thousands or decimals; write amounts as"),
        ("31.08", "03.08", "write dates as YYYY-MM-DD"),
        ("threshold;none", "threshold;", 'receipt_threshold is required; write "none"'),
        ("Schedule E", "Matter;MTR-2", "row 3, matter: MTR-1 differs from MTR-2 in row 1"),
        ("Meals", "hotel", "lists hotel more than once"),
    ],
)
def test_faults_name_the_row_and_the_cause(load, old, new, expected):
    with pytest.raises(CheckError, match=f"terms.txt: .*{expected}"):
        load(LABELLED.replace(old, new))


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.integers(0, len(LABELLED)), st.integers(0, 12), st.text(';\n"-0x ', max_size=3))
def test_no_slip_of_the_hand_lifts_a_cap(load, start, length, typed):
    with suppress(CheckError):
        [terms] = load(LABELLED[:start] + typed + LABELLED[start + length :])
        for row in terms.schedule:
            assert row.cap is not None or not row.reimbursable or "None" in row.source.text


def with_audit(*rows):
    return LABELLED.replace("\n\n", "\n" + "\n".join(rows) + "\n")


def test_labelled_rows_turn_audit_checks_on(load):
    rows = (
        "Audit: year end",
        "Audit: Duplicate",
        "Audit: split-purchase;limit=500.00, days=3",
        "Audit: restricted-merchant;merchants=Elm Casino, Oak Spa;mccs=7995",
    )
    (terms,) = load(with_audit(*rows) + "Audit;no;;\nAudit: claim-age;days=30\n")
    assert set(terms.audit) == {"duplicate", "split-purchase", "restricted-merchant", "claim-age"}
    assert (terms.audit["split-purchase"].limit, terms.audit["split-purchase"].days) == (500, 3)
    assert len(terms.audit["restricted-merchant"].merchants) == 2
    assert (terms.audit["claim-age"].days, terms.schedule[-1].category) == (30, "audit")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Audit: duplicates", "the checks are duplicate"),
        ("Audit;claim-age", "in one cell"),
        ("Audit: claim-age;60", "as days=60"),
        ("Audit: duplicate;no", "as days=60"),
        ("Audit: claim-age;weeks=6", "it has days"),
        ("Audit: split-purchase", "limit: this key is required"),
        ("Audit: daily-total;caps=meals 90", "needs terms in YAML"),
    ],
)
def test_a_wrong_audit_row_is_named(load, row, cause):
    with pytest.raises(CheckError, match=f"row 8.*{cause}"):
        load(with_audit(row))


def test_the_template_s_audit_block_loads_once_it_is_uncommented(load):
    terms, _, block = starting_terms().partition("# audit:")
    (loaded,) = load(terms + "audit:" + block.replace("\n#", "\n"))
    assert loaded.audit["claim-age"].days == 60
