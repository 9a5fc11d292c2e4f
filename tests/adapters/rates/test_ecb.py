import csv
from datetime import date, timedelta
from decimal import Decimal

import pytest

from policy.errors import UsageError
from policy.rules.reference import NoRateError
from tests.support.reference import reference, written
from tests.support.shared import shared

HISTORY = "formats/ecb/eurofxref-hist_2025-10-01_2026-04-13.csv"


@pytest.fixture(scope="module")
def real():
    return reference(ecb=shared("formats/ecb"))().exchange_rates


def rate(rates, source, target, day):
    found = rates.rate(source, target, date.fromisoformat(day))
    return f"{found.rate:f}", found.rate_date.isoformat()


@pytest.mark.parametrize(
    ("source", "target", "day", "expected"),
    [
        ("EUR", "USD", "2026-04-10", ("1.1711", "2026-04-10")),
        ("EUR", "USD", "2026-04-11", ("1.1711", "2026-04-10")),
        ("EUR", "USD", "2026-04-12", ("1.1711", "2026-04-10")),
        ("EUR", "USD", "2026-04-13", ("1.1684", "2026-04-13")),
        ("EUR", "USD", "2026-04-03", ("1.1525", "2026-04-02")),  # Good Friday
        ("EUR", "USD", "2026-04-06", ("1.1525", "2026-04-02")),  # Easter Monday
        ("EUR", "BGN", "2026-01-01", ("1.9558", "2025-12-31")),
        ("USD", "EUR", "2026-04-13", ("0.855871277", "2026-04-13")),
        ("GBP", "USD", "2026-04-02", ("1.320871489", "2026-04-02")),
    ],
)
def test_real_rates(real, source, target, day, expected):
    assert rate(real, source, target, day) == expected


@pytest.mark.parametrize(
    ("code", "day", "message"),
    [
        ("BGN", "2026-01-02", "the ECB published no rate for BGN on 2026-01-02"),
        ("AED", "2026-01-02", "the ECB rates for 2026-01-02 do not list AED"),
        ("USD", "2025-09-30", "the ECB rates begin on 2025-10-01, after 2025-09-30"),
        ("USD", "2026-04-14", "the ECB rates end on 2026-04-13, before 2026-04-14"),
        ("USD", "2026-04-19", "the ECB rates end on 2026-04-13, before 2026-04-17"),
        ("USD", "0001-01-01", "begin on"),
        ("USD", "9999-12-31", "end on"),
    ],
)
def test_no_rate_is_guessed(real, code, day, message):
    with pytest.raises(NoRateError, match=message):
        rate(real, code, "EUR", day)


def test_every_real_rate_is_read_and_every_day_between_has_one(real):
    with shared(HISTORY).open() as file:
        rows = {row.pop("Date"): row for row in csv.DictReader(file)}
    assert len(rows) == 134
    for day, row in rows.items():
        for code, stated in row.items():
            if code and stated != "N/A":
                assert Decimal(rate(real, "EUR", code, day)[0]) == Decimal(stated)
    for day in (str(date(2025, 10, 1) + timedelta(offset)) for offset in range(195)):
        assert rate(real, "EUR", "USD", day)[1] == max(each for each in rows if each <= day)


def test_the_real_file_for_one_day():
    rates = reference(ecb=shared("formats/ecb/eurofxref.csv"))().exchange_rates
    assert rate(rates, "EUR", "ZAR", "2026-04-13") == ("19.3849", "2026-04-13")


def test_a_gap_between_files_is_not_stepped_over(tmp_path):
    written(tmp_path / "a.csv", "Date,USD,", "2024-02-29,1.0826,", "2024-03-01,1.0813,")
    written(tmp_path / "b.csv", "Date,USD,", "2024-03-11,1.0926,")
    rates = reference(ecb=tmp_path)().exchange_rates

    assert rate(rates, "EUR", "USD", "2024-02-29") == ("1.0826", "2024-02-29")
    assert rate(rates, "EUR", "USD", "2024-03-03") == ("1.0813", "2024-03-01")
    with pytest.raises(NoRateError, match="no row for 2024-03-08, a business day"):
        rate(rates, "EUR", "USD", "2024-03-10")


def test_a_file_saved_by_a_german_spreadsheet(tmp_path):
    path = tmp_path / "kurse.csv"
    path.write_text("Kurse\n\nDate;USD;JPY\n13.02.2026;1,185;182,4\n", "utf-16")
    assert rate(reference(ecb=path)().exchange_rates, "EUR", "USD", "2026-02-13")[0] == "1.185"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["Date,USD", "2026-02-10,abc"], "b.csv: row 2: USD: 'abc' is not an amount"),
        (["Date,USD", "2026-02-10,0"], "row 2: USD: '0' is not a rate above zero"),
        (["Date,USD", "2026-02-30,1.18"], "row 2: date: '2026-02-30' is not a day"),
        (["Date,USD,JPY", "2026-02-10,1.1"], "row 2: the row has fewer cells"),
        (["Date,USD", "2026-02-10,1,18"], "row 2: the row has more cells"),
        (["Date,USD", "02/03/2026,1.18"], "2026-03-02; write dates as 2026-03-31$"),
        (["Date,EUR", "2026-02-10,0.85"], "not rates for one euro"),
        (["Day,Dollar", "2026-02-10,1.18"], "b.csv: no row is a header with Date"),
        (["Date,USD", "2026-02-09,1.19"], "row 2: USD on 2026-02-09 is 1.19, but 1.18 in .*a.csv"),
        (["Date,USD", "2026-02-09,N/A"], "is N/A, but 1.18"),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_the_cause(tmp_path, rows, message):
    written(tmp_path / "a.csv", "Date,USD", "2026-02-09,1.18")
    written(tmp_path / "b.csv", *rows)
    with pytest.raises(UsageError, match=f"^EXPENSECHECK_ECB_RATES: .*{message}"):
        reference(ecb=tmp_path)
