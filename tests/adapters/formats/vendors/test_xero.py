import pytest

from policy.errors import CheckError
from tests.support.vendors import read, sample, xero, xero_claim, xero_item, xero_receipt


def of_receipts(*receipts, **options):
    return read(xero(xero_claim(*receipts)), **options)


def test_the_public_sample():
    outcome = read(sample("xero/expense_claim.json"))
    [claim], [line] = outcome.claims, outcome.lines

    assert (claim.claim_id, claim.claimant) == ("646b15ab-b874-4e13-82ae-f4385b2ac4b6", "API Team")
    assert (claim.stated_total, claim.currency) == (40, None)
    assert claim.not_supplied == ("approval", "matter", "surcharge")
    assert (line.merchant, line.receipt, line.tax) == ("Liam Gallagher", False, None)
    assert line.source.place == "ExpenseClaims[0].Receipts[0].LineItems[0]"


@pytest.mark.parametrize(("kind", "paid"), [("Exclusive", "48.10"), ("Inclusive", "40.10")])
def test_an_amount_is_what_was_paid_with_its_tax(kind, paid):
    item = xero_item("40.1000", TaxAmount="<8.00>")
    [line] = of_receipts(xero_receipt(item, LineAmountTypes=kind, Total=f"<{paid}>")).lines
    assert (str(line.amount), line.tax) == (paid, 8)


@pytest.mark.parametrize(
    "date",
    ["/Date(1770681600000+0000)/", "/Date(1770681600000)/", "2026-02-10T00:00:00", "2026-02-10"],
)
def test_each_way_of_writing_a_day(date):
    assert str(of_receipts(xero_receipt(Date=date)).lines[0].date) == "2026-02-10"


def test_a_receipt_counts_only_if_a_file_is_attached():
    outcome = of_receipts(xero_receipt(HasAttachments=True), xero_receipt(HasAttachments=False))
    assert [line.receipt for line in outcome.lines] == [True, False]


def test_what_is_no_longer_claimed_is_passed_over():
    partly = xero_claim(xero_receipt(), xero_receipt(Status="DECLINED"), Total="<80>")
    outcome = read(xero(partly, xero_claim(ExpenseClaimID="B", Status="VOIDED")))

    assert (outcome.amounts, outcome.claims[0].stated_total) == (["40.00"], None)
    assert outcome.remarks == [
        "f: ExpenseClaims[0].Receipts[1]: passed over a declined receipt",
        "f: ExpenseClaims[1]: passed over a voided claim",
    ]


def test_a_tracking_category_gives_the_engagement():
    items = (xero_item(Tracking=[{"Name": "Project", "Option": each}]) for each in ("E1", "E2"))
    receipt = xero_receipt(*items)

    outcome = of_receipts(receipt, columns={"engagement_id": "project"})
    assert [claim.claim_id for claim in outcome.claims] == ["A-E1", "A-E2"]
    with pytest.raises(CheckError, match="no line item has a tracking category 'Region'"):
        of_receipts(receipt, columns={"matter": "Region"})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"Receipts": []}, "GET /ExpenseClaims/{ExpenseClaimID}"),
        ({"Receipts": [xero_receipt(LineItems=[])]}, "LineItems are missing"),
        ({"Receipts": [xero_receipt(Total="<41>")]}, "40.00 with tax, and its Total is 41.00"),
        ({"Receipts": [xero_receipt(Date="/Date(x)/")]}, "ExpenseClaims[1].Receipts[0].Date"),
        ({"Receipts": [xero_receipt(Date=f"/Date({'9' * 14})/")]}, "Receipts[0].Date"),
        ({"Receipts": [xero_receipt(xero_item(LineAmount=None))]}, "LineItems[0].LineAmount"),
    ],
)
def test_a_faulty_claim_fails_alone(changes, cause):
    outcome = read(xero(xero_claim(), xero_claim(ExpenseClaimID="B", **changes)))
    assert [claim.claim_id for claim in outcome.claims] == ["A"]
    assert cause in outcome.refusals[0]


def test_a_claim_given_twice_is_not_counted_twice():
    outcome = read(xero(xero_claim(), xero_claim()))
    assert not outcome.claims
    assert "the same ExpenseClaimID as ExpenseClaims[0]" in outcome.refusals[0]
