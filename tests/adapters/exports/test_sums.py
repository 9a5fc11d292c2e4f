"""Each door shows the sum that really held, and the client's words as text."""

import csv
import io

import pytest
from rich.console import Console

from adapters.exports import listings
from adapters.exports.flat import write_csv
from adapters.readers.columns import ColumnsReader
from tasks.checking.pipeline import Pipeline
from tests.support.claims import claim, line, payload, terms
from worker.cli.output.views import result_view

QUOTE = "=[bold]No more than this[/bold]"


def checked(sent, *rows):
    basis = {"section": "7(b)", "quote": QUOTE}
    schedule = [{"category": "hotel", "reimbursable": True, "basis": basis} | x for x in rows]
    engagement = terms(schedule=schedule, firm_policy=[])
    return Pipeline(ColumnsReader()).check(payload(claim("A", sent, engagement=engagement)))


def as_csv(result):
    write_csv([result], stream := io.BytesIO())
    return next(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))


def printed(result):
    Console(file=(screen := io.StringIO()), width=200).print(result_view(result))
    return screen.getvalue()


@pytest.mark.parametrize(
    ("sent", "rows", "amount", "allowed", "excess"),
    [
        (
            line(category="mileage", miles="120.5", amount="96.00"),
            [{"category": "mileage", "unit": "mile", "cap": "0.725"}],
            *("$96.00", "120.5 miles × $0.725", "$8.64"),
        ),
        (
            line(date="2026-03-31", units=3, amount="900.00"),
            [{"when": {"from": "2026-04-01"}, "cap": 300}, {"cap": 280}],
            *("$900.00", "$880.00 for 3 nights, each at the cap of its date", "$20.00"),
        ),
        (
            line(amount="330.00", tax="30.00"),
            [{"cap": 280, "caps_exclude_tax": True}],
            *("$330.00", "$30.00 tax − 1 night × $280.00", "$20.00"),
        ),
        (
            line(amount="115.00", surcharge="15%"),
            [{"cap": 280, "markup_up_to": "0.05"}],
            *("$115.00", "$105.00 for the cost and the permitted markup", "$10.00"),
        ),
    ],
)
def test_the_sum_and_the_clause_at_each_door(sent, rows, amount, allowed, excess):
    result = checked(sent, *rows)
    row, [cells], screen = as_csv(result), listings.queries(result), printed(result)

    assert row["arithmetic"] == f"{amount} − {allowed} = {excess}"
    assert (row["basis_place"], row["basis_quote"]) == ("7(b)", f"'{QUOTE}")
    assert {row["arithmetic"], f"7(b): “{QUOTE}”"} <= set(cells)
    assert allowed in screen
    assert f"7(b): “{QUOTE}”" in screen
    assert row["clause"] not in screen


def test_a_rows_own_threshold_is_shown_and_not_the_engagements():
    screen = printed(checked(line(receipt=False), {"cap": 280, "receipt_from": 100}))
    assert "A receipt is needed from $100.00." in screen
    assert "$25.00" not in screen


def test_a_line_that_is_left_out_says_why():
    result = checked(line(billable=False), {"cap": 1})
    assert as_csv(result)["left_out"] == "not-billable"
    assert "it is marked not billable" in printed(result)
