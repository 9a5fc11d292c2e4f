"""The ways in which people write what the checks read, and the warnings that come back."""

import pytest

from tests.support.audit import audited, found, result_of
from tests.support.claims import claim, line, terms

MEAL = {"category": "meals", "amount": "150.00"}


@pytest.mark.parametrize(
    ("attendees", "people"),
    [
        (["Al Roe"], None),
        ([{"name": "Al Roe", "company": "Elm"}], None),
        (3, None),
        (2, 2),
        ("2", 2),
        (0, 1),
        ("n/a", 1),
        (["-", ""], 1),
    ],
)
def test_only_names_are_an_attendee_list_but_a_count_divides_the_meal(attendees, people):
    result = result_of(audited("attendees", {"per_person": 50}, MEAL | {"attendees": attendees}))
    assert [each.details["people"] for each in result.findings] == ([people] if people else [])
    assert result.warnings == ()


@pytest.mark.parametrize("nothing", ["n/a", "N/A", "-", "none", "unknown", " "])
def test_a_placeholder_is_not_a_value(nothing):
    keys = ("merchant", "mcc", "purpose", "paid_by", "supplier_vat_number", "card_transaction_id")
    party = line(category="client-entertainment", **dict.fromkeys(keys, nothing))
    audit = dict.fromkeys(["duplicate", "attendees", "vat-invoice"])
    result = result_of(claim("A", party, party, engagement=terms(audit=audit)))

    assert [each.details for each in result.findings] == [{"missing": "purpose"}] * 2
    assert result.totals.out_of_pocket == 520


@pytest.mark.parametrize(
    ("paid_by", "owed"), [("Corporate credit card", 0), ("personal credit card", 260)]
)
def test_whose_credit_card_it_was(paid_by, owed):
    assert result_of(claim("A", line(paid_by=paid_by))).totals.out_of_pocket == owed


def test_an_item_may_have_a_name_and_unknown_keys_are_warned_of():
    items = [{"name": "Wine", "amount": 40, "quantity": 1}] * 2
    trip = {"start": "2026-02-09", "end": "2026-02-11", "city": "Leeds"}
    result = result_of(audited("alcohol", {}, MEAL | {"items": items}, trip=trip))

    assert found(result) == [([1], "80.00")]
    assert result.warnings == (
        "Unknown key 'city' on the trip was ignored.",
        "Unknown key 'items.quantity' on line 1 was ignored.",
    )


def test_one_code_stands_for_a_list():
    result = result_of(audited("restricted-merchant", {"mccs": 7995}, {"mcc": 7995}))
    assert found(result) == [([1], "260.00")]


@pytest.mark.parametrize("switch", [True, "true"])
def test_true_turns_a_check_on(switch):
    result = result_of(audited("duplicate", switch, *[{"merchant": "Elm"}] * 2))
    assert found(result) == [([2], "260.00")]


def test_many_unread_receipts_are_summed_up():
    lines = ({"attachments": [f"{number}.pdf"]} for number in range(13))
    warnings = result_of(audited("receipt-match", {}, *lines)).warnings
    assert warnings[10] == "3 more receipts, on lines 11, 12 and 13, could not be read in full."
    assert len(warnings) == 11


def test_many_causes_are_summed_up():
    caps = {f"kind-{number}": 5 for number in range(13)}
    *named, last = result_of(audited("daily-total", {"caps": caps}, {})).warnings
    assert len(named) == 10
    assert last.endswith("this claim: data is missing for 3 more reasons.")
