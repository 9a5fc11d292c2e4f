import pytest

from tests.support.audit import audited, found, result_of
from tests.support.reference import reference, written
from tests.support.shared import shared

EUROS = {"original_amount": "200.00", "original_currency": "EUR"}


@pytest.fixture
def ecb(tmp_path):
    return written(tmp_path / "ecb.csv", "Date,USD,GBP", "2026-02-10,1.25,0.8")


def checked(ecb, *lines, rule=None, **changes):
    return result_of(audited("exchange-rate", rule, *lines, **changes), reference=reference(ecb))


@pytest.mark.parametrize(
    ("rule", "amount", "difference"),
    [
        (None, "257.50", None),
        (None, "257.51", "7.51"),
        (None, "242.50", None),
        (None, "242.49", "7.51"),
        (None, "-250.00", None),
        (None, "-260.00", "10.00"),
        (None, "0", "250.00"),
        (None, "999999999999999", "999999999999749.00"),
        ({"tolerance": "0"}, "250.00", None),
        ({"tolerance": "0"}, "250.01", "0.01"),
        ({"tolerance": "0.1"}, "275.00", None),
        ({"tolerance": "0.1"}, "275.01", "25.01"),
    ],
)
def test_the_tolerance_holds_in_both_directions(ecb, rule, amount, difference):
    result = checked(ecb, EUROS | {"amount": amount}, rule=rule)
    assert found(result) == ([([1], difference)] if difference else [])
    assert [str(each.rate) for each in result.exchange_rates] == ["1.25"]


def test_a_foreign_claim_is_compared_in_its_own_currency(ecb):
    result = checked(ecb, EUROS | {"amount": "176.00"}, currency="GBP")
    assert found(result) == [([1], "25.00")]
    assert "that is £160.00, a difference of £16.00" in result.findings[0].message


def test_lines_with_no_conversion_are_left_alone():
    result = checked(None, {}, EUROS | {"original_currency": "USD"})
    assert (result.findings, result.warnings) == ((), ())


def test_half_a_conversion_and_no_rates_are_warnings():
    half, whole = checked(None, {"original_currency": "EUR"}, EUROS).warnings
    assert half.endswith("line 1: original_amount and original_currency are needed together.")
    assert whole.endswith("line 2: no ECB rates are configured.")


def test_real_rates_on_a_weekend_at_easter_and_where_there_is_none():
    days = (EUROS | {"date": day} for day in ("2026-04-12", "2026-04-06"))
    result = checked(shared("formats/ecb"), *days, EUROS | {"original_currency": "BGN"})

    assert [(each.details["expected"], each.details["rate_date"]) for each in result.findings] == [
        ("234.22", "2026-04-10"),
        ("230.50", "2026-04-02"),
    ]
    assert result.warnings[0].endswith("line 3: the ECB published no rate for BGN on 2026-02-10.")
