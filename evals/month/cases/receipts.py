"""Receipts that differ from their lines, or that do not add up."""

from decimal import Decimal

from evals.month import paper
from evals.month.claims import CENT, DAY, cents
from evals.month.firm import Firm
from evals.month.key import Key

_TAXI = "ground-transport"
_NOTHING = Decimal(0)


def receipt_match(firm: Firm, key: Key) -> None:
    for kind, category, claimed_over, days_earlier, is_planted in (
        ("a cent more than the receipt", _TAXI, CENT, 0, True),
        ("far more than the receipt", "hotel", firm.amount(15, 40), 0, True),
        ("less than the receipt", "courier-print", -firm.amount(5, 20), 0, True),
        ("four days apart", _TAXI, _NOTHING, firm.random.choice((4, -4)), True),
        ("a flight booked 91 days ahead", "air-economy", _NOTHING, 91, True),
        ("the same total and date", _TAXI, _NOTHING, 0, False),
        ("three days earlier", "courier-print", _NOTHING, 3, False),
        ("three days later", _TAXI, _NOTHING, -3, False),
        ("a flight booked 90 days ahead", "air-economy", _NOTHING, 90, False),
        ("a hotel paid a month ahead", "hotel", _NOTHING, 30, False),
    ):
        line = firm.spend(firm.claim(), category, firm.amount(90, 190))
        rows = paper.rows_for(line.amount - claimed_over)
        paper.attach(firm, line, rows, line.day - days_earlier * DAY)
        (key.plant if is_planted else key.near_miss)(kind, line)


def receipt_arithmetic(firm: Firm, key: Key) -> None:
    for kind, has_tip, off_by in (
        ("a cent too much", False, CENT),
        ("ten cents too much", False, 10 * CENT),
        ("dollars too much", False, firm.amount(4, 15)),
        ("too much with a tip", True, firm.amount(4, 15)),
        ("too little with a tip", True, -firm.amount(1, 3)),
        ("a cent too little", False, -CENT),
        ("with tax", False, _NOTHING),
        ("with tax and a tip", True, _NOTHING),
    ):
        line = firm.spend(firm.claim(), _TAXI, firm.amount(60, 190))
        paper.attach(firm, line, paper.rows_for(line.amount, tip=has_tip, off_by=off_by))
        (key.plant if off_by else key.near_miss)(kind, line)
    total = firm.amount(60, 190)
    tax = cents(total / 12)
    for kind, rows in (
        (
            "with a discount",
            [("Subtotal", total - tax + 9), ("Discount", Decimal(-9)), ("Tax", tax)],
        ),
        (
            "with two taxes",
            [("Subtotal", total - tax - 2), ("State tax", tax), ("City tax", Decimal(2))],
        ),
        ("with the tax included", [("Subtotal", total), ("Tax included", tax)]),
    ):
        line = firm.spend(firm.claim(), "courier-print", total)
        paper.attach(firm, line, [*rows, ("Total", total)])
        key.near_miss(kind, line)
