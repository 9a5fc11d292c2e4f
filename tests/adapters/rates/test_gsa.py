import csv
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from policy.errors import UsageError
from policy.rules.reference import NoRateError
from tests.support.reference import GSA_HEADER, reference, written
from tests.support.shared import shared

FILE = "formats/gsa/FY{}_PerDiemMasterRatesFile.csv"
DISTRICT = "District of Columbia, DC"


@pytest.fixture(scope="module")
def real():
    return reference(gsa=shared("formats/gsa"))().per_diem


def lodging(rates, city, state, day):
    return rates.rate(city, state, date.fromisoformat(day)).lodging


@pytest.mark.parametrize(
    ("day", "expected"),
    [("2025-12-31", 134), ("2026-01-01", 134), ("2026-02-28", 134), ("2026-03-01", 163)],
)
def test_a_real_season_crosses_new_year(real, day, expected):
    assert lodging(real, "Gulf Shores", "AL", day) == expected


def test_the_fiscal_year_turns_on_1_october():
    earlier, later = (reference(gsa=shared(FILE.format(year)))().per_diem for year in (2025, 2026))

    assert lodging(earlier, "Jackson", "WY", "2025-09-30") == 420
    assert lodging(later, "Jackson", "WY", "2025-10-01") == 212
    with pytest.raises(NoRateError, match="fiscal year 2026"):
        lodging(earlier, "Jackson", "WY", "2025-10-01")
    with pytest.raises(NoRateError, match="fiscal year 2025"):
        lodging(later, "Jackson", "WY", "2025-09-30")


def test_a_leap_day_belongs_to_the_season_that_ends_on_28_february(tmp_path):
    """Neither real year has a leap day, so the real file is moved to fiscal year 2028."""
    moved = shared(FILE.format(2026)).read_text().replace("October 1, 2025", "October 1, 2027")
    rates = reference(gsa=written(tmp_path / "gsa.csv", moved))().per_diem

    assert lodging(rates, "Gulf Shores", "AL", "2028-02-29") == 134
    assert lodging(rates, "Gulf Shores", "AL", "2028-03-01") == 163


@pytest.mark.parametrize("year", [2025, 2026])
def test_every_real_row_is_found_by_each_of_its_names_at_both_ends_of_its_season(real, year):
    with shared(FILE.format(year)).open() as file:
        _, _, *rows = ([cell.strip("$ ") for cell in row] for row in csv.reader(file))
    assert len(rows) == 649
    for _, state, names, _, begin, end, night, meals, _ in rows:
        for text in (begin or "October 1", end or "September 30"):
            day = datetime.strptime(f"{text} {year} +0000", "%B %d %Y %z").date()
            for name in names.split("/"):
                found = real.rate(name, state, day.replace(year - (day.month >= 10)))
                assert (found.lodging, found.meals) == (Decimal(night), Decimal(meals))


@pytest.mark.parametrize(
    ("city", "state", "destination"),
    [
        ("CAMBRIDGE", "Massachusetts", "Boston / Cambridge, MA"),
        ("Middlesex County", "ma", "Burlington / Woburn, MA"),
        ("New York", "New York", "New York City, NY"),
        ("Brooklyn", "N.Y.", "New York City, NY"),
        ("Washington", "D.C.", DISTRICT),
        ("Arlington", "VA", DISTRICT),
        ("Falls Church", "VA", DISTRICT),
        ("Prince George's County", "MD", DISTRICT),
        ("Montgomery County", "VA", "Blacksburg, VA"),
        ("Saint Louis", "MO", "St. Louis, MO"),
        ("Ft Worth", "TX", "Arlington / Fort Worth / Grapevine, TX"),
        ("Baltimore", "MD", "Baltimore City, MD"),
        ("Maricopa", "AZ", "Phoenix / Scottsdale, AZ"),
        ("Yavapai County", "AZ", "Grand Canyon / Flagstaff, AZ"),
        ("Santa Monica", "CA", "Santa Monica, CA"),
        ("Jefferson Parish", "LA", "New Orleans, LA"),
        ("Chester", "PA", "Chester / Radnor / Essington, PA"),
        ("Chester County", "PA", "Malvern / Frazer / Berwyn, PA"),
        ("Baltimore County", "MD", None),
        ("Boston", "GA", None),
        ("Fargo", "ND", None),
    ],
)
def test_places(real, city, state, destination):
    found = real.rate(city, state, date(2026, 2, 10))
    assert found.destination == destination
    assert destination or (found.lodging, found.meals) == (110, 68)


@pytest.mark.parametrize("state", ["AK", "Hawaii", "PR", "Ontario", "UK"])
def test_only_the_continental_states_have_rates(real, state):
    with pytest.raises(NoRateError, match=f"continental United States, not '{state}'"):
        lodging(real, "Springfield", state, "2026-02-10")


def test_a_workbook_with_a_title_and_seasons_that_became_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["FY2026 Per Diem Rates - Effective October 1, 2025"])
    book.active.append(GSA_HEADER.split(","))
    book.active.append([1, "UT", "Moab", "Grand", date(2031, 11, 1), "28-Feb", 120, 80])
    book.active.append([1, "UT", "Moab", "Grand", "April 1", "October 31", 210, 80])
    book.save(tmp_path / "gsa.xlsx")
    rates = reference(gsa=tmp_path)().per_diem

    days = ["2025-10-31", "2025-11-01", "2026-09-30"]
    assert [lodging(rates, "Moab", "UT", day) for day in days] == [210, 120, 210]
    with pytest.raises(NoRateError, match="no rate for Moab on 2026-03-15"):
        lodging(rates, "Moab", "UT", "2026-03-15")
    with pytest.raises(NoRateError, match="no standard rate"):
        lodging(rates, "Provo", "UT", "2026-03-15")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([GSA_HEADER, "1,UT,Moab,,May 1,May 31,125,80"], "125 and 80, but 120 and 80 .*a.csv"),
        ([GSA_HEADER, "1,ZZ,Provo,,,,120,80"], "b.csv: row 2: state: 'ZZ' is not a US state"),
        ([GSA_HEADER, "1,UT,Provo,,May 1,,120,80"], "row 2: a season needs both"),
        ([GSA_HEADER, "1,UT,Provo,,May 1,May 32,120,80"], "season end: 'May 32' is not a day"),
        ([GSA_HEADER, "1,UT,Provo,,,,€120,80"], "lodging: '€120' is not a rate in US dollars"),
        ([GSA_HEADER, "1,UT,Provo,,,,120"], "row 2: M&IE: '' is not an amount"),
        ([GSA_HEADER.replace("FY26 ", ""), "1,UT,Provo,,,,120,80"], "one fiscal year"),
        ([f"{GSA_HEADER},Effective Date", "1,UT,Provo,,,,120,80,2026-01-10"], "not 1 October"),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_the_cause(tmp_path, rows, message):
    written(tmp_path / "a.csv", GSA_HEADER, "1,UT,Moab,Grand,,,120,80")
    written(tmp_path / "b.csv", *rows)
    with pytest.raises(UsageError, match=f"^EXPENSECHECK_GSA_RATES: .*{message}"):
        reference(gsa=tmp_path)
