"""The most that a line may cost under its caps."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from policy.money import currency
from policy.rules.expense import Expense, once
from policy.rules.reference import NoRateError
from policy.rules.tables import GSA, DailyRate
from policy.terms.rows import ScheduleRow, TableCap

_TAX_KEYS = frozenset({"caps_exclude_tax"})
_BEYOND_ANY_AMOUNT = Decimal("1e20")
"""A greater product would have too many digits to round."""


class LineAllowance(NamedTuple):
    compared: Decimal
    """The line's amount, less its tax if the cap leaves that out."""
    total: Decimal = Decimal(0)
    """If it is not settled, the least that it could be."""
    cap: Decimal | None = None
    """For one unit; of a stay, for the first night."""
    quantity: Decimal | None = None
    turns_on: tuple[str, ...] = ()
    """The facts that would settle it."""
    no_rate: str | None = None
    """Why an outside table gave none."""

    @property
    def is_settled(self) -> bool:
        return not (self.turns_on or self.no_rate)

    @property
    def excess(self) -> Decimal:
        return self.compared - self.total


@once
def allowance_for(expense: Expense) -> LineAllowance | None:
    """None if there is no cap. The product of cap and quantity is rounded once."""
    row, line = expense.row, expense.line
    if row is None or row.cap is None:
        return None
    changes = expense.chosen.rows[1:]
    if changes and any(_is_uncapped(each, expense) for each in changes):
        return None
    is_net = line.tax and (_is_gsa_lodging(row) or expense.limits(_TAX_KEYS).caps_exclude_tax)
    compared = line.amount - (line.tax or 0) if is_net else line.amount
    turns_on: tuple[str, ...] = ()
    if changes or not isinstance(row.cap, Decimal):
        try:
            rates = list(_daily_rates(expense))
        except NoRateError as error:
            return LineAllowance(compared, no_rate=str(error))
        caps = [rate.amount for rate in rates]
        turns_on = tuple({fact: None for rate in rates for fact in rate.turns_on})
    else:
        caps = [row.cap] * len(expense.days)
    cap = caps[0]
    measure = row.measure
    quantity = expense.quantity(measure) if measure else None
    if measure and quantity is None:
        missing = "miles" if measure == "mile" else "quantity"
        return LineAllowance(compared, cap=cap, turns_on=(*turns_on, missing))
    if len(caps) > 1:
        total = sum(caps, Decimal(0))
    else:
        total = cap * (expense.units if quantity is None else quantity)
    rounded = currency(expense.terms.currency).round(min(total, _BEYOND_ANY_AMOUNT))
    return LineAllowance(compared, rounded, cap, quantity, turns_on)


def _daily_rates(expense: Expense) -> Iterator[DailyRate]:
    """A night that no row pays for is allowed nothing."""
    for day, period in zip(expense.days, expense.choices.periods, strict=True):
        row = expense.chosen.rows[period]
        cap = row.cap if row else None
        if row and isinstance(cap, TableCap):
            if expense.tables is None:
                raise NoRateError("no tables of rates are configured")
            yield expense.tables.rate(cap.table, row.category, expense.city, expense.facts(), day)
        else:
            yield DailyRate(cap if isinstance(cap, Decimal) else Decimal(0))


def _is_uncapped(row: ScheduleRow | None, expense: Expense) -> bool:
    if row is None:
        return expense.terms.unlisted != "not-reimbursable"
    return row.reimbursable and row.cap is None


def _is_gsa_lodging(row: ScheduleRow) -> bool:
    """The GSA's lodging rates leave out tax."""
    return isinstance(row.cap, TableCap) and (row.cap.table, row.category) == (GSA, "hotel")
