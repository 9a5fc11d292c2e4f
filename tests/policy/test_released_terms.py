"""Terms that use no newer key are decided as the first release decided them."""

import datetime as dt
import json
from random import Random

import pytest

from evals.release import Release
from policy.errors import UsageError
from tests.support.checking import check

STANDARD = """air-economy air-premium hotel meals client-entertainment staff-entertainment
    ground-transport courier-print admin-recovery"""
OWN = ["court-fees", "translation", "experts", "parking", "dinner"]
COMMON = "Airfare Lodging Lunch Taxi Mileage Train Postage Printing E101 E107 E111 Overhead"
CODES = [*STANDARD.split() * 2, *OWN, *COMMON.split(), "Laundry", "Telephone", "6410", "Misc", ""]
COMPARED = ("verdict", "amount_at_issue", "also_breaches", "unchecked", "cap")


def cents(chance, most):
    return f"{chance.randint(1, most * 100) / 100:.2f}"


def random_terms(chance):
    listed = chance.sample([*STANDARD.split(), *OWN], chance.randint(4, 13))
    schedule = [
        {
            "category": category,
            "reimbursable": chance.random() < 0.85,
            "cap": chance.choice([None, cents(chance, 400), cents(chance, 400)]),
            "advance_approval": chance.random() < 0.15,
        }
        | chance.choice([{}, {"unit": chance.choice(["night", "day", "item"])}])
        for category in listed
    ]
    firm = chance.choice(schedule)
    return {
        "matter": "M-1",
        "start": "2026-01-10",
        "end": "2026-11-30",
        "currency": "USD",
        "receipt_threshold": chance.choice([None, "0", "25.00", "75"]),
        "schedule": schedule,
        "firm_policy": [{"category": firm["category"], "cap": chance.choice([firm["cap"], "90"])}],
        "category_map": chance.choice([{}, {"6410": "hotel", "Lunch": "client-entertainment"}]),
        "audit": chance.choice([{}, {}, {"claim-age": {"days": 30}, "cabin": True}]),
    }


def random_line(chance):
    return {
        "date": str(dt.date(2026, 1, 1) + dt.timedelta(chance.randrange(365))),
        "category": chance.choice(CODES),
        "matter": chance.choice([None, *["M-1"] * 8, "m-1", "M-2"]),
        "units": chance.choice([0, 1, 1, 1, 2, 3]),
        "amount": chance.choice(["-", *[""] * 20]) + cents(chance, 500),
        "surcharge": chance.choice([*[None] * 15, "handling-5pct"]),
        "receipt": chance.random() < 0.8,
        "approval": chance.choice([None, "AP-1"]),
        "city": chance.choice([None, "London"]),
        "tax": chance.choice([None, "0.50"]),
    }


def random_claim(chance, number):
    return {
        "claim_id": f"C-{number}",
        "engagement": random_terms(chance),
        "not_supplied": chance.choice(
            [[], [], [], ["receipt", "approval"], ["matter", "surcharge"]]
        ),
        "lines": [random_line(chance) for _ in range(chance.randint(1, 4))],
    }


def outcome(result):
    lines = [[line[key] for key in COMPARED] for line in result["lines"]]
    return result["provenance"]["terms_sha256"], result["amount_at_issue_total"], lines


@pytest.mark.heavy
@pytest.mark.timeout(600)
def test_ten_thousand_claims_get_the_same_verdicts_amounts_and_hashes(tmp_path):
    try:
        release = Release.unpacked(tmp_path / "release")
    except UsageError as error:
        pytest.skip(str(error))
    chance = Random(12)
    claims = [random_claim(chance, number) for number in range(10_000)]
    file = tmp_path / "claims.jsonl"
    file.write_text("".join(json.dumps(each) + "\n" for each in claims))
    printed = release.python("-m", "worker", "check", str(file), "--json", reader="columns")
    before = [outcome(json.loads(each)) for each in printed.splitlines()]
    now = [outcome(check(each).model_dump(mode="json")) for each in claims]
    assert len({line[0] for _, _, lines in before for line in lines}) == 8
    assert [(a, b) for a, b in zip(before, now, strict=True) if a != b][:3] == []
