import pytest

from tests.support.audit import audited, found, related, result_of
from tests.support.checking import check_in_order

CAB = {"merchant": "Joe's Cabs, Inc.", "amount": "40.00", "category": "taxi"}
RECEIPT = {"attachments": ["sha256:" + "a" * 64]}


def duplicates(claim_id, *lines, **changes):
    return audited("duplicate", {}, *lines, claim_id=claim_id, **changes)


@pytest.mark.parametrize(
    ("earlier", "later", "is_duplicate"),
    [
        (CAB, CAB, True),
        (CAB, CAB | {"merchant": "JOES CABS", "amount": "40", "description": "Other"}, True),
        (CAB, CAB | {"amount": "40.01"}, False),
        (CAB, CAB | {"date": "2026-02-11"}, False),
        (CAB, CAB | {"merchant": "Joe's Cafe"}, False),
        (CAB | {"amount": "-40.00"}, CAB | {"amount": "-40.00"}, False),
        (CAB | RECEIPT, CAB | RECEIPT | {"date": "2026-03-01", "merchant": "Other"}, True),
        (CAB | RECEIPT, CAB | {"date": "2026-03-01", "attachments": ["sha256:" + "b" * 64]}, False),
        ({}, {}, False),
    ],
)
def test_duplicates_within_and_across_claims(earlier, later, is_duplicate):
    within = result_of(duplicates("A", earlier, later))
    first, second = check_in_order(duplicates("A", earlier), duplicates("B", later, claimant="Bo"))

    assert found(within) == [([2], "40.00")] * is_duplicate
    assert related(within) == related(second) == [[("A", 1)]] * is_duplicate
    assert first.findings == ()
    assert second.recommendation == "CLEAR"
    assert second.needs_review == is_duplicate


def test_the_same_number_in_another_currency_is_no_duplicate():
    pounds = duplicates("A", CAB, currency="GBP", engagement_id="ENG-2")
    assert found(result_of(pounds, duplicates("B", CAB))) == []


def test_a_line_with_no_merchant_is_a_warning():
    assert result_of(duplicates("A", {}, CAB, {})).warnings == (
        "The duplicate check could not cover lines 1 and 3: there is no merchant to compare.",
    )


def test_a_new_version_keeps_the_seniority_of_unchanged_lines():
    other = CAB | {"amount": "12.00"}
    *_, again = check_in_order(
        duplicates("A", CAB),
        duplicates("B", CAB, other),
        duplicates("A", other, CAB | {"description": "Reworded"}),
    )
    assert (found(again), related(again)) == ([([1], "12.00")], [[("B", 2)]])


def test_a_new_version_retracts_its_removed_lines_unless_it_is_stale():
    def later_findings(source_version):
        first = duplicates("A", CAB, source_version=5)
        second = duplicates("A", CAB | {"amount": "1.00"}, source_version=source_version)
        return found(result_of(first, second, duplicates("B", CAB)))

    assert later_findings(6) == []
    assert later_findings(4) == [([1], "40.00")]


def test_a_cut_in_the_history_is_stated():
    crowd = [duplicates(f"C-{number}", CAB) for number in range(202)]
    *_, at_the_limit, past_it = check_in_order(*crowd)

    assert at_the_limit.warnings == ()
    assert past_it.warnings[0].startswith("Over 200 earlier claims")
    assert related(past_it)[0][0] == ("C-0", 1)


def splits(claim_id, *charges, parameters=None, **changes):
    lines = [CAB | {"date": f"2026-{day}", "amount": amount} for day, amount in charges]
    stated = parameters or {"limit": "75"}
    return audited("split-purchase", stated, *lines, claim_id=claim_id, **changes)


@pytest.mark.parametrize(
    ("charges", "expected"),
    [
        ([("02-10", "40.00"), ("02-10", "35.00")], []),
        ([("02-10", "40.00"), ("02-10", "35.01")], [([1, 2], "75.01")]),
        ([("02-28", "75.00"), ("03-01", "0.01")], [([1, 2], "75.01")]),
        ([("02-10", "75.01"), ("02-10", "40.00")], []),
        ([("02-10", "40.00"), ("02-12", "40.00")], []),
        ([("02-10", "30.00"), ("02-11", "30.00"), ("02-12", "30.00")], []),
        ([("02-10", "40.00"), ("02-10", "40.00"), ("02-11", "5.00")], [([1, 2, 3], "85.00")]),
    ],
)
def test_split_purchases(charges, expected):
    assert found(result_of(splits("A", *charges))) == expected


def test_a_split_may_span_more_days():
    charges = [("02-10", "30.00"), ("02-11", "30.00"), ("02-12", "30.00")]
    result = result_of(splits("A", *charges, parameters={"limit": 75, "days": 3}))
    assert found(result) == [([1, 2, 3], "90.00")]


def test_a_split_across_claimants_names_the_later_claim_and_the_repeats():
    january, _, first, second = check_in_order(
        splits("A", ("01-05", "60.00"), claimant="Ann"),
        splits("B", ("01-06", "50.00"), claimant="Bo"),
        splits("C", ("02-11", "45.00"), claimant="Bo"),
        splits("D", ("02-10", "40.00"), claimant="Ann"),
    )
    assert january.findings == first.findings == ()
    assert (found(second), related(second)) == ([([1], "85.00")], [[("C", 1), ("A", 1), ("B", 1)]])
    assert second.findings[0].details["repeats"] == [
        {"date": "2026-01-05", "total": "110.00", "claims": ["A", "B"]}
    ]
    assert "Bo" not in second.model_dump_json()


@pytest.mark.parametrize("ids", [("eng-77", "ENG-77"), ("ENG-77", "eng-77"), ("Eng-77", "eNG-77")])
def test_an_engagement_is_one_in_any_letter_case(ids):
    spelled = list(zip("AB", ids, strict=True))
    cabs = (splits(name, ("02-10", "40.00"), engagement_id=x) for name, x in spelled)
    meals = (days(name, meal("40.00"), engagement_id=x) for name, x in spelled)

    assert found(result_of(*cabs)) == [([1], "80.00")]
    assert found(result_of(*meals)) == [([1], "5.00")]


def test_charges_to_another_engagement_are_no_split():
    other = splits("A", ("02-10", "60.00"), engagement_id="ENG-2")
    assert found(result_of(other, splits("B", ("02-10", "50.00")))) == []


@pytest.mark.parametrize(
    ("changes", "expected"), [({}, [([1], "80.00")]), ({"matter": "M-2", "currency": "GBP"}, [])]
)
def test_without_an_id_an_engagement_is_known_by_its_inline_terms(changes, expected):
    first, second = (
        splits(name, ("02-10", "40.00"), engagement_id=None, currency=None) for name in "AB"
    )
    first["engagement"] |= changes
    second["engagement"]["audit"]["duplicate"] = {}

    assert found(result_of(first, second))[1:] == expected
    assert bool(result_of(first, second).findings) == bool(expected)


def meal(amount, **changes):
    return {"category": "Lunch", "amount": amount} | changes


def days(claim_id, *lines, parameters=None, **changes):
    return audited("daily-total", parameters, *lines, claim_id=claim_id, **changes)


@pytest.mark.parametrize(
    ("lines", "excess"),
    [
        ([meal("40.00"), meal("35.00")], None),
        ([meal("40.00"), meal("35.01")], "0.01"),
        ([meal("90.00")], None),
        ([meal("40.00"), meal("40.00", date="2026-02-11")], None),
        ([meal("40.00"), meal("40.00", category="taxi")], None),
        ([meal("40.00"), meal("40.00", personal=True)], None),
        ([meal("40.00"), meal("105.00", units=3)], None),
        ([meal("40.00"), meal("108.00", units=3)], "1.00"),
        ([meal("40.00"), meal("40.00"), meal("-5.00")], None),
    ],
)
def test_daily_totals(lines, excess):
    assert found(result_of(days("A", *lines))) == ([([1, 2], excess)] if excess else [])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [({}, [[("A", 1)]]), ({"claimant": "Bo"}, []), ({"engagement_id": "ENG-2"}, [])],
)
def test_a_day_adds_up_across_one_claimants_claims(changes, expected):
    result = result_of(days("A", meal("50.00"), **changes), days("B", meal("30.00")))
    assert related(result) == expected


def test_a_daily_cap_can_be_set_for_another_category():
    caps = {"caps": {"Ground transport": 79, "taxis": 5}}
    result = result_of(days("A", CAB, CAB, parameters=caps))

    assert found(result) == [([1, 2], "1.00")]
    assert "taxis is not a category" in result.warnings[0]


def test_a_duplicate_says_only_what_it_shares_with_the_line_it_names():
    result = result_of(duplicates("A", CAB, RECEIPT, CAB | RECEIPT))
    assert result.findings[0].message == (
        "Line 3 has the same date, merchant and amount as line 1 of this claim, "
        "and matches 1 other line."
    )


def test_a_crowd_of_duplicates_is_named_in_part_and_not_miscounted():
    last = result_of(duplicates("A", *[CAB] * 30)).findings[-1]
    assert len(last.related) == 20
    assert last.message.endswith("at least 19 other lines.")


def test_a_crowded_split_adds_up_every_line_and_names_the_first_five():
    last = result_of(*(splits(f"C{n}", ("02-10", "10.00"), claimant=f"P{n}") for n in range(14)))

    assert found(last) == [([1], "140.00")]
    assert related(last) == [[(f"C{n}", 1) for n in range(5)]]
    assert last.findings[0].details["more_related"] == 8


def test_all_repeats_are_counted_and_the_latest_are_listed():
    charges = [(f"01-{day:02}", "40.00") for day in range(1, 31, 2) for _ in range(2)]
    last = result_of(splits("A", *charges)).findings[-1]

    assert last.message.endswith("on 14 earlier occasions.")
    assert [each["date"] for each in last.details["repeats"]] == [
        f"2026-01-{day:02}" for day in range(9, 29, 2)
    ]
