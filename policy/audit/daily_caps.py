"""The cap that the schedule gives a line's whole day."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from policy.rules.expense import Expense
from policy.rules.reference import NoRateError
from policy.terms.basis import Basis
from policy.terms.engagement import Engagement
from policy.terms.rows import ScheduleRow, TableCap
from policy.text import normalise

DAILY_UNITS = ("day", "person-day")

_TAX_KEYS = frozenset({"caps_exclude_tax"})


class DayCap(NamedTuple):
    amount: Decimal
    basis: Basis | None = None
    excludes_tax: bool = False


def has_daily_caps(terms: Engagement) -> bool:
    daily = (rows for name, rows in terms.rows_of.items() if _is_by_the_day(name, terms))
    return any(row.cap is not None for rows in daily for row in rows)


def scheduled_cap(expense: Expense, category: str) -> DayCap | None:
    """Of the line's category or one above it: the highest that could hold. Raises `NoRateError`."""
    if not _is_by_the_day(category, expense.terms):
        return None
    if expense.terms.as_named(expense.category) != category:
        expense = replace(expense, category=category)
    caps = []
    for choice in (expense.choices.known, *expense.choices.others):
        if (row := choice.row) is None:
            continue
        is_daily = row.unit is None or normalise(row.unit) in DAILY_UNITS
        if row.category == category and is_daily and row.cap is not None:
            stated_by = row if row.states(_TAX_KEYS) else expense.terms
            amount = _amount(row.cap, row, expense)
            caps.append(DayCap(amount, row.basis_for("cap"), stated_by.caps_exclude_tax))
        elif row.reimbursable:
            return None
    return max(caps, key=lambda cap: cap.amount, default=None)


def _is_by_the_day(category: str, terms: Engagement) -> bool:
    return category in terms.rows_of and terms.categories[category].unit in DAILY_UNITS


def _amount(cap: Decimal | TableCap, row: ScheduleRow, expense: Expense) -> Decimal:
    if isinstance(cap, Decimal):
        return cap
    if expense.tables is None:
        raise NoRateError("no tables of rates are configured")
    day = expense.line.date
    rate = expense.tables.rate(cap.table, row.category, expense.city, expense.facts(), day)
    if rate.turns_on:
        raise NoRateError(f"the day's cap turns on the {' and '.join(rate.turns_on)}")
    return rate.amount
