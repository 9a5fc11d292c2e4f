"""Money that is let through is not seen again, so a reading that removes a query needs more."""

from dataclasses import replace

from policy.claims.orders import gives_an_order
from policy.claims.reading import Doubt, LineText, Reading
from policy.results.verdicts import Verdict
from policy.rules.allowance import allowance_for
from policy.rules.expense import Expense
from policy.rules.rulebook import rule_on

_SURE_ENOUGH = 0.8
"""How likely a new category must be, from a reader that says how likely."""
_MOST_HEADROOM = 6
"""A new count that allows this many times the amount does not fit the amount."""


def clears_too_easily(reading: Reading, text: LineText, read: Expense, coded: Expense) -> bool:
    """Whether the columns give a query, and the reading removes it on too little evidence."""
    if rule_on(read).rule.verdict is not Verdict.ALLOWED:
        return False
    if rule_on(coded).rule.verdict is Verdict.ALLOWED:
        return False
    return (
        gives_an_order(text.description)
        or _overturns_unsurely(reading, text, coded)
        or _counts_too_many(read, coded)
    )


def as_a_doubt(reading: Reading, text: LineText) -> Reading:
    """The columns stand, and the reading is asked about."""
    doubt = Doubt(reading.true_category, reading.covered_units, reading.evidence or "")
    return replace(Reading.from_columns(text), read_by=reading.read_by, doubt=doubt)


def _overturns_unsurely(reading: Reading, text: LineText, coded: Expense) -> bool:
    is_overturned = coded.row is not None and reading.true_category != text.category
    return is_overturned and reading.confidence is not None and reading.confidence < _SURE_ENOUGH


def _counts_too_many(read: Expense, coded: Expense) -> bool:
    if read.units <= _MOST_HEADROOM * max(coded.units, 1):
        return False
    allowance = allowance_for(read)
    total = allowance.total if allowance else None
    if total is None or total <= _MOST_HEADROOM * read.line.amount:
        return False
    return rule_on(replace(read, units=coded.units)).rule.verdict is not Verdict.ALLOWED
