import pytest

from adapters.formats import Limits
from adapters.receipts.files import ReceiptFile
from adapters.receipts.limits import ReceiptLimits
from evals.labelled import answered_lines
from tasks.erase import erase
from tasks.review.answer import InvalidAnswerError, answer, take_back
from tasks.review.supply import supply
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit

RECEIPT = ReceiptFile.of(b"%PDF-1.4 a receipt", ReceiptLimits())
TERMS = terms(
    firm_policy=[],
    approval_above="1000",
    schedule=[
        {"category": "hotel", "when": {"grade": "partner"}, "reimbursable": True, "cap": "350"},
        {"category": "hotel", "reimbursable": True, "cap": "280"},
        {"category": "mileage", "reimbursable": True, "unit": "mile", "cap": "0.725"},
        {"category": "experts", "reimbursable": True, "cap": None},
    ],
)
DRIVE = line(category="mileage", amount="80.00", description="Own car")


def send(store, *lines):
    submit(store, claim("EX-1", *lines, engagement=TERMS))


def give(store, **given):
    supply(store, Limits(), "EX-1", **{"line": 1, "by": "Rita", "facts": {}} | given)


def lines(store):
    drain(store)
    return store.claims.get("EX-1").result.lines


def test_a_fact_settles_its_question_and_can_be_taken_back(store):
    send(store, DRIVE)
    sent = store.claims.payload("EX-1")
    [asked] = lines(store)
    assert asked.questions[0].facts == ("miles",)

    give(store, facts={"miles": "100"})
    [settled] = lines(store)
    assert (str(settled.amount_at_issue), settled.questions) == ("7.50", ())
    assert [(x.name, x.value, x.supplied_by) for x in settled.supplied] == [
        ("miles", "100", "Rita")
    ]
    assert store.claims.payload("EX-1") == sent

    take_back(store, Limits(), "EX-1", line=1, what="supplied", by="Rita")
    assert lines(store) == (asked,)
    with pytest.raises(InvalidAnswerError, match="no supplied value"):
        take_back(store, Limits(), "EX-1", line=1, what="supplied", by="Rita")


def test_a_value_follows_its_line_until_it_changes_or_states_its_own(store):
    send(store, DRIVE)
    give(store, facts={"miles": "100"})
    for changes, quantity in [({}, 100), ({"miles": "90"}, 90), ({"amount": "81.00"}, None)]:
        send(store, line(), DRIVE | changes)
        assert lines(store)[1].quantity == quantity


def test_a_grade_holds_for_the_whole_claim_and_the_latest_wins(store):
    send(store, line(amount="300.00"), line(amount="310.00"))
    give(store, facts={"grade": "Partner"})
    assert [x.amount_at_issue for x in lines(store)] == [0, 0]
    give(store, line=2, facts={"grade": "Associate"})
    assert [x.amount_at_issue for x in lines(store)] == [20, 30]


def test_a_receipt_and_an_approval_settle_their_queries(store):
    send(store, line(category="experts", amount="1200.00", receipt=False))
    assert lines(store)[0].verdict == "RECEIPT-REQUIRED"
    give(store, receipt=RECEIPT)
    assert lines(store)[0].verdict == "APPROVAL-REQUIRED"
    give(store, approval="AP-1")
    assert lines(store)[0].verdict == "ALLOWED"


def test_a_supplied_receipt_lasts_as_long_as_its_claim_and_is_erased_with_it(store):
    send(store, line(receipt=False))
    give(store, receipt=RECEIPT)
    drain(store)
    store.receipts.expire(0)
    assert store.receipts.content(RECEIPT.sha256) == RECEIPT.content
    erase(store, Limits(), "A. Example", by="Ada")
    assert store.receipts.content(RECEIPT.sha256) is None


def test_training_sees_only_readings_that_stand(store):
    send(store, DRIVE, line())
    give(store, facts={"miles": "100"})
    for number in (1, 2):
        answer(store, Limits(), "EX-1", line=number, category="laundry", units=1, by="Rita")
    take_back(store, Limits(), "EX-1", line=2, what="answer", by="Rita")
    assert [x.finest_category for x in lines(store)] == ["laundry", "hotel"]
    assert [x.description for x in answered_lines(store)] == ["Own car"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "give a fact"),
        ({"facts": {"amount": "1"}}, "not a fact"),
        ({"facts": {"miles": "far"}}, "miles: "),
        ({"facts": {"miles": "-1"}}, "miles: "),
        ({"facts": {"matter": "MTR-1"}}, "already gives matter as MTR-77"),
        ({"approval": "pending"}, "there is none"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(store, given, message):
    send(store, DRIVE)
    with pytest.raises(InvalidAnswerError, match=message):
        give(store, **given)
    assert store.claims.answers("EX-1") == []
