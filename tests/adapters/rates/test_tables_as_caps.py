"""`cap: {table: …}`, from the files to the verdict."""

import json
from pathlib import Path

import pytest

from adapters.rates.watched import SECONDS_BETWEEN_LOOKS
from policy.errors import UsageError
from tests.support.cli import CommandLine
from tests.support.reference import Clock, reference, written

PUBLISHED = Path(__file__).parents[3] / "examples" / "audit" / "reference"
OWN = (
    "Country,City,Grade,From,Until,Rate,Currency",
    ",,,,,$100,",
    "GB,,,2026-01-01,,87,GBP",
    "US,,,2026-01-01,,150,",
    ",Chicago,,2026-03-01,2026-03-31,260,",
    ",Chicago; Boston,,2026-01-01,,200,",
    ",Denver,Partner,,,400,",
    "SE,,,,,900,SEK",
)


@pytest.fixture
def check(tmp_path, monkeypatch, capfd):
    def checked(table, **line):
        row = {"category": "hotel", "reimbursable": True, "unit": "night", "cap": {"table": table}}
        terms = {"currency": "USD", "receipt_threshold": None, "schedule": [row]}
        line = {"date": "2026-02-10", "category": "hotel", "amount": "1000.00"} | line
        claim = {"claim_id": "A", "grade": line.pop("grade", "Associate"), "engagement": terms}
        outcome = CommandLine(tmp_path, monkeypatch, capfd)(
            *("check", written(tmp_path / "a.json", json.dumps(claim | {"lines": [line]}))),
            *("--json", "--reader", "columns", "--gsa-rates", PUBLISHED / "gsa.csv"),
            *("--ecb-rates", PUBLISHED / "ecb.csv"),
            *("--rate-tables", written(tmp_path / "Hotel Rates.csv", *OWN)),
        )
        return outcome.objects[0]

    return checked


@pytest.mark.parametrize(
    ("table", "line", "allowed"),
    [
        ("gsa", {"city": "Boston", "state": "MA", "date": "2026-02-27", "units": 3}, "680.00"),
        ("gsa", {"city": "Nowhereville", "state": "KS"}, "115.00"),
        ("hotel-rates", {"city": "Chicago", "date": "2026-02-28", "units": 2}, "460.00"),
        ("hotel-rates", {"city": "Chicago", "date": "2026-03-31", "units": 2}, "410.00"),
        ("hotel-rates", {"city": "Boston", "state": "MA"}, "200.00"),
        ("hotel-rates", {"city": "Denver"}, "150.00"),
        ("hotel-rates", {"city": "Denver", "grade": "partner"}, "400.00"),
        ("hotel-rates", {"city": "Nowhereville", "country": "FR"}, "100.00"),
        ("hotel-rates", {"city": "Leeds", "country": "UK"}, "118.00"),
    ],
)
def test_each_night_is_held_to_its_place_s_rate(check, table, line, allowed):
    [result] = check(table, **line)["lines"]
    assert (result["allowance"], result["verdict"]) == (allowed, "OVER-CAP")


@pytest.mark.parametrize(
    ("table", "line", "cause"),
    [
        ("absent", {"city": "Denver"}, "no table of rates is named absent"),
        ("hotel-rates", {"city": "Stockholm"}, "SEK"),
        ("gsa", {"city": "Paris", "country": "FR"}, "continental United States"),
    ],
)
def test_with_no_rate_a_person_is_told(check, table, line, cause):
    result = check(table, **line)
    assert result["needs_review"]
    assert cause in json.dumps(result)


@pytest.mark.parametrize("table", ["gsa", "hotel-rates"])
def test_an_unknown_city_is_asked_for_only_where_it_matters(check, table):
    low, high = (check(table, amount=x, country="US")["lines"][0] for x in ("90.00", "190.00"))
    assert not low["questions"]
    assert "city" in high["questions"][0]["facts"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["City,Rate", "NYC,1", "New York,2"], "row 3: row 2 has a rate for the same place"),
        (["From,Until,Rate", "2026-01-01,2026-02-01,1", "2026-02-01,,2"], "row 3: row 2 has"),
        (["Town,Rate", "Leeds,1"], "unknown or repeated column 'town'"),
        (["Country,Rate", "Narnia,1"], "row 2: .*not a country"),
        (["Currency,Rate", "EUR,£1"], "row 2: the rate is in GBP, not in EUR"),
        (["Grade,Rate", "A,-1"], "row 2: rate: -1 is negative"),
        (["Grade,Rate", "A,", "B,1"], "row 2: rate: "),
        (["Grade,Rate"], "no rates"),
    ],
)
def test_a_bad_table_is_named(tmp_path, rows, cause):
    with pytest.raises(UsageError, match=f"^EXPENSECHECK_RATE_TABLES: .*own.csv: .*{cause}"):
        reference(tables=written(tmp_path / "own.csv", *rows))


def test_a_file_added_to_the_folder_is_a_new_table(tmp_path):
    files = reference(tables=tmp_path, clock=(clock := Clock()))
    written(tmp_path / "miles.csv", "From,Rate", "2026-01-01,45p")
    clock.now += SECONDS_BETWEEN_LOOKS
    assert list(files().tables) == ["miles"]
