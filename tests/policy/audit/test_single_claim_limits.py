"""What the checks on one claim do with wrong parameters, extreme values and other currencies."""

from decimal import Decimal

import pytest

from policy.results.result import ExchangeRate
from policy.rules.reference import Reference
from tests.support.audit import audited, found, result_of
from tests.support.checking import refusal
from tests.support.claims import claim, line, terms

HUGE = "9" * 15


@pytest.mark.parametrize(
    ("check", "parameters", "cause"),
    [
        ("mileage", {"tolerance": 10}, "write 0.1"),
        ("alcohol", {"share": "10%"}, "write 0.1"),
        ("alcohol", {"share": "-0.1"}, "negative"),
        ("mileage", {"rates": [{"from": "2026-01-01", "rate": 1}] * 2}, "more than one rate"),
        ("mileage", {"rates": {"January": "0.7"}}, "not a date"),
        ("claim-age", {"days": -1}, "greater than or equal to 0"),
        ("claim-age", {"days": True}, "whole number"),
        ("restricted-merchant", {"mccs": ["7802-7800"]}, "ends before it starts"),
        ("restricted-merchant", {"mccs": ["casinos"]}, "not a code"),
        ("restricted-merchant", {"merchants": ["*"]}, "no letter or digit"),
        ("personal-items", {"items": []}, "at least"),
        ("vat-invoice", {"country": "UK"}, "such as GB"),
    ],
)
def test_a_wrong_parameter_is_refused_with_its_place(check, parameters, cause):
    error = refusal(claim(engagement=terms(audit={check: parameters})))
    assert error.path.startswith(f"engagement.audit.{check}.{next(iter(parameters))}")
    assert cause in error.message


@pytest.mark.parametrize("date", ["0001-01-01", "9999-12-31"])
@pytest.mark.parametrize("size", ["0", "1", HUGE])
@pytest.mark.parametrize("amount", ["0", "0.01", HUGE, f"-{HUGE}"])
def test_extreme_values_give_a_result(amount, size, date):
    audit = {
        "mileage": {"rates": {"0001-01-01": size}},
        "attendees": {"per_person": size},
        "cabin": {"min_hours": size},
        **dict.fromkeys(["claim-age", "after-employment", "billable-flag", "vat-invoice"]),
        **dict.fromkeys(["alcohol", "personal-items"]),
    }
    stated = dict.fromkeys(["miles", "route_miles", "flight_hours", "tax"], size) | {
        "amount": amount,
        "date": date,
        "units": 0,
        "billable": True,
        "items": [{"description": "Minibar wine", "amount": size}] * 2,
    }
    lines = [line(**stated, category=each) for each in ("hotel", "meals", "taxi", "air-premium")]
    extreme = claim("EX-1", *lines, engagement=terms(audit=audit), employment_end="0001-01-01")

    checks = {each.check for each in result_of(extreme).findings}
    is_cost = amount in ("0.01", HUGE)
    assert checks >= {"claim-age", "billable-flag"} if is_cost else checks == {"misplaced-credit"}


class TwoDollarsAPound:
    def rate(self, from_currency, to_currency, day):
        pair = {"from_currency": from_currency, "to_currency": to_currency}
        return ExchangeRate(**pair, date=day, rate=Decimal(2), rate_date=day)


MINIBAR = {"items": [{"description": "Minibar wine", "amount": "15.00"}]}


@pytest.mark.parametrize(
    ("check", "parameters", "changes", "amount"),
    [
        ("alcohol", {}, MINIBAR | {"category": "meals"}, "30.00"),
        ("personal-items", {}, MINIBAR, "30.00"),
        ("attendees", {"per_person": "50"}, {"category": "meals"}, "80.00"),
        ("mileage", {"rates": {"2026-01-01": "0.7"}}, {"category": "taxi", "miles": 100}, "10.00"),
        ("vat-invoice", {}, {"tax": "6.00"}, "12.00"),
    ],
)
def test_a_claim_in_pounds_is_measured_in_the_dollars_of_its_terms(
    check, parameters, changes, amount
):
    pounds = audited(check, parameters, changes | {"amount": "40.00"}, currency="GBP")
    result = result_of(pounds, reference=lambda: Reference(TwoDollarsAPound()))
    assert found(result) == [([1], amount)]
