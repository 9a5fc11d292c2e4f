"""Public samples are read from beside the checkout. Every other file here is constructed."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats.claims import parse_claim
from adapters.formats.limits import Limits
from adapters.formats.source import Document, InputFile, ReadOptions, Refusal, Remark
from adapters.formats.vendors import FORMATS
from policy.errors import CheckError
from tests.support.shared import shared


@dataclass
class Outcome:
    claims: list
    refusals: list
    remarks: list

    @property
    def lines(self):
        return [line for claim in self.claims for line in claim.lines]

    @property
    def amounts(self):
        return [str(line.amount) for line in self.lines]


def as_file(content):
    return InputFile("f", content.encode() if isinstance(content, str) else content)


def read(content, **options):
    file = as_file(content)
    [vendor] = [each for each in FORMATS if each.recognises(file)]
    items = list(vendor.read(file, ReadOptions(**options)))
    claims = [parse_claim(each.payload, Limits()) for each in items if isinstance(each, Document)]
    assert not any(part.model_extra for claim in claims for part in (claim, *claim.lines))
    return Outcome(
        claims,
        [str(each.error) for each in items if isinstance(each, Refusal)],
        [f"{each.place}: {each.message}" for each in items if isinstance(each, Remark)],
    )


def ledes_row(**changes):
    return {
        "INVOICE_DATE": "20260301",
        "INVOICE_NUMBER": "7",
        "LAW_FIRM_MATTER_ID": "M1",
        "INVOICE_TOTAL": "40",
        "EXP/FEE/INV_ADJ_TYPE": changes.get("kind", "E"),
        "LINE_ITEM_NUMBER_OF_UNITS": changes.get("units", ""),
        "LINE_ITEM_ADJUSTMENT_AMOUNT": changes.get("adjustment", "0"),
        "LINE_ITEM_TOTAL": changes.get("total", "40"),
        "LINE_ITEM_DATE": changes.get("date", "20260210"),
        "LINE_ITEM_EXPENSE_CODE": changes.get("code", "E111"),
        "LINE_ITEM_DESCRIPTION": changes.get("words", "Lunch"),
        "LINE_ITEM_UNIT_COST": changes.get("price", ""),
        "CLIENT_MATTER_ID": "C1",
    } | {name: value for name, value in changes.items() if name.isupper()}


def ledes(*rows, ending="\n"):
    records = ["LEDES1998B", "|".join(rows[0]), *("|".join(row.values()) for row in rows)]
    return "".join(f"{record}[]{ending}" for record in records)


BANK = dict.fromkeys([16, 17, 130, 154, *range(291, 306)], "SECRET")


def sae_row(changes=None, *, entry="1", amount="90.0000", journal=None):
    journal = journal or amount
    cells = {1: "DETAIL", 2: "5", 6: "Roe", 7: "Al", 19: "R1", 22: "USD", 61: entry, 63: "Lunch"}
    cells |= {64: "2026-02-10", 125: amount, 168: "CR" if "-" in journal else "DR", 169: journal}
    cells |= BANK | (changes or {})
    return "|".join(cells.get(number, "") for number in range(1, 401))


def sae(*rows):
    total = sum(Decimal(row.split("|")[168]) for row in rows)
    return "\r\n".join([f"EXTRACT|2026-03-01|{len(rows)}|{total}|5", *rows, ""])


def usd(value):
    return {"value": f"<{value}>", "currencyCode": "USD"}


def dumps(data):
    """With "<1.50>" written as the number 1.50."""
    return re.sub(r'"<([-+.0-9E]+)>"', r"\1", json.dumps(data, indent=1))


def concur_row(expense_id="A", amount="25.00000000", **changes):
    return {
        "expenseId": expense_id,
        "transactionDate": "2026-02-10",
        "expenseType": {"id": "LUNCH", "name": "Lunch"},
        "postedAmount": usd(amount),
        "claimedAmount": usd(amount),
        "links": [{"rel": "itemizations", "href": "/reports/R1/expenses/A/itemizations"}],
    } | changes


def harvest_row(expense_id=1, amount="10.5", **changes):
    return {
        "id": expense_id,
        "spent_date": "2026-02-10",
        "total_cost": f"<{amount}>",
        "user": {"id": 1, "name": "Al Roe"},
        "project": {"id": 2, "name": "Audit", "code": "M1"},
        "client": {"id": 3, "name": "Example", "currency": "USD"},
        "expense_category": {"name": "Meals", "unit_name": None},
    } | changes


def harvest(*rows, **page):
    return dumps({"expenses": rows, "total_entries": len(rows), **page})


LEDES_XML = """<?xml version="1.0"?>
<ledesxml><firm><lf_id>F1</lf_id><client><invoice><inv_id>7</inv_id><matter>
<lf_matter_id>M1</lf_matter_id><fee><total_amount>900.00</total_amount></fee>
<expense><charge_date>2026-03-02</charge_date><charge_desc>Lunch</charge_desc>
<expense_code>E111</expense_code><units>2</units><rate>20</rate>
<total_amount>40.00</total_amount></expense>
</matter></invoice></client></firm></ledesxml>"""
FILES = {
    "ledes-xml": LEDES_XML,
    "ledes": ledes(ledes_row(units="2", price="20"), ledes_row(kind="F"), ledes_row(kind="IE")),
    "concur-extract": sae(sae_row(journal="60"), sae_row(journal="30"), sae_row(entry="2")),
    "concur": dumps([concur_row(), concur_row("B", attendeeCount=2)]),
    "harvest": harvest(harvest_row(), harvest_row(2, units=2), page=1, total_pages=1),
}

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
}


def sample(name):
    return shared(f"formats/{name}").read_bytes()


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


class TestLedes:
    def test_xml_gives_the_expenses_and_counts_the_fees(self):
        outcome = read(LEDES_XML)
        [line] = outcome.lines
        assert (str(line.date), line.amount, line.units, line.matter) == ("2026-03-02", 40, 2, "M1")
        assert outcome.claims[0].claim_id == "F1-7"
        assert "fee lines passed over: 1" in outcome.remarks[0]

    @pytest.mark.parametrize(("total", "amount"), [("1250.", "1250.00"), ("-.5", "-0.50")])
    def test_numbers_as_billing_systems_write_them(self, total, amount):
        assert read(ledes(ledes_row(total=total))).amounts == [amount]

    @pytest.mark.parametrize(
        "fault", [{"total": "12,50"}, {"total": ""}, {"date": "20260230"}, {"kind": "X"}]
    )
    def test_a_bad_row_fails_its_invoice_alone(self, fault):
        outcome = read(ledes(ledes_row(), ledes_row(**fault), ledes_row(INVOICE_NUMBER="8")))
        assert [claim.claim_id for claim in outcome.claims] == ["8"]
        assert [refusal[:10] for refusal in outcome.refusals] == ["f: line 4:"]

    @pytest.mark.parametrize(
        ("code", "quantity", "price", "units"),
        [("E111", "2.00", "20", 2), ("E111", "40", "1", 1), ("E109", "80", ".5", 1)],
    )
    def test_a_quantity_is_not_always_units(self, code, quantity, price, units):
        assert (
            read(ledes(ledes_row(code=code, units=quantity, price=price))).lines[0].units == units
        )

    def test_only_a_positive_adjustment_is_a_surcharge(self):
        lines = read(ledes(*(ledes_row(adjustment=each) for each in ("5", "0", "-5")))).lines
        assert [line.surcharge for line in lines] == ["adjustment of 5.00", None, None]

    def test_an_invoice_adjustment_is_quoted_and_leaves_markup_unknown(self):
        outcome = read(ledes(ledes_row(), ledes_row(kind="IE", total="6", words="Handling")))
        assert re.match(r"f: line 4: .* 6\.00 .*\|Handling\|", outcome.remarks[0])
        assert "surcharge" in outcome.claims[0].not_supplied
        assert outcome.claims[0].stated_total is None

    def test_a_total_that_is_not_its_parts_is_remarked_on(self):
        outcome = read(ledes(ledes_row(units="2", price="15")))
        assert "is 30.00" in outcome.remarks[0]
        assert (outcome.amounts, outcome.claims[0].stated_total) == (["40.00"], 40)

    def test_an_invoice_is_split_by_engagement(self):
        text = ledes(ledes_row(), ledes_row(CLIENT_MATTER_ID="C2"))
        claims = read(text, columns={"engagement_id": "client_matter_id"}).claims
        found = [(claim.claim_id, claim.engagement_id, claim.stated_total) for claim in claims]
        assert found == [("7-C1", "C1", None), ("7-C2", "C2", None)]

    def test_a_description_may_run_over_lines(self):
        lines = read(ledes(ledes_row(words="a\nb"), ledes_row()) + " \n\x1a").lines
        assert [line.source.place for line in lines] == ["line 3", "line 5"]

    def test_a_stray_separator_is_refused(self):
        with pytest.raises(CheckError, match="line 3: the record has 14 fields"):
            read(ledes(ledes_row(words="a|b")))

    def test_fees_alone_are_not_silence(self):
        assert "no expenses" in read(ledes(ledes_row(kind="F"))).remarks[-1]


class TestConcurExtract:
    def test_bank_details_go_nowhere(self):
        outcome = read(sae(sae_row(), sae_row({19: "R2", 64: "SECRET"})))
        assert outcome.lines[0].source.text == sae_row().replace("SECRET", "")
        assert "column 64" in outcome.refusals[0]
        assert "SECRET" not in repr(outcome)

    @pytest.mark.parametrize(
        ("text", "columns", "cause"),
        [
            (sae(sae_row()).replace("Roe", "R|oe"), {}, "401 columns"),
            (sae(sae_row()).replace("|1|90", "|2|90", 1), {}, "counts 2 records"),
            (sae(sae_row()).replace("|1|90", "|1|91", 1), {}, "total is 91.00"),
            (sae(sae_row()).replace("Roe", "R|oe").replace("USD|", "USD"), {}, "slipped"),
            (sae_row(), {}, "expected the header"),
            (sae(sae_row()), {"matter": "16"}, "bank details"),
        ],
        ids=["wide", "count", "total", "slipped", "headless", "bank-column"],
    )
    def test_a_file_is_refused_without_quoting_it(self, text, columns, cause):
        with pytest.raises(CheckError, match=cause) as caught:
            read(text, columns=columns)
        assert "SECRET" not in str(caught.value)

    def test_a_banking_section_that_slips_is_still_emptied(self):
        assert "SECRET" not in repr(read(sae(sae_row({290: "SECRET", 306: "SECRET"}))))

    def test_an_entry_is_counted_once_or_shared_between_matters(self):
        text = sae(sae_row({83: "M1"}, journal="60"), sae_row({83: "M2"}, journal="30"))
        whole, split = read(text), read(text, columns={"matter": "custom1"})
        assert whole.amounts == ["90.00"]
        assert whole.remarks[0].startswith("f: line 3: a further journal row")
        assert "matter" in whole.claims[0].not_supplied
        assert [(line.matter, line.amount) for line in split.lines] == [("M1", 60), ("M2", 30)]
        assert "matter" not in split.claims[0].not_supplied

    def test_shares_must_add_up(self):
        text = sae(sae_row({191: "M1"}, journal="60"), sae_row({191: "M2"}, journal="20"))
        assert "do not add up" in read(text, columns={"matter": "191"}).refusals[0]

    @pytest.mark.parametrize("amount", ["-90", "90"])
    def test_a_credit_is_negative(self, amount):
        assert read(sae(sae_row(amount=amount, journal="-90"))).amounts == ["-90.00"]

    def test_an_offsetting_row_does_not_hide_an_expense(self):
        outcome = read(sae(sae_row(), sae_row(journal="-90")))
        assert outcome.amounts == ["90.00"]
        assert "add up to 0.00" in outcome.remarks[0]

    def test_an_advance_handed_back_is_no_expense(self):
        outcome = read(sae(sae_row(), sae_row({63: "Cash Advance Return"}, entry="2")))
        assert outcome.amounts == ["90.00"]
        assert outcome.remarks == ["f: line 3: passed over a row of a cash advance"]

    def test_personal_expenses_and_advances_are_remarked_on(self):
        rows = sae_row({32: "180"}), sae_row({68: "Y"}, entry="2"), sae_row({64: ""}, entry="")
        outcome = read(sae(*rows))
        assert (outcome.amounts, outcome.claims[0].stated_total) == (["90.00"], None)
        assert sorted(remark[:9] for remark in outcome.remarks) == ["f: line 3", "f: line 4"]

    def test_receipt_approval_and_attendees(self):
        rows = sae_row({73: "T", 74: "1", 76: "2", 239: "TR9"}), sae_row({72: "Y"}, entry="2")
        found = [(line.receipt, line.units, line.approval) for line in read(sae(*rows)).lines]
        assert found == [(True, 3, "TR9"), (False, 1, None)]


class TestConcur:
    def test_amounts_are_exact(self):
        amounts = ["0E-8", "90071992547409.93000000", "1.00500000"]
        text = dumps([concur_row(amount, amount) for amount in amounts])
        assert read(text).amounts == ["0.00", "90071992547409.93", "1.005"]

    def test_personal_spending_is_left_out_openly(self):
        rows = [concur_row(isPersonalExpense=True), concur_row("B", claimedAmount=usd("20"))]
        outcome = read(dumps(rows))
        assert outcome.amounts == ["20.00"]
        assert "expenses[0]: passed over a personal expense of 25.00 USD" in outcome.remarks[0]
        assert "expenses[1]: only 20.00 of 25.00 USD" in outcome.remarks[1]

    def test_itemizations_stand_in_for_their_parent(self):
        parts = [concur_row(amount, amount, parentExpenseId="A") for amount in ("20", "5")]
        assert read(dumps([concur_row(), *parts])).amounts == ["20.00", "5.00"]
        assert "add up to 20.00" in read(dumps([concur_row(), parts[0]])).refusals[0]

    @pytest.mark.parametrize(("kind", "units"), [("Lunch", 2), ("Taxi", 1), ("Hotel", 3)])
    def test_units(self, kind, units):
        stay = {"hotelCheckinDate": "2026-02-07", "hotelCheckoutDate": "2026-02-10"}
        row = concur_row(expenseType={"name": kind}, attendeeCount=2, travel=stay)
        assert read(dumps(row)).lines[0].units == units

    def test_a_custom_field_gives_the_matter(self):
        row = concur_row(customData=[{"id": "custom9", "value": "M1"}], receiptImageId="I")
        [line] = read(dumps(row), columns={"matter": "Custom9"}).lines
        assert (line.matter, line.receipt) == ("M1", True)

    @pytest.mark.parametrize(
        ("row", "cause"),
        [
            (concur_row(), "the same expenseId as expenses[0]"),
            (concur_row("B", transactionDate=None), "expenses[1].transactionDate"),
            (concur_row("B", claimedAmount=usd("25") | {"currencyCode": "EUR"}), "'EUR'"),
        ],
    )
    def test_a_bad_row_fails_the_report(self, row, cause):
        outcome = read(dumps([concur_row(), row]))
        assert not outcome.claims
        assert cause in outcome.refusals[0]


class TestHarvest:
    @pytest.mark.parametrize(
        ("name", "unit", "units"), [("Mileage", "mile", 1), ("Lodging", "Nights", 3)]
    )
    def test_miles_are_not_units(self, name, unit, units):
        row = harvest_row(units=3.0, expense_category={"name": name, "unit_name": unit})
        assert read(harvest(row)).lines[0].units == units

    @pytest.mark.parametrize(
        "page", [{"next_page": 2}, {"links": {"next": "…"}}, {"page": 1, "total_pages": 2}]
    )
    def test_a_page_that_is_not_the_last(self, page):
        assert "not the last page" in read(harvest(harvest_row(), **page)).remarks[0]

    def test_the_id_does_not_depend_on_the_order(self):
        outcome = read(harvest(harvest_row(9), harvest_row(4), page=2, total_pages=2))
        assert ([claim.claim_id for claim in outcome.claims], outcome.remarks) == (
            ["harvest-4"],
            [],
        )

    def test_a_row_without_an_owner_refuses_the_file(self):
        with pytest.raises(CheckError, match=r"expenses\[1\]\.user"):
            read(harvest(harvest_row(), harvest_row(2, user=None)))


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
