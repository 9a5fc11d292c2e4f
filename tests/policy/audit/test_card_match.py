import random
from importlib import import_module

import pytest

from tests.support.audit import audited, found, result_of
from tests.support.checking import check_in_order
from tests.support.reference import CARD_HEADER, reference, written

CARD = {"paid_by": "company-card", "amount": "40.00"}
NAMED = {"card_transaction_id": "T1", "amount": "40.00"}
TRIP = {"start": "2026-02-08", "end": "2026-02-16"}
NO_TRANSACTION, NO_LINE = ([1], "40.00"), ([], "40.00")
FEBRUARY = ("X1,Bo Other,2026-02-01,Kiosk,1.00,USD", "X2,Cy Other,2026-02-28,Kiosk,1.00,USD")


def charge(day=10, amount="40.00", *, named="", holder="A. Example", currency="USD"):
    return f"{named},{holder},2026-02-{day:02},Cab Co,{amount},{currency}"


def claimed(*lines, rule=None, **changes):
    return audited("card-match", rule, *lines, **changes)


def on(day, line=CARD):
    return line | {"date": f"2026-02-{day:02}"}


@pytest.fixture
def matched(tmp_path):
    def run(charges, *claims, ecb=None):
        path = written(tmp_path / "cards.csv", CARD_HEADER, *FEBRUARY, *charges)
        return result_of(*claims, reference=reference(ecb, statements=path))

    return run


@pytest.mark.parametrize(
    ("lines", "charges", "expected"),
    [
        ([CARD], [charge(13)], []),
        ([CARD], [charge(14)], [NO_TRANSACTION, NO_LINE]),
        ([CARD], [charge(7)], []),
        ([CARD], [charge(6)], [NO_TRANSACTION]),
        ([CARD], [charge(amount="40.01")], [NO_TRANSACTION, ([], "40.01")]),
        ([CARD], [charge(holder="Bo Other")], [NO_TRANSACTION]),
        ([CARD], [charge(holder="EXAMPLE A", currency="")], []),
        ([CARD, CARD], [charge()], [([2], "40.00")]),
        ([CARD], [charge(), charge()], [NO_LINE]),
        ([on(10), on(13)], [charge(13), charge(16)], []),
        ([on(10), on(12)], [charge(12)], [NO_TRANSACTION]),
        ([{"amount": "40.00"}, CARD], [charge()], []),
        ([{"amount": "40.00"}], [charge()], []),
        ([{}], [charge(7), charge(17), charge(amount="-40.00")], []),
        ([{}], [charge(8), charge(16)], [NO_LINE, NO_LINE]),
        ([CARD | {"amount": "-40.00"}], [charge(amount="-40.00")], []),
        ([CARD | {"amount": "0"}], [], []),
        ([NAMED], [charge(25, named="T1")], []),
        ([NAMED], [charge()], []),
        ([NAMED], [], [NO_TRANSACTION]),
        ([NAMED], [charge(amount="39.99", named="T1")], [([1], "0.01")]),
        ([NAMED, NAMED], [charge(amount="80.00", named="T1")], []),
        ([NAMED, NAMED], [charge(named="T1")], [([1, 2], "40.00")]),
        ([CARD, NAMED], [charge(named="T1")], [NO_TRANSACTION]),
        (
            [CARD | {"original_amount": "34.00", "original_currency": "EUR"}],
            [charge(amount="34.00", currency="EUR")],
            [],
        ),
    ],
)
def test_lines_and_transactions_pair_one_to_one(matched, lines, charges, expected):
    result = matched(charges, claimed(*lines, trip=TRIP))
    assert (found(result), result.warnings) == (expected, ())


@pytest.mark.parametrize(("days", "expected"), [(0, [NO_TRANSACTION]), (1, [])])
def test_the_window_is_a_parameter(matched, days, expected):
    assert found(matched([charge(11)], claimed(CARD, rule={"days": days}))) == expected


def test_without_a_trip_the_period_runs_from_the_first_line_to_the_last(matched):
    result = matched([charge(9), charge(11), charge(13)], claimed(on(10, {}), on(12, {})))
    assert [each.details["date"] for each in result.findings] == ["2026-02-11"]


@pytest.mark.parametrize(
    ("line", "changes", "expected"),
    [
        (on(7), {}, []),
        (on(6), {}, [NO_LINE]),
        (NAMED | {"amount": "15.00"}, {}, []),
        (CARD, {"claimant": "Bo Other"}, [NO_LINE]),
    ],
)
def test_a_line_of_an_earlier_claim_accounts_for_a_transaction(matched, line, changes, expected):
    earlier = claimed(line, claim_id="EX-0", **changes)
    assert found(matched([charge(named="T1")], earlier, claimed({}))) == expected


def test_a_bill_may_be_split_with_an_earlier_claim(matched):
    claims = (claimed(NAMED, claim_id="EX-0"), claimed(NAMED))
    assert found(matched([charge(amount="80.00", named="T1")], *claims)) == []


def test_another_cardholder_is_never_named(matched):
    result = matched([charge(amount="55.00", named="T1", holder="Bo Other")], claimed(NAMED))
    assert found(result) == [([1], "15.00")]
    assert "Bo Other" not in result.model_dump_json()


@pytest.mark.parametrize("line", [CARD, NAMED])
def test_amounts_in_different_currencies_are_not_compared(matched, line):
    result = matched([charge(amount="34.00", named="T1", currency="EUR")], claimed(line))
    assert found(result) == []
    assert "line 1: the card was charged in another currency" in result.warnings[0]


def test_a_foreign_transaction_has_an_amount_only_with_a_rate(matched, tmp_path):
    ecb = written(tmp_path / "ecb.csv", "Date,USD", "2026-02-10,1.25")
    assert found(matched([charge(currency="EUR")], claimed({}))) == [([], None)]
    assert found(matched([charge(currency="EUR")], claimed({}), ecb=ecb)) == [([], "50.00")]


def test_dates_that_no_statement_covers_are_warnings(matched):
    result = matched([], claimed(CARD | {"date": "0001-01-01"}, CARD | {"date": "9999-12-31"}))
    lines, period = result.warnings
    assert found(result) == []
    assert lines.endswith("lines 1 and 2: no statement covers the date.")
    assert period.endswith("for 0001-01-01 to 2026-01-31, 2026-03-01 to 9999-12-31.")


def test_with_no_claimant_only_ids_are_matched(matched):
    result = matched([charge(amount="41.00", named="T1")], claimed(NAMED, CARD, claimant=None))
    assert found(result) == [([1], "1.00")]
    assert len(result.warnings) == 2


@pytest.mark.parametrize("currencies", [["USD", ""], ["USD"] * 9 + ["EUR"]])
def test_a_busy_card_pairs_as_a_quiet_one_does(tmp_path, monkeypatch, currencies):
    rng = random.Random(0)

    def spent():
        named = {"card_transaction_id": f"T{rng.randrange(80)}"} if rng.random() < 0.2 else {}
        return on(rng.randrange(8, 17), CARD | named | {"amount": str(rng.randrange(1, 20))})

    charges = [
        charge(rng.randrange(8, 17), rng.randrange(1, 20), named=f"T{n}", currency=code)
        for n, code in enumerate(rng.choices(currencies, k=60))
    ]
    cards = reference(statements=written(tmp_path / "cards.csv", CARD_HEADER, *charges))
    claims = [claimed(spent(), spent(), claim_id=f"C{rng.randrange(40)}") for _ in range(30)]
    quiet = [each.findings for each in check_in_order(*claims, reference=cards)]
    check = import_module("policy.audit.checks.card_match")
    monkeypatch.setattr(check, "_MOST_ON_A_QUIET_CARD", 0)
    monkeypatch.setattr(check, "_MOST_LISTED_OF_A_BUSY_CARD", 60)

    assert any(quiet)
    assert [each.findings for each in check_in_order(*claims, reference=cards)] == quiet


def test_a_busy_card_lists_ten_charges_a_claim_and_in_the_end_those_never_claimed(tmp_path):
    charges = [charge(amount=amount) for amount in range(1, 213)]
    cards = reference(statements=written(tmp_path / "cards.csv", CARD_HEADER, *charges))
    claims = [claimed(CARD | {"amount": str(n)}, claim_id=f"C{n}") for n in range(3, 213)]
    first, *_, last = check_in_order(*claims, reference=cards)

    assert [each.details["kind"] for each in first.findings[:-1]] == ["no-line"] * 10
    assert first.findings[-1].details == {"kind": "more-without-a-line", "at_most": 202}
    assert (found(last), last.warnings) == ([([], "1.00"), ([], "2.00")], ())


def test_with_no_statements_the_check_says_so():
    assert result_of(claimed(CARD)).warnings == (
        "The card-match check could not cover this claim: no card statements are configured.",
    )
