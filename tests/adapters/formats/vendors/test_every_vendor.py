"""Public samples are read from beside the checkout. Every other file here is constructed."""

import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats.source import Document, ReadOptions, Refusal
from adapters.formats.vendors import FORMATS
from policy.errors import CheckError
from tests.support.vendors import (
    FILES,
    as_file,
    concur_row,
    dumps,
    harvest,
    harvest_row,
    ledes,
    ledes_row,
    read,
    sae,
    sae_row,
    sample,
)

CONCUR_LINES = [("2020-03-11", "Lunch", "25.00"), ("2020-03-11", "Office Supplies", "500.00")]
SAMPLES = {
    "ledes/ledes_98B.txt": [("1999-01-17", "E111", "24.95"), ("1999-01-17", "E110", "289.50")],
    "ledes/ledes_98BI.txt": [("2008-01-17", "E111", "24.95"), ("2008-01-17", "E110", "289.50")],
    "concur/v4_expenses_list.json": CONCUR_LINES,
    "concur/v4_itemizations.json": CONCUR_LINES,
    "concur/v4_expense_detail.json": [("2020-03-11", "Online Fees", "25.00")],
    "concur-sae-cornell/extract_CES_SAE_v3_testGoodFile.txt": [
        ("2018-11-01", "Personal Car Mileage", "600.11"),
        ("2018-11-02", "Personal Car Mileage", "400.22"),
        ("2018-11-03", "Taxi", "230.03"),
    ],
    "harvest/expenses_list.json": [
        ("2017-03-03", "Meals", "33.35"),
        ("2017-03-01", "Lodging", "100.00"),
    ],
    "xero/expense_claim.json": [("2019-03-12", "400", "40.00")],
}


class TestPublicSamples:
    @pytest.mark.parametrize("name", SAMPLES)
    def test_the_lines_and_amounts_are_those_in_the_file(self, name):
        outcome = read(sample(name))
        found = [(str(line.date), line.category, str(line.amount)) for line in outcome.lines]
        assert found == SAMPLES[name]
        assert not outcome.refusals
        assert all(line.units == 1 for line in outcome.lines)
        assert all(line.source.text.encode() in sample(name) for line in outcome.lines)

    @pytest.mark.parametrize(("name", "fees", "currency"), [("98B", 5, None), ("98BI", 4, "GBP")])
    def test_ledes_counts_its_fee_lines(self, name, fees, currency):
        outcome = read(sample(f"ledes/ledes_{name}.txt"))
        [claim], [remark] = outcome.claims, outcome.remarks
        assert f"{fees} fee lines" in remark
        assert (claim.claim_id, claim.currency) == ("24-6437381-96542", currency)
        assert (claim.stated_total, claim.not_supplied) == (None, ("approval", "receipt"))
        assert [line.source.place for line in claim.lines] == ["line 6", "line 7"]

    def test_parts_of_a_concur_report_do_not_replace_it(self):
        names = [name for name in SAMPLES if name.startswith("concur/")]
        ids = [read(sample(name)).claims[0].claim_id for name in names]
        assert ids[0] == "764428DD6A664AF0BFCB"
        assert len(set(ids)) == 3

    def test_a_concur_report_header_is_refused_with_the_cause(self):
        with pytest.raises(CheckError, match="header, which holds no expenses"):
            read(sample("concur/v4_report_header.json"))

    def test_the_extract_states_its_total(self):
        [claim] = read(sample("concur-sae-cornell/extract_CES_SAE_v3_testGoodFile.txt")).claims
        assert (claim.claimant, claim.stated_total) == ("John Doe", Decimal("1230.36"))

    def test_harvest_gives_a_claim_for_each_project(self):
        claims = read(sample("harvest/expenses_list.json")).claims
        found = [(each.currency, each.lines[0].matter, each.lines[0].receipt) for each in claims]
        assert found == [("USD", "MW", True), ("EUR", "OS1", False)]


class TestEveryFormat:
    def test_each_has_a_constructed_file(self):
        assert FILES.keys() == {each.name for each in FORMATS}

    @pytest.mark.parametrize("name", FILES)
    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
    def test_the_encoding_changes_nothing(self, name, encoding):
        assert read(FILES[name].encode(encoding)) == read(FILES[name])

    @pytest.mark.parametrize("name", FILES)
    def test_a_file_cut_short_is_refused(self, name):
        with pytest.raises(CheckError, match=r"^f: line \d"):
            read(FILES[name][:-30])

    @pytest.mark.parametrize("name", FILES)
    def test_a_column_that_is_not_there_is_refused(self, name):
        with pytest.raises(CheckError, match="--column matter"):
            read(FILES[name], columns={"matter": "Job"})

    @pytest.mark.parametrize("name", FILES)
    def test_options_are_applied_or_remarked_on(self, name):
        outcome = read(FILES[name], engagement="ENG-1", columns={"amount": "Total"})
        assert [claim.engagement_id for claim in outcome.claims] == ["ENG-1"]
        assert "f: --column does not apply to amount in this format" in outcome.remarks

    @pytest.mark.parametrize("wrap", ["{}", "[{}]", "{0}\n{0}"])
    @pytest.mark.parametrize(
        "extra",
        [
            {"metadata": concur_row() | {"expenses": [harvest_row()]}},
            {"expenseId": "A", "reportId": "R", "reportTotal": 1},
            {"expenses": [harvest_row()] * 400},
            {"notes": FILES["ledes"] + FILES["concur-extract"]},
        ],
    )
    def test_a_native_claim_is_never_claimed(self, extra, wrap):
        file = as_file(wrap.format(dumps(extra | {"claim_id": "C", "lines": []})))
        assert not [each.name for each in FORMATS if each.recognises(file)]


WRITERS = {
    "ledes": lambda rows: ledes(
        *(ledes_row(total=a, date=d.replace("-", ""), words=w) for _, a, d, w in rows),
        ending="\r\n",
    ),
    "concur-extract": lambda rows: sae(
        *(sae_row({64: d, 69: w}, entry=str(n), amount=a) for n, a, d, w in rows)
    ),
    "concur": lambda rows: dumps(
        [concur_row(str(n), a, transactionDate=d, businessPurpose=w) for n, a, d, w in rows]
    ),
    "harvest": lambda rows: harvest(
        *(harvest_row(n, a, spent_date=d, notes=w) for n, a, d, w in rows)
    ),
}
EXPENSES = st.tuples(
    st.decimals(-(10**12), 10**12, places=2),
    st.dates(),
    st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=20).map(str.strip),
)
SPLINTERS = st.binary(max_size=3) | st.sampled_from(
    [b"|", b"[]", b"\n", b'"', b"null", b"{}", b"-", b"1e999", b"9" * 40, b"\\ud800", b"[" * 2000]
)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.just("<1E+999999>"),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["id", "name", "value", "href"]), inner, max_size=2)
    ),
    max_leaves=3,
)


def read_whatever_is_recognised(content):
    file = as_file(content)
    for vendor in [each for each in FORMATS if each.recognises(file)]:
        try:
            items = list(vendor.read(file, ReadOptions()))
        except CheckError as error:
            items = [error]
        assert items
        yield from items


class TestProperties:
    @pytest.mark.parametrize("name", WRITERS)
    @settings(derandomize=True, deadline=None, max_examples=40)
    @given(expenses=st.lists(EXPENSES, min_size=1, max_size=5))
    def test_what_is_written_is_read_back(self, name, expenses):
        rows = [(n, f"{a:f}", str(d), w) for n, (a, d, w) in enumerate(expenses, start=1)]
        lines = read(WRITERS[name](rows)).lines
        assert [(line.amount, line.date, line.description) for line in lines] == expenses

    @pytest.mark.parametrize("name", FILES)
    @settings(derandomize=True, deadline=None, max_examples=150)
    @given(data=st.data())
    def test_damage_raises_only_check_errors_and_leaks_nothing(self, name, data):
        content = bytearray(FILES[name].encode())
        for _ in range(data.draw(st.integers(1, 3))):
            start = data.draw(st.integers(0, len(content)))
            content[start : start + data.draw(st.integers(0, 8))] = data.draw(SPLINTERS)
        assert "SECRET" not in repr(list(read_whatever_is_recognised(bytes(content))))

    @pytest.mark.parametrize("name", ["concur", "harvest"])
    @settings(derandomize=True, deadline=None, max_examples=100)
    @given(data=st.data())
    def test_any_value_in_any_key_is_a_line_or_an_error(self, name, data):
        document = json.loads(FILES[name])
        row = (document if name == "concur" else document["expenses"])[1]
        row[data.draw(st.sampled_from(sorted(row)))] = data.draw(JSON_VALUES)
        items = list(read_whatever_is_recognised(dumps(document)))
        payloads = [json.loads(each.payload) for each in items if isinstance(each, Document)]
        has_failed = any(isinstance(each, CheckError | Refusal) for each in items)
        assert has_failed or sum(len(claim["lines"]) for claim in payloads) == 2
