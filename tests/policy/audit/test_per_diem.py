import pytest

from tests.support.audit import audited, found, result_of
from tests.support.reference import GSA_HEADER, reference, written
from tests.support.shared import shared

TRIP = {"start": "2026-02-09", "end": "2026-03-02"}
HOTEL = {"city": "Boston", "state": "MA"}
MEAL = HOTEL | {"category": "meals"}
FIRST_DAY, LAST_DAY = MEAL | {"date": TRIP["start"]}, MEAL | {"date": TRIP["end"]}


@pytest.fixture
def gsa(tmp_path):
    return written(
        tmp_path / "gsa.csv",
        GSA_HEADER,
        ",,Standard CONUS rate,,,,100,60",
        "1,MA,Boston / Cambridge,Suffolk,October 1,February 28,200,80",
        "1,MA,Boston / Cambridge,Suffolk,March 1,September 30,250,80",
    )


def checked(gsa, *lines, **changes):
    claim = audited("per-diem", {}, *lines, **{"trip": TRIP} | changes)
    return result_of(claim, reference=reference(gsa=gsa))


@pytest.mark.parametrize(
    ("stay", "at_the_rate", "over"),
    [
        ({}, "200.00", "200.01"),
        ({"units": 3, "date": "2026-02-27"}, "650.00", "650.01"),
        ({"units": 3, "date": "2026-03-02"}, "650.00", "650.01"),  # Dated at check-out.
        ({"tax": "30.00"}, "230.00", "230.01"),
        ({"city": "Greenfield"}, "100.00", "100.01"),
    ],
)
def test_lodging_is_held_to_the_sum_of_its_nights(gsa, stay, at_the_rate, over):
    lines = (HOTEL | stay | {"amount": amount} for amount in (at_the_rate, over))
    assert found(checked(gsa, *lines)) == [([2], "0.01")]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([(MEAL, "80.00")], []),
        ([(MEAL, "80.01")], [([1], "0.01")]),
        ([(MEAL, "30.00"), (MEAL, "50.00")], []),
        ([(MEAL, "30.00"), (MEAL, "50.01")], [([1, 2], "0.01")]),
        ([(MEAL, "50.00"), (MEAL | {"date": "2026-02-11"}, "50.00")], []),
        ([(FIRST_DAY, "60.00"), (LAST_DAY, "60.00")], []),
        ([(FIRST_DAY, "60.01"), (LAST_DAY, "60.01")], [([1], "0.01"), ([2], "0.01")]),
        ([(MEAL, "90.00"), ({"category": "meals"}, "-10.00")], []),
        ([(MEAL, "70.00"), (MEAL | {"personal": True}, "70.00")], []),
        ([(MEAL, "40.00"), (MEAL | {"city": "Greenfield"}, "40.00")], []),
        ([(MEAL | {"units": 3}, "240.00")], []),
        ([(MEAL | {"units": 3}, "270.00")], [([1], "30.00")]),
        ([(MEAL | {"units": 3}, "150.00"), (MEAL, "31.00")], [([1, 2], "1.00")]),
        ([(FIRST_DAY | {"units": 2}, "140.00")], []),
        ([(FIRST_DAY | {"units": 2, "attendees": ["Bo"]}, "140.00")], [([1], "20.00")]),
        ([(HOTEL, "-900.00"), ({"category": "taxi"}, "900.00")], []),
    ],
)
def test_meals_are_added_up_for_the_day(gsa, lines, expected):
    result = checked(gsa, *(line | {"amount": amount} for line, amount in lines))
    assert (found(result), result.warnings) == (expected, ())


def test_the_standard_rate_is_said_to_be_that(gsa):
    (finding,) = checked(gsa, HOTEL | {"city": "Greenfield"}).findings
    assert finding.message == (
        "Line 1 is $260.00 for 1 night, taken to begin on 2026-02-10; the GSA standard rate "
        "allows $100.00. Greenfield, MA is not listed, but may lie in a county that is."
    )


def test_without_a_trip_the_full_rate_applies(gsa):
    result = checked(gsa, FIRST_DAY | {"amount": "81.00"}, trip=None)
    assert found(result) == [([1], "1.00")]
    assert "line 1: the claim has no trip dates" in result.warnings[0]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ({}, "a city and a state are needed"),
        (MEAL | {"state": "HI"}, "not 'HI'"),
        (HOTEL | {"date": "2026-09-30", "units": 2}, "fiscal year 2027"),
        (HOTEL | {"units": 1_000_000, "amount": "999999999999999"}, "fiscal year 2027"),
        (HOTEL | {"date": "9999-12-31", "units": 2}, "fiscal year 10000"),
        (HOTEL | {"date": "0001-01-01", "units": 2}, "fiscal year 1"),
        (HOTEL | {"units": 0}, "no night is covered"),
    ],
)
def test_what_has_no_rate_is_a_warning(gsa, line, why):
    result = checked(gsa, line)
    assert found(result) == []
    assert result.warnings[0].endswith(f"{why}.")


def test_with_no_file_only_its_own_lines_are_warned_of():
    assert checked(None, HOTEL, {"category": "taxi"}).warnings == (
        "The per-diem check could not cover line 1: no GSA rates are configured.",
    )


def test_terms_in_another_currency_need_an_exchange_rate(gsa, tmp_path):
    lines = (HOTEL | {"amount": "160.01"}, MEAL | {"amount": "64.01"})
    claim = audited("per-diem", {}, *lines, currency="EUR", trip=TRIP)
    claim["engagement"]["currency"] = "EUR"
    ecb = written(tmp_path / "ecb.csv", "Date,USD", "2026-02-10,1.25")

    assert found(result_of(claim, reference=reference(ecb, gsa))) == [([1], "0.01"), ([2], "0.01")]
    (warning,) = result_of(claim, reference=reference(gsa=gsa)).warnings
    assert warning.endswith("lines 1 and 2: no ECB rates are configured.")


def test_real_rates_for_a_stay_across_new_year_and_across_fiscal_years():
    new_year = {"city": "Gulf Shores", "state": "AL", "date": "2025-12-31"}
    autumn = {"city": "Jackson", "state": "WY", "date": "2025-09-30"}
    lines = (each | {"units": 2, "amount": "700.00"} for each in (new_year, autumn))
    findings = checked(shared("formats/gsa"), *lines).findings
    assert [each.details["allowed"] for each in findings] == ["268.00", "632.00"]
