"""Card lines with no transaction on a statement, and transactions with no line."""

import datetime as dt
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice

from policy.audit.busy_card import BusyCard
from policy.audit.card_pairs import CardEntry, Pairs, earlier_entry, pair_up
from policy.audit.findings import Detail, Found, Gap, Outcomes
from policy.audit.history import Charge
from policy.audit.subject import Spend, Subject
from policy.claims.details import Payer
from policy.dates import days_from
from policy.money import Currency, currency
from policy.rules.reference import CardStatements, CardTransaction, NoRateError, Period
from policy.rules.totals import payer_of
from policy.terms.parameters import CardWindow
from policy.text import counted, line_numbers

_ONE_DAY = dt.timedelta(days=1)
_MOST_ON_A_QUIET_CARD = 100
"""Transactions in the days around one claim."""
_MOST_LISTED_OF_A_BUSY_CARD = 10
_OTHER_CURRENCY = "the card was charged in another currency, so the amounts were not compared"


def card_match(subject: Subject, rule: CardWindow) -> Outcomes:
    if (statements := subject.sources.reference.statements) is None:
        yield Gap("no card statements are configured")
        return
    claimant, trip = subject.claim.claimant, subject.claim.trip
    days = [spend.date for spend in subject.spends]
    period = Period(trip.start, trip.end) if trip else Period(min(days), max(days))
    nearby = _widened([*days, period.first, period.last], rule.days)
    own = [_entry(subject, spend) for spend in subject.spends]
    busy = None
    if claimant and len(statements.by_date(claimant, nearby)) > _MOST_ON_A_QUIET_CARD:
        busy = BusyCard(subject, statements, claimant, nearby, rule.days)
    if busy and busy.is_in_one_currency(own):
        pairs, unpaired = busy.pair(own, period)
    else:
        pairs = _pair_all(subject, statements, own, nearby, rule.days)
        left = reversed(pairs.transactions_left)
        unpaired = (each for each in left if each.amount > 0 and each.date in period)

    for transaction, named in pairs.by_id:
        yield from _same_id(subject, transaction, named)
    yield from (Gap(_OTHER_CURRENCY, spend.number) for spend in _spends(pairs.by_date_alone))
    for spend in _spends(pairs.entries_left):
        if payer_of(spend.line) is Payer.COMPANY_CARD and spend.amount:
            yield _no_transaction(subject, statements, spend, rule.days)
    if claimant is None:
        yield Gap("it names no claimant, so only transaction ids were matched")
        return
    latest = list(islice(unpaired, _MOST_LISTED_OF_A_BUSY_CARD if busy else None))
    yield from (_no_line(subject, transaction) for transaction in reversed(latest))
    if another := next(unpaired, None):
        rest = Period(period.first, another.date)
        listed = sum(each.date in rest for each in latest)
        yield _unlisted(rest, len(statements.by_date(claimant, rest)) - listed)
    if uncovered := ", ".join(map(_shown, _uncovered(period, statements.periods(claimant)))):
        yield Gap(f"no statement shows the claimant's transactions for {uncovered}")


def _entry(subject: Subject, spend: Spend) -> CardEntry:
    line, money = spend.line, subject.currency_of(spend)
    amounts: dict[str | None, Decimal] = {money.code: line.amount}
    if money == subject.case.claim_currency:
        amounts[None] = line.amount
    if line.original_currency and line.original_amount:
        amounts.setdefault(line.original_currency, line.original_amount.copy_sign(line.amount))
    is_card = payer_of(line) is Payer.COMPANY_CARD
    return CardEntry(line.date, amounts, line.card_transaction_id, spend, is_card)


def _pair_all(
    subject: Subject, statements: CardStatements, own: list[CardEntry], nearby: Period, days: int
) -> Pairs:
    claimant = subject.claim.claimant
    listed = statements.of(claimant, nearby) if claimant else []
    earlier = (earlier_entry(each, subject.money.code) for each in _earlier(subject, listed, days))
    return pair_up([*own, *earlier], listed, statements.with_id, days)


def _earlier(subject: Subject, listed: Sequence[CardTransaction], days: int) -> list[Charge]:
    own = next(iter(subject.history.own.values())).charge
    near = {day for each in {x.date for x in listed} for day in days_from(each, -days, days)}
    found = subject.history.earlier(map(own.claimant_on, near))
    return [each.charge for each in sorted(chain.from_iterable(found.values()))]


def _spends(entries: Sequence[CardEntry]) -> list[Spend]:
    return [entry.spend for entry in entries if entry.spend]


def _same_id(
    subject: Subject, transaction: CardTransaction, named: Sequence[CardEntry]
) -> Outcomes:
    """One bill may be split over lines and claims. The card may be another's, so is not named."""
    own = [entry for entry in named if entry.spend]
    numbers, code = [spend.number for spend in _spends(own)], transaction.currency
    if not all(code in entry.amounts for entry in own):
        yield from (Gap(_OTHER_CURRENCY, number) for number in numbers)
        return
    stated = sum((entry.amounts[code] for entry in own), Decimal(0))
    with_earlier = sum(entry.amounts.get(code, 0) for entry in named)
    if own and transaction.amount not in (stated, with_earlier):
        money = _currency_of(subject, transaction)
        yield Found(
            lines=numbers,
            amount=_converted(subject, abs(stated - transaction.amount), transaction),
            message=f"Card transaction {transaction.id} is {money.show(transaction.amount)}, "
            f"but the claim has {money.show(stated)} for it on {line_numbers(numbers)}.",
            details={"kind": "amount-differs", **_facts(transaction, money)},
        )


def _no_transaction(
    subject: Subject, statements: CardStatements, spend: Spend, days: int
) -> Found | Gap:
    claimant, wanted = subject.claim.claimant, spend.line.card_transaction_id
    if not any(spend.date in each for each in statements.periods(claimant)):
        return Gap("no statement covers the date", spend.number)
    if claimant is None and wanted is None:
        return Gap("there is neither a claimant nor a transaction id to match", spend.number)
    return Found(
        lines=[spend.number],
        amount=abs(spend.amount),
        message=f"Line {spend.number} is a company card charge of "
        f"{subject.currency_of(spend).show(spend.line.amount)}, but the statements have "
        f"{f'no transaction {wanted}, and ' if wanted else ''}no unmatched transaction of that "
        f"amount for the claimant within {counted(days, 'day')} of {spend.date}.",
        details={"kind": "no-transaction", "transaction_id": wanted},
    )


def _no_line(subject: Subject, transaction: CardTransaction) -> Found:
    money = _currency_of(subject, transaction)
    at = f" at {transaction.merchant}" if transaction.merchant else ""
    return Found(
        amount=_converted(subject, transaction.amount, transaction),
        message=f"The claimant's card was charged {money.show(transaction.amount)}{at} on "
        f"{transaction.date}; no line of this claim or of an earlier one matches it.",
        details={
            "kind": "no-line",
            **_facts(transaction, money),
            "merchant": transaction.merchant,
            "source": transaction.source,
        },
    )


def _unlisted(period: Period, at_most: int) -> Found:
    return Found(
        message=f"More of the card's charges for {_shown(period)} have no line so far, at most "
        f"{at_most:,}. On a card this busy, a claim lists only the latest.",
        details={"kind": "more-without-a-line", "at_most": at_most},
    )


def _facts(transaction: CardTransaction, money: Currency) -> dict[str, Detail]:
    return {
        "transaction_id": transaction.id,
        "date": transaction.date,
        "charged": money.round(transaction.amount),
        "currency": money.code,
    }


def _currency_of(subject: Subject, transaction: CardTransaction) -> Currency:
    return currency(transaction.currency or subject.case.claim_currency.code)


def _converted(subject: Subject, amount: Decimal, transaction: CardTransaction) -> Decimal | None:
    """Into the currency of the terms. With no rate, the finding stands without an amount."""
    try:
        return subject.converted(amount, _currency_of(subject, transaction).code, transaction.date)
    except NoRateError:
        return None


def _widened(days: Sequence[dt.date], by: int) -> Period:
    return Period(days_from(min(days), -by, 0)[0], days_from(max(days), 0, by)[-1])


def _uncovered(period: Period, covered: Sequence[Period]) -> Iterator[Period]:
    first = period.first
    for each in sorted(covered):
        if each.last < first or each.first > period.last:
            continue
        if each.first > first:
            yield Period(first, each.first - _ONE_DAY)
        if each.last >= period.last:
            return
        first = each.last + _ONE_DAY
    yield Period(first, period.last)


def _shown(period: Period) -> str:
    return f"{period.first} to {period.last}" if period.first < period.last else f"{period.first}"
