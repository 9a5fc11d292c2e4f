"""The checks with finer categories, conditional rows and lines in their own currency."""

import pytest

from policy.terms.engagement import Engagement
from tests.support.audit import audited, found, result_of
from tests.support.claims import claim, line, terms
from tests.support.reference import CARD_HEADER, GSA_HEADER, reference, written

MEALS = {"category": "meals", "reimbursable": True, "cap": 75}
DINNER = {"category": "dinner", "reimbursable": True, "cap": 200}
IN_EUROS = {"currency": "EUR", "amount": "40.00"}


def under(schedule, audit, *lines, **changes):
    stated = terms(schedule=schedule, audit=audit, firm_policy=[])
    return claim("EX-1", *(line(**each) for each in lines), engagement=stated, **changes)


def meals(*amounts, **changes):
    return [{"category": "meals", "amount": each} | changes for each in amounts]


@pytest.fixture
def rates(tmp_path):
    gsa = ",,Standard CONUS rate,,,,100,60", "1,WA,Seattle,King,October 1,September 30,200,80"
    cards = "X,Bo,2026-02-01,Kiosk,1.00,USD", "T,A. Example,2026-02-10,Inn,40.00,EUR"
    return reference(
        written(tmp_path / "ecb.csv", "Date,USD", "2026-02-10,1.5"),
        written(tmp_path / "gsa.csv", GSA_HEADER, *gsa),
        written(tmp_path / "cards.csv", CARD_HEADER, *cards),
    )


@pytest.mark.parametrize(
    ("start", "trip_end", "last_day", "late_day"),
    [
        ("expense", "2026-02-14", "2026-02-20", "2026-02-21"),
        ("trip-end", "2026-02-14", "2026-02-24", "2026-02-25"),
        ("trip-end", "2026-02-09", "2026-02-20", "2026-02-21"),
        ("trip-end", None, "2026-02-20", "2026-02-21"),
        ("month-end", None, "2026-03-10", "2026-03-11"),
    ],
)
def test_a_claim_s_age_counts_from_where_the_terms_say(start, trip_end, last_day, late_day):
    def findings(submitted):
        trip = trip_end and {"start": "2026-02-08", "end": trip_end}
        rule = {"days": 10, "from": start}
        return found(result_of(audited("claim-age", rule, {}, submitted=submitted, trip=trip)))

    assert (findings("2026-02-10"), findings(last_day)) == ([], [])
    assert findings(late_day) == findings("2026-02-09") == [([1], "260.00")]


def test_the_new_parameters_survive_being_stored():
    audit = {"claim-age": {"from": "trip-end"}, "ceiling": {"limits": [{"amount": 5}]}}
    stated = Engagement.model_validate(terms(audit=audit))
    stored = Engagement.model_validate_json(stated.model_dump_json(exclude_unset=True))
    assert (stored.audit, stored.sha256) == (stated.audit, stated.sha256)


@pytest.mark.parametrize(
    ("audit", "amount"),
    [
        ({"attendees": {"per_person": 50}}, "90.00"),
        ({"per-diem": {}}, "10.00"),
    ],
)
def test_a_dinner_is_a_meal(rates, audit, amount):
    dinner = meals(90, category="dinner", city="Seattle", state="WA", purpose="Stock count")
    result = result_of(under([DINNER], audit, *dinner), reference=rates)
    assert found(result) == [([1], amount)]


def test_a_dinner_with_its_own_row_counts_towards_the_day_s_meals():
    schedule, audit = [MEALS | {"basis": {"section": "5"}}, DINNER], {"daily-total": {}}
    first = under(schedule, audit, *meals(60, category="dinner")) | {"claim_id": "A"}
    result = result_of(first, under(schedule, audit, *meals(20, category="dinner")))

    assert found(result) == [([1], "5.00")]
    assert result.findings[0].basis.section == "5"


@pytest.mark.parametrize(
    ("changes", "excess"),
    [
        ({"grade": "partner"}, "10.00"),
        ({"grade": "analyst"}, "35.00"),
        ({}, "10.00"),
    ],
)
def test_a_day_has_the_highest_cap_that_could_hold(changes, excess):
    schedule = [MEALS | {"when": {"grade": ["partner"]}, "cap": 100}, MEALS]
    result = result_of(under(schedule, {"daily-total": {}}, *meals(55, 55), **changes))
    assert found(result) == [([1, 2], excess)]


def test_a_day_s_cap_may_leave_out_tax():
    lines = meals(45, 45, tax=5)
    result = result_of(under([MEALS | {"caps_exclude_tax": True}], {"daily-total": {}}, *lines))
    assert found(result) == [([1, 2], "5.00")]


def test_a_day_s_cap_may_come_from_a_table(rates):
    def checked(**place):
        schedule, lines = [MEALS | {"cap": {"table": "gsa"}}], meals(45, 45, **place)
        return result_of(under(schedule, {"daily-total": {}}, *lines), reference=rates)

    assert found(checked(city="Seattle")) == [([1, 2], "10.00")]
    assert found(checked()) == []
    assert "turns on the city" in checked().warnings[-1]


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ({"city": "Seattle", "country": "USA"}, [([1], "60.00")]),
        ({"city": "Perth", "state": "WA", "country": "Australia"}, []),
    ],
)
def test_per_diem_heeds_a_line_s_country(rates, place, expected):
    assert found(result_of(audited("per-diem", {}, place), reference=rates)) == expected


def test_a_row_by_the_mile_gives_the_miles_and_needs_no_rates():
    row = {"category": "mileage", "reimbursable": True, "unit": "mile", "cap": "0.5"}
    drive = {"category": "mileage", "amount": 60, "quantity": 120, "route_miles": 100}
    result = result_of(under([row], {"mileage": {}}, drive))
    assert (found(result), result.warnings) == ([([1], "5.00")], ())


@pytest.mark.parametrize("billable", [True, False])
def test_a_billable_flag_is_not_judged_on_an_unknown_fact(billable):
    schedule = [MEALS | {"when": {"grade": ["partner"]}}, MEALS | {"reimbursable": False}]
    result = result_of(under(schedule, {"billable-flag": {}}, *meals(9, billable=billable)))

    assert found(result) == []
    assert "not settled" in result.warnings[-1]


@pytest.mark.parametrize(
    ("check", "lines", "expected"),
    [
        ("duplicate", [IN_EUROS, IN_EUROS], [([2], "60.00")]),
        ("duplicate", [{"amount": "40.00"}, IN_EUROS], []),
        ("exchange-rate", [IN_EUROS | {"original_amount": 60, "original_currency": "USD"}], []),
        ("exchange-rate", [IN_EUROS | {"original_amount": 40, "original_currency": "EUR"}], []),
        ("card-match", [IN_EUROS | {"paid_by": "company-card"}], []),
        ("card-match", [IN_EUROS | {"card_transaction_id": "T", "amount": 42}], [([1], "3.00")]),
    ],
)
def test_a_line_is_compared_in_its_own_currency(rates, check, lines, expected):
    stated = audited(check, {}, *(each | {"merchant": "Inn"} for each in lines))
    assert found(result_of(stated, reference=rates)) == expected


def test_amounts_in_two_currencies_are_not_added_as_bare_numbers(rates):
    taxed = IN_EUROS | {"tax": 4, "supplier_vat_number": "GB980780684"}
    stated = audited("vat-invoice", {}, taxed, {"amount": 10}, stated_total=70)
    result = result_of(stated, reference=rates)

    assert (found(result), result.totals.reclaimable_vat) == ([], 6)
