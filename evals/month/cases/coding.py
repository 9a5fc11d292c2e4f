"""How a line is coded: its merchant, its billable flag and its VAT."""

from decimal import Decimal
from random import Random
from typing import Any

from evals.month.claims import CENT, DAY, cents
from evals.month.firm import Firm
from evals.month.key import Key
from evals.month.terms import START

_PRINT = "courier-print"


def british_vat_number(random: Random, *, off_by: int = 0) -> str:
    body = str(random.randint(1_000_000, 9_999_999))
    weighted = sum(int(digit) * (8 - place) for place, digit in enumerate(body))
    return f"GB{body}{-weighted % 97 + off_by:02}"


def _german_vat_number(random: Random, *, off_by: int = 0) -> str:
    """Its check digit is that of ISO 7064, MOD 11,10."""
    body, product = str(random.randint(10_000_000, 99_999_999)), 10
    for digit in body:
        product = 2 * ((int(digit) + product) % 10 or 10) % 11
    return f"DE{body}{(11 - product + off_by) % 10}"


def restricted_merchant(firm: Firm, key: Key) -> None:
    for kind, name, mcc, is_planted in (
        ("a listed name", "Luckystar at {}", "5812", True),
        ("in capitals, with an ending", "{} VELVET ROOM LTD.", "5812", True),
        ("a listed code", "{}", "7995", True),
        ("the start of a range", "{}", "7800", True),
        ("the end of a range", "{}", "7802", True),
        ("a longer word", "Casinova at {}", "5812", False),
        ("half of a listed name", "Velvet Spoon at {}", "5812", False),
        ("next to a listed code", "{}", "7996", False),
        ("just below a range", "{}", "7799", False),
        ("just above a range", "{}", "7803", False),
    ):
        merchant = name.format(firm.rare_merchant("meals"))
        line = firm.spend(firm.claim(), "meals", firm.amount(15, 44), merchant=merchant, mcc=mcc)
        key.either(kind, line, amount=line.amount if is_planted else None)


def billable_flag(firm: Firm, key: Key) -> None:
    party: dict[str, Any] = {"purpose": "End of the fieldwork", "attendees": firm.guests(4)}
    for kind, category, stated, is_carried in (
        ("not reimbursable", "staff-entertainment", party, False),
        ("another matter", _PRINT, {"matter": "MTR-900"}, False),
        ("personal", "ground-transport", {"personal": True}, False),
        ("within the terms", _PRINT, {}, True),
        ("over its cap", "ground-transport", {"amount": firm.amount(401, 450)}, True),
        ("without a receipt", _PRINT, {"receipt": False}, True),
    ):
        for billable in (True, False):
            facts: dict[str, Any] = {"amount": firm.amount(40, 160), "billable": billable}
            line = firm.spend(firm.claim(), category, **facts | stated)
            marked = f"{kind}, marked {'billable' if billable else 'not billable'}"
            key.either(marked, line, amount=line.amount if billable != is_carried else None)


def vat_invoice(firm: Firm, key: Key) -> None:
    random, amount = firm.random, firm.amount(60, 300)
    vat, valid = cents(amount / 6), british_vat_number(random)
    for kind, number, tax, is_planted in (
        ("no number", None, vat, True),
        ("a British check digit out by one", british_vat_number(random, off_by=1), vat, True),
        ("a German check digit out by one", _german_vat_number(random, off_by=1), vat, True),
        ("a digit short", valid[:-1], vat, True),
        ("no amount", valid, None, True),
        ("a cent more than the line", valid, amount + CENT, True),
        ("a British number", valid, vat, False),
        ("a German number", _german_vat_number(random), vat, False),
        ("with spaces", f"gb {valid[2:5]} {valid[5:9]} {valid[9:]}", vat, False),
        ("with no prefix", valid[2:], vat, False),
        ("zero-rated", valid, Decimal(0), False),
        ("no VAT and no number", None, Decimal(0), False),
    ):
        line = firm.spend(firm.claim(), _PRINT, amount, supplier_vat_number=number, tax=tax)
        if is_planted:
            key.plant(kind, line, amount=tax)
        else:
            key.near_miss(kind, line)


def misplaced_credit(firm: Firm, key: Key) -> None:
    for kind, sign, matter, day, is_planted in (
        ("another matter", -1, "MTR-900", None, True),
        ("the day before the engagement", -1, None, START - DAY, True),
        ("a month before the engagement", -1, None, START - 30 * DAY, True),
        ("the engagement's first day", -1, None, START, False),
        ("within the engagement", -1, None, None, False),
        ("a charge to another matter", 1, "MTR-900", None, False),
    ):
        line = firm.spend(firm.claim(), _PRINT, sign * firm.amount(10, 90), day, matter=matter)
        (key.plant if is_planted else key.near_miss)(kind, line)
