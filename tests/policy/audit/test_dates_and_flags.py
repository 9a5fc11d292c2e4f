"""claim-age, after-employment, cabin and billable-flag."""

import pytest

from tests.support.audit import audited, found, result_of

WHOLE_LINE = [([1], "260.00")]
PREMIUM = {"category": "air-premium"}


@pytest.mark.parametrize(
    ("parameters", "submitted", "age"),
    [
        ({"days": 30}, "2026-03-12", None),
        ({"days": 30}, "2026-03-13", 31),
        ({}, "2026-04-11", None),
        ({}, "2026-04-12", 61),
        ({"days": 0}, "2026-02-10", None),
        ({}, "2026-02-09", -1),
    ],
)
def test_the_age_of_an_expense_at_submission(parameters, submitted, age):
    result = result_of(audited("claim-age", parameters, {}, submitted=submitted))
    assert [each.details["age"] for each in result.findings] == ([age] if age else [])
    assert result.warnings == ()


def test_a_claim_with_no_date_of_submission_is_a_warning():
    assert result_of(audited("claim-age", {}, {}, submitted=None)).warnings == (
        "The claim-age check could not cover this claim: it has no date of submission.",
    )


@pytest.mark.parametrize(
    ("last_day", "line", "expected"),
    [
        ("2026-02-10", {}, []),
        ("2026-02-09", {}, WHOLE_LINE),
        ("2026-02-09", {"amount": "-260.00"}, []),
        (None, {}, []),
    ],
)
def test_expenses_after_the_last_day_of_employment(last_day, line, expected):
    result = result_of(audited("after-employment", {}, line, employment_end=last_day))
    assert (found(result), result.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("parameters", "line", "expected"),
    [
        ({}, PREMIUM | {"flight_hours": "6"}, []),
        ({}, PREMIUM | {"flight_hours": "5.99"}, WHOLE_LINE),
        ({"min_hours": "8.5"}, PREMIUM | {"flight_hours": "8.5"}, []),
        ({"min_hours": "8.5"}, PREMIUM | {"flight_hours": "8"}, WHOLE_LINE),
        ({}, PREMIUM | {"flight_hours": "1", "approval": "AP-1"}, []),
        ({}, PREMIUM | {"flight_hours": "1", "approval": "pending"}, WHOLE_LINE),
        ({}, PREMIUM | {"flight_hours": "1", "personal": True}, []),
        ({}, PREMIUM | {"approval": "AP-1"}, []),
        ({}, {"category": "air-economy", "flight_hours": "1"}, []),
    ],
)
def test_a_premium_cabin_on_a_short_flight(parameters, line, expected):
    result = result_of(audited("cabin", parameters, line))
    assert (found(result), result.warnings) == (expected, ())


def test_unknown_hours_and_unsupplied_approvals_are_warnings():
    lines = [PREMIUM, PREMIUM | {"flight_hours": "2"}, PREMIUM | {"flight_hours": "9"}]
    result = result_of(audited("cabin", {}, *lines, not_supplied=["approval"]))
    assert found(result) == []
    assert result.warnings == (
        "The cabin check could not cover line 1: the length of the flight is not stated.",
        "The cabin check could not cover line 2: the input has no field for an approval.",
    )


@pytest.mark.parametrize("billable", [True, False])
@pytest.mark.parametrize(
    ("line", "reasons"),
    [
        ({}, []),
        ({"amount": "900.00", "receipt": False}, []),
        ({"date": "2026-08-31"}, []),
        ({"date": "2026-09-01"}, ["outside-engagement"]),
        ({"matter": "MTR-1"}, ["outside-engagement"]),
        ({"category": "staff-entertainment"}, ["not-reimbursable"]),
        ({"personal": True}, ["personal"]),
        ({"category": "overhead", "personal": True}, ["not-reimbursable", "personal"]),
    ],
)
def test_a_billable_flag_that_disagrees_with_the_terms(line, reasons, billable):
    result = result_of(audited("billable-flag", {}, line | {"billable": billable}))
    disagrees = billable == bool(reasons)
    assert [each.details["reasons"] for each in result.findings] == [reasons] * disagrees
    assert result.warnings == ()


def test_a_line_marked_not_billable_gets_facts_and_no_instruction():
    (finding,) = result_of(audited("billable-flag", {}, {"billable": False})).findings
    assert finding.message == (
        "Line 1 is marked not billable, while it is within the engagement "
        "and the terms list hotel as reimbursable."
    )


@pytest.mark.parametrize(
    ("line", "not_supplied", "why"),
    [
        ({}, [], "there is no billable flag"),
        ({"billable": True, "category": "X9"}, [], "the category is not known"),
        ({"billable": False, "matter": None}, ["matter"], "the input has no field for a matter"),
    ],
)
def test_a_flag_that_cannot_be_compared_is_a_warning(line, not_supplied, why):
    result = result_of(audited("billable-flag", {}, line, not_supplied=not_supplied))
    assert found(result) == []
    assert f"The billable-flag check could not cover line 1: {why}." in result.warnings
