import random

import pytest
from pydantic import ValidationError

from policy.audit.history.lookup import MOST_CLAIMS_A_KEY, LocalHistoryIndex
from policy.terms.engagement import Engagement
from tests.support.audit import audited, found, result_of
from tests.support.checking import check_in_order
from tests.support.claims import claim, line, terms
from tests.support.reference import reference, written

HUNDRED = {"amount": 100}


def spent(claim_id, *lines, limit=HUNDRED, **changes):
    stated = [each if isinstance(each, dict) else {"amount": each} for each in lines]
    return audited("ceiling", {"limits": [limit]}, *stated, claim_id=claim_id, **changes)


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ([60], [40], []),
        ([60], ["40.01"], [([1], "0.01")]),
        ([60], [30, 30, 5], [([2], "20.00"), ([3], "5.00")]),
        ([150], [-10, 5], [([2], "5.00")]),
        ([150, -60], [15], [([1], "5.00")]),
        ([{"amount": 90, "billable": False}], [100], []),
        ([{"amount": 90, "personal": True}], [100], []),
        ([90], [{"amount": 50, "billable": False}, 10], []),
        ([90], [50, 10, -50], []),
    ],
)
def test_the_line_that_passes_and_each_later_one_has_its_own_excess(earlier, later, expected):
    assert found(result_of(spent("A", *earlier), spent("B", *later))) == expected


@pytest.mark.parametrize(
    ("per", "earlier_date", "counts"),
    [
        ("month", "2026-02-01", True),
        ("month", "2026-01-31", False),
        ("month", "2025-02-10", False),
        ("year", "2026-12-31", True),
        ("year", "2025-12-31", False),
        ("engagement", "2025-12-31", True),
    ],
)
def test_a_period_is_that_of_the_line_s_date(per, earlier_date, counts):
    limit = HUNDRED | {"per": per}
    first = spent("A", {"amount": 90, "date": earlier_date}, limit=limit)
    assert found(result_of(first, spent("B", 20, limit=limit))) == [([1], "10.00")] * counts


def test_a_category_includes_those_below_it_and_says_what_it_could_not_place():
    limit = HUNDRED | {"category": "meals"}
    first = spent("A", {"amount": 90, "category": "Dinner"}, 200, {"category": ""}, limit=limit)
    result = result_of(first, spent("B", 200, {"amount": 20, "category": "lunch"}, limit=limit))

    assert found(result) == [([2], "10.00")]
    assert "meals for the engagement lacks 1 earlier line" in result.warnings[0]


def test_another_engagement_does_not_count():
    assert found(result_of(spent("A", 90, engagement_id="ENG-2"), spent("B", 90))) == []


def test_terms_that_name_nothing_do_not_share_a_total():
    nameless = terms(matter=None, audit={"ceiling": {"limits": [HUNDRED]}})
    both = (claim(x, line(amount=90), engagement=nameless, engagement_id=None) for x in "AB")
    result = result_of(*both)

    assert found(result) == []
    assert "other claims were not counted" in result.warnings[0]


def test_a_share_of_fees_needs_the_fees():
    audit = {"ceiling": {"limits": [{"share_of_fees": "0.1"}]}}
    (finding,) = result_of(claim(engagement=terms(audit=audit, fees=2500))).findings

    assert finding.message == (
        "Line 1 brings expenses for the engagement to $260.00; "
        "the ceiling is $250.00, 10% of the fees."
    )
    assert "state no fees" in result_of(claim(engagement=terms(audit=audit))).warnings[0]


def test_a_finding_cites_its_limit_before_its_check():
    limits = [HUNDRED | {"basis": {"section": "4.2"}}, HUNDRED | {"per": "month"}]
    result = result_of(audited("ceiling", {"limits": limits, "basis": {"section": "4"}}, {}))
    assert [each.basis.section for each in result.findings] == ["4.2", "4"]


def test_an_earlier_line_in_another_currency_is_converted(tmp_path):
    ecb = written(tmp_path / "ecb.csv", "Date,USD", "2026-02-10,1.5")
    claims = spent("A", {"amount": 60, "currency": "EUR"}), spent("B", 20)

    assert found(result_of(*claims, reference=reference(ecb))) == [([1], "10.00")]
    assert "lacks 1 earlier line" in result_of(*claims).warnings[0]


@pytest.mark.parametrize(
    ("first", "again", "expected"),
    [
        ([60], [60], []),
        ([60], [60, 20], [([2], "10.00")]),
        ([60], [75], [([1], "5.00")]),
        ([{"amount": 75, "billable": False}], [75], [([1], "5.00")]),
    ],
)
def test_a_line_keeps_its_turn_while_it_is_billed_unchanged(first, again, expected):
    assert found(result_of(spent("A", *first), spent("B", 30), spent("A", *again))) == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_total_is_the_sum_of_the_latest_versions(seed):
    rng, latest, claims, totals = random.Random(seed), {}, [], []
    for amount in rng.sample(range(1, 200), 25):
        claim_id, engagement = f"C{rng.randrange(8)}", rng.choice(["E1", "E1", "E2"])
        latest[claim_id] = engagement, amount
        claims.append(spent(claim_id, amount, limit={"amount": 0}, engagement_id=engagement))
        totals.append(f"{sum(x for name, x in latest.values() if name == engagement)}.00")

    assert [each.findings[0].details["total"] for each in check_in_order(*claims)] == totals


def test_a_long_history_is_counted_whole_and_each_claim_read_once(monkeypatch):
    count, read, versions = MOST_CLAIMS_A_KEY + 10, [], LocalHistoryIndex.versions
    monkeypatch.setattr(
        LocalHistoryIndex, "versions", lambda self, ids: read.extend(ids) or versions(self, ids)
    )
    results = check_in_order(
        *(spent(f"C{n}", 1, limit={"amount": count - 1}) for n in range(count))
    )

    assert [each.claim_id for each in results if each.findings] == [f"C{count - 1}"]
    assert len(read) < 2 * count  # Once by itself, and once for all the others.


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ({}, "either amount or share_of_fees"),
        (HUNDRED | {"share_of_fees": "0.1"}, "either amount or share_of_fees"),
        (HUNDRED | {"per": "week"}, "'engagement', 'year', 'month' or 'claim'"),
        (HUNDRED | {"category": "meels"}, r"limits\[0\] is for meels"),
    ],
)
def test_a_wrong_limit_is_refused(limit, cause):
    with pytest.raises(ValidationError, match=cause):
        Engagement.model_validate(terms(audit={"ceiling": {"limits": [limit]}}))
