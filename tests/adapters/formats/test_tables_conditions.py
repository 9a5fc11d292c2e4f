import json
from decimal import Decimal

import pytest

from policy.claims.rows import match_rows, rows_of
from policy.errors import ErrorCode
from tasks.submit.amendment import Amendment, SheetClaim
from tests.adapters.formats.test_tables import Read
from tests.adapters.formats.test_tables_audit import table


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"Country": "NO", "Distance": "60 mi"}, {"country": "NO", "distance": 60, "miles": None}),
        ({"Country": "n/a"}, {"country": None}),
        ({"Distance (miles)": "60"}, {"distance": None, "miles": 60}),
        ({"Quantity": "3"}, {"units": 3, "quantity": None}),
        ({"Quantity": "12.5"}, {"units": 1, "quantity": Decimal("12.5")}),
        ({"Units": "2", "Quantity": "850"}, {"units": 2, "quantity": 850}),
        ({"Pages": "850"}, {"units": 1, "quantity": 850}),
    ],
)
def test_what_conditions_and_rates_turn_on(cells, expected):
    [line] = table(cells).lines
    assert {name: getattr(line, name) for name in expected} == expected


def test_a_grade_is_the_claim_s():
    assert table({"Grade": "Partner"}, {}).claims[0].grade == "Partner"


@pytest.mark.parametrize(
    ("title", "amounts", "of_claim", "of_lines"),
    [
        ("", ["€5", "6"], "EUR", [None, None]),
        ("", ["€5", "$6"], None, ["EUR", "USD"]),
        ("", ["€5", "$6", "CAD 7"], None, ["EUR", "CAD", "CAD"]),
        ("Currency: GBP", ["€5", "6"], "GBP", ["EUR", None]),
    ],
)
def test_a_row_keeps_its_own_currency(title, amounts, of_claim, of_lines):
    [claim] = Read(title, "date,amount", *(f"2026-03-02,{each}" for each in amounts)).claims
    assert (claim.currency, [line.currency for line in claim.lines]) == (of_claim, of_lines)


@pytest.mark.parametrize(
    "rows",
    [
        ["date,amount", "2026-03-02,€5", "2026-03-02,£5", "2026-03-02,5"],
        ["date,Amount (GBP),currency", "2026-03-02,5,EUR"],
    ],
)
def test_a_row_whose_currency_is_in_doubt_is_refused(rows):
    [error] = Read(*rows).refusals.values()
    assert (error.code, error.path) == (ErrorCode.CURRENCY_MISMATCH, f"march.csv: row {len(rows)}")


def test_a_stored_row_is_a_repeat_among_new_columns_and_currencies():
    stored = table({"Currency": "EUR", "Quantity": "2"})
    again = {"Currency": "EUR", "Quantity": "2", "Country": "FR", "Distance": "9", "Grade": "A"}
    sent = table(again, {"Currency": "USD", "Amount": "7.00"})
    [match] = match_rows(rows_of(sent.claims), rows_of(stored.claims))
    assert (match.sent.position, match.changed) == (0, set())


@pytest.mark.parametrize(
    ("was", "now"), [("EUR EUR", "USD EUR"), ("USD EUR", "EUR EUR"), ("USD EUR", "GBP GBP")]
)
def test_a_correction_leaves_each_row_in_the_currency_that_it_states(was, now):
    def sheet(codes):
        rows = ({"Currency": code, "Amount": f"{n}.00"} for n, code in enumerate(codes.split(), 1))
        [claim] = table(*rows).claims
        return SheetClaim(claim, json.loads(claim.model_dump_json(exclude_unset=True)))

    stored, sent = sheet(was), sheet(now)
    matches = match_rows(rows_of([sent.claim]), rows_of([stored.claim]))
    mended = Amendment(stored, matches, {id(sent.claim): sent}, corrects=True).native()
    assert [line.get("currency") or mended["currency"] for line in mended["lines"]] == now.split()
