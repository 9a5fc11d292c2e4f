"""A line whose own conversion is far from the reference rate on its date."""

from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.subject import Spend, Subject
from policy.money import currency
from policy.results.result import ExchangeRate
from policy.rules.reference import NoRateError
from policy.terms.parameters import RateTolerance


def exchange_rate(subject: Subject, rule: RateTolerance) -> Outcomes:
    for spend in subject.spends:
        claimed_in = subject.currency_of(spend).code
        original, code = spend.line.original_amount, spend.line.original_currency
        if code == claimed_in or (original is None and code is None):
            continue
        if original is None or code is None:
            yield Gap("original_amount and original_currency are needed together", spend.number)
            continue
        try:
            reference = subject.case.rates.rate(code, claimed_in, spend.date)
        except NoRateError as error:
            yield Gap(str(error), spend.number)
        else:
            yield from _compared(subject, spend, original, reference, rule.tolerance)


def _compared(
    subject: Subject, spend: Spend, original: Decimal, reference: ExchangeRate, tolerance: Decimal
) -> Outcomes:
    money, stated = subject.currency_of(spend), spend.line.amount
    # Expense systems often leave the sign off a refund's original amount.
    original = -abs(original) if stated < 0 else original
    expected = money.round(original * reference.rate)
    difference = abs(stated - expected)
    if difference > abs(expected) * tolerance:
        yield Found(
            lines=[spend.number],
            amount=spend.converted(difference),
            message=f"Line {spend.number} states {money.show(stated)} for "
            f"{currency(reference.from_currency).show(original)}. At the ECB's rate of "
            f"{reference.rate:f} on {reference.rate_date} that is {money.show(expected)}, "
            f"a difference of {money.show(difference)}.",
            details={
                "original_amount": original,
                "original_currency": reference.from_currency,
                "stated": money.round(stated),
                "expected": expected,
                "rate": reference.rate,
                "rate_date": reference.rate_date,
            },
        )
