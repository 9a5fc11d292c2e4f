"""Amounts and dates are found among other words, each with its place."""

from decimal import Decimal

import pytest

from adapters.parsing.amounts import find_amounts
from adapters.parsing.currencies import currencies_of, receipt_currencies
from adapters.parsing.dates import find_dates, parse_date


@pytest.mark.parametrize(
    ("text", "quote", "value", "currency"),
    [
        ("Hotels up to $250/night.", "$250", "250", "USD"),
        ("Meals are capped at 1.234,50 € a month", "1.234,50 €", "1234.50", "EUR"),
        ("no more than XOF 50 000 a day", "XOF 50 000", "50000", "XOF"),
        ("a credit of (£12.50) was made", "(£12.50)", "-12.50", "GBP"),
        ("15% on top of CHF 1'200.--", "CHF 1'200.--", "1200", "CHF"),
        ("from 02/03/2026 at 09:15, S$80", "S$80", "80", "SGD"),
    ],
)
def test_an_amount_is_found_with_its_currency(text, quote, value, currency):
    [found] = find_amounts(text)

    assert text[found.start : found.end] == quote
    assert found.value() == Decimal(value)
    assert currencies_of(found.currency_before or found.currency_after)[0] == currency


def test_the_currencys_decimals_decide_what_a_point_before_three_digits_means():
    [found] = find_amounts("a fee of 1.250")

    assert (found.value(), found.value(decimals=3)) == (1250, Decimal("1.25"))


@pytest.mark.parametrize(
    ("quote", "days"),
    [
        ("1st of March 2026", {"2026-03-01"}),
        ("March 14, 2026", {"2026-03-14"}),
        ("12. März 2026", {"2026-03-12"}),
        ("2026-03-02", {"2026-03-02"}),
        ("02/03/2026", {"2026-03-02", "2026-02-03"}),
        ("31/02/2026", set()),
    ],
)
def test_a_date_reads_the_same_in_a_sentence_as_alone(quote, days):
    text = f"The engagement begins on {quote} and runs for a year."
    [found] = find_dates(text)

    assert text[found.start : found.end] == quote
    assert set(map(str, found.readings.values())) == days
    assert found.readings == parse_date(quote)


def test_out_is_october_in_a_cell_but_not_in_a_sentence():
    assert str(parse_date("12 out 2026")["dmy"]) == "2026-10-12"
    assert list(find_dates("Room 12 out 2026")) == []


def test_a_local_abbreviation_counts_only_on_a_receipt():
    assert currencies_of("kr") == ()
    assert receipt_currencies("Total 120,00 kr") == ("DKK", "ISK", "NOK", "SEK")
