"""A table too long to be held as objects."""

import json
import tracemalloc
from decimal import Decimal

import pytest

from adapters.formats import InputFile, ReadOptions, read_file
from adapters.formats.grids import BadCell, Row
from adapters.formats.grids.cells import ShownWithSign
from adapters.formats.packed import Packed


def table(rows, claim_of):
    lines = (
        f"C-{claim_of(n)},Pat Doe,2026-03-{n % 28 + 1:02},meals,"
        f"Dinner with the client team at place {n * 7919} during the audit,{n % 200 + 1}.50\n"
        for n in range(rows)
    )
    text = "Claim ID,Employee,Date,Category,Description,Amount\n" + "".join(lines)
    return InputFile("march.csv", text.encode())


def test_interleaved_claims_keep_every_row_in_order():
    documents = read_file(table(600, lambda n: n % 2), ReadOptions())
    places = [[x["source"]["place"] for x in json.loads(d.payload)["lines"]] for d in documents]
    assert places == [[f"row {n}" for n in range(first, 602, 2)] for first in (2, 3)]


def test_packing_keeps_a_cells_currency_sign():
    amount = ShownWithSign(Decimal("12.50"))
    amount.sign = "€"
    rows = Packed([Row(1, (amount, BadCell("an error")), "text")])
    rows.pack()

    [row] = rows
    assert row == Row(1, (Decimal("12.50"), BadCell("an error")), "text")
    assert row.cells[0].sign == "€"


@pytest.mark.heavy
def test_a_tables_rows_are_never_all_held_as_objects():
    """Counted in allocations, which do not vary with the machine's load."""
    file = table(6000, lambda n: n // 20)
    list(read_file(table(50, lambda n: n), ReadOptions()))
    tracemalloc.start()
    try:
        documents = list(read_file(file, ReadOptions()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(documents) == 300
    assert peak < 7 * len(file.content)
