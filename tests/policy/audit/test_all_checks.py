"""Every check at once, over random and extreme claims."""

import random
from decimal import Decimal

import pytest

from policy.audit.checks import OPTIONAL
from policy.claims.receipt import Receipt
from policy.results.result import Result
from tests.support.checking import check_in_order
from tests.support.claims import claim, line, terms
from tests.support.reference import CARD_HEADER, GSA_HEADER, reference, written

HUGE = "9" * 15
SIZES = ["0", "1", "7", "40", "40", "260", "9999", HUGE]
AMOUNTS = [*SIZES, "-40", f"-{HUGE}"]
FRACTIONS = ["0.005", "0." + "0" * 26 + "1"]
DAYS = ["2026-02-09", "2026-02-10", "2026-02-14"]
ODD_DAYS = ["0001-01-01", "2024-02-29", "9999-12-31"]
CURRENCIES = ["USD", "EUR", "GBP", "IDR", "JPY"]
CATEGORIES = ["hotel", "meals", "client-entertainment", "air-premium", "mileage", "unheard-of"]
FILES = ["sha256:" + digit * 64 for digit in "012"]


@pytest.fixture
def published(tmp_path):
    days = (f"2026-02-{day:02},1.19,0.87,19987.5,183.4" for day in range(9, 14))
    charges = (
        f"T{number},Ann,{DAYS[number % 3]},Elm Casino,{amount},{CURRENCIES[number % 5]}"
        for number, amount in enumerate(AMOUNTS)
    )
    return reference(
        written(tmp_path / "ecb.csv", "Date,USD,GBP,IDR,JPY", *days),
        gsa=written(tmp_path / "gsa.csv", GSA_HEADER, ",,Standard CONUS rate,,,,100,60"),
        statements=written(tmp_path / "cards.csv", CARD_HEADER, *charges),
    )


def read_receipt(sha256):
    if sha256.startswith("0"):
        return Receipt.unread("it is blank")
    total = Decimal(HUGE if sha256.startswith("1") else "40.00")
    return Receipt(total=printed(total), subtotal=printed(Decimal(7)))


def printed(value):
    return {"value": value, "page": 1, "text": str(value)}


def all_on(pick):
    return dict.fromkeys(check.id for check in OPTIONAL) | {
        "split-purchase": {"limit": pick(SIZES), "days": pick([1, 2, 7])},
        "daily-total": {"caps": {"hotel": pick(SIZES)}},
        "ceiling": {"limits": [{"amount": pick(SIZES), "per": pick(["engagement", "month"])}]},
        "mileage": {"rates": {"0001-01-01": pick(SIZES + FRACTIONS)}},
        "attendees": {"per_person": pick(SIZES)},
        "restricted-merchant": {"merchants": ["Casino"], "mccs": [7995]},
    }


def random_line(pick, days):
    numbers = [*AMOUNTS, *FRACTIONS]
    optional = {
        "merchant": pick(["Elm Casino", "Ltd", "***"]),
        "mcc": pick([7995, "0742"]),
        "attendees": pick([["Bo", "Cy"], []]),
        "paid_by": pick(["claimant", "company", "company-card"]),
        "personal": pick([True, False, False]),
        "billable": pick([True, False]),
        "original_amount": pick(numbers),
        "original_currency": pick([*CURRENCIES, "KWD"]),
        "items": [{"description": x, "amount": pick(numbers)} for x in ("Minibar", "Wine", "-")],
        "tax": pick(numbers),
        "supplier_vat_number": pick(["GB980780684", "GB1", "1", "ß²", "US12"]),
        "card_transaction_id": pick(["T1", "T7", "T9", "T99"]),
        "attachments": [pick(FILES), pick(FILES)],
        **{name: pick(SIZES + FRACTIONS) for name in ("miles", "route_miles", "flight_hours")},
    }
    return line(
        date=pick(days),
        category=pick(CATEGORIES),
        units=pick([0, 1, 1, 3, 1_000_000]),
        amount=pick(AMOUNTS),
        city="Salem",
        state=pick(["MA", "MA", "HI"]),
        **{name: value for name, value in optional.items() if pick([True, False])},
    )


def random_claim(pick, money):
    stated_in = pick([money, pick(CURRENCIES)])
    days = DAYS + ODD_DAYS if stated_in == money else DAYS
    start, end = sorted([pick(days), pick(days)])
    return claim(
        f"EX-{pick(range(6))}",
        *(random_line(pick, days) for _ in range(pick([1, 3, 8]))),
        claimant=pick(["Ann", "Ann", None]),
        currency=stated_in,
        submitted=pick([*days, None]),
        employment_end=pick([*days, None]),
        trip=pick([{"start": start, "end": end}, None]),
    )


def verdicts(outcome):
    assert isinstance(outcome, Result), outcome
    return outcome.recommendation, [(x.verdict, x.amount_at_issue) for x in outcome.lines]


@pytest.mark.parametrize("seed", range(25))
def test_no_check_fails_or_changes_a_verdict(published, seed):
    pick = random.Random(seed).choice
    money = pick(CURRENCIES)
    claims = [random_claim(pick, money) for _ in range(8)]

    def checked(audit):
        engagement = terms(currency=money, audit=audit)
        governed = (each | {"engagement": engagement} for each in claims)
        return check_in_order(*governed, reference=published, read_receipt=read_receipt)

    assert list(map(verdicts, checked(all_on(pick)))) == list(map(verdicts, checked({})))
