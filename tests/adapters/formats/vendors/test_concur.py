import pytest

from policy.errors import CheckError
from tests.support.vendors import (
    concur_row,
    dumps,
    read,
    sae,
    sae_row,
    sample,
    usd,
)


class TestConcurExtract:
    def test_bank_details_go_nowhere(self):
        outcome = read(sae(sae_row(), sae_row({19: "R2", 64: "SECRET"})))
        assert outcome.lines[0].source.text == sae_row().replace("SECRET", "")
        assert "column 64" in outcome.refusals[0]
        assert "SECRET" not in repr(outcome)

    @pytest.mark.parametrize(
        ("text", "columns", "cause"),
        [
            (sae(sae_row()).replace("Roe", "R|oe"), {}, "401 columns"),
            (sae(sae_row()).replace("|1|90", "|2|90", 1), {}, "counts 2 records"),
            (sae(sae_row()).replace("|1|90", "|1|91", 1), {}, "total is 91.00"),
            (sae(sae_row()).replace("Roe", "R|oe").replace("USD|", "USD"), {}, "slipped"),
            (sae_row(), {}, "expected the header"),
            (sae(sae_row()), {"matter": "16"}, "bank details"),
        ],
        ids=["wide", "count", "total", "slipped", "headless", "bank-column"],
    )
    def test_a_file_is_refused_without_quoting_it(self, text, columns, cause):
        with pytest.raises(CheckError, match=cause) as caught:
            read(text, columns=columns)
        assert "SECRET" not in str(caught.value)

    def test_a_banking_section_that_slips_is_still_emptied(self):
        assert "SECRET" not in repr(read(sae(sae_row({290: "SECRET", 306: "SECRET"}))))

    def test_an_entry_is_counted_once_or_shared_between_matters(self):
        text = sae(sae_row({83: "M1"}, journal="60"), sae_row({83: "M2"}, journal="30"))
        whole, split = read(text), read(text, columns={"matter": "custom1"})
        assert whole.amounts == ["90.00"]
        assert whole.remarks[0].startswith("f: line 3: a further journal row")
        assert "matter" in whole.claims[0].not_supplied
        assert [(line.matter, line.amount) for line in split.lines] == [("M1", 60), ("M2", 30)]
        assert "matter" not in split.claims[0].not_supplied

    def test_shares_must_add_up(self):
        text = sae(sae_row({191: "M1"}, journal="60"), sae_row({191: "M2"}, journal="20"))
        assert "do not add up" in read(text, columns={"matter": "191"}).refusals[0]

    @pytest.mark.parametrize("amount", ["-90", "90"])
    def test_a_credit_is_negative(self, amount):
        assert read(sae(sae_row(amount=amount, journal="-90"))).amounts == ["-90.00"]

    def test_an_offsetting_row_does_not_hide_an_expense(self):
        outcome = read(sae(sae_row(), sae_row(journal="-90")))
        assert outcome.amounts == ["90.00"]
        assert "add up to 0.00" in outcome.remarks[0]

    def test_an_advance_handed_back_is_no_expense(self):
        outcome = read(sae(sae_row(), sae_row({63: "Cash Advance Return"}, entry="2")))
        assert outcome.amounts == ["90.00"]
        assert outcome.remarks == ["f: line 3: passed over a row of a cash advance"]

    def test_personal_expenses_and_advances_are_remarked_on(self):
        rows = sae_row({32: "180"}), sae_row({68: "Y"}, entry="2"), sae_row({64: ""}, entry="")
        outcome = read(sae(*rows))
        assert (outcome.amounts, outcome.claims[0].stated_total) == (["90.00"], None)
        assert sorted(remark[:9] for remark in outcome.remarks) == ["f: line 3", "f: line 4"]

    def test_receipt_approval_and_attendees(self):
        rows = sae_row({73: "T", 74: "1", 76: "2", 239: "TR9"}), sae_row({72: "Y"}, entry="2")
        found = [(line.receipt, line.units, line.approval) for line in read(sae(*rows)).lines]
        assert found == [(True, 3, "TR9"), (False, 1, None)]

    @pytest.mark.parametrize(
        ("types", "is_supplied", "remarks"),
        [(("R", "N"), True, 0), (("N", "N"), True, 1), (("", ""), False, 0)],
    )
    def test_the_receipt_type_says_nothing_of_attached_images(self, types, is_supplied, remarks):
        outcome = read(sae(*(sae_row({73: x}, entry=str(n)) for n, x in enumerate(types, 1))))
        assert ("receipt" not in outcome.claims[0].not_supplied) is is_supplied
        assert sum("attached images" in remark for remark in outcome.remarks) == remarks


class TestConcur:
    def test_amounts_are_exact(self):
        amounts = ["0E-8", "90071992547409.93000000", "1.00500000"]
        text = dumps([concur_row(amount, amount) for amount in amounts])
        assert read(text).amounts == ["0.00", "90071992547409.93", "1.005"]

    def test_personal_spending_is_left_out_openly(self):
        rows = [concur_row(isPersonalExpense=True), concur_row("B", claimedAmount=usd("20"))]
        outcome = read(dumps(rows))
        assert outcome.amounts == ["20.00"]
        assert "expenses[0]: passed over a personal expense of 25.00 USD" in outcome.remarks[0]
        assert "expenses[1]: only 20.00 of 25.00 USD" in outcome.remarks[1]

    def test_itemizations_stand_in_for_their_parent(self):
        parts = [concur_row(amount, amount, parentExpenseId="A") for amount in ("20", "5")]
        assert read(dumps([concur_row(), *parts])).amounts == ["20.00", "5.00"]
        assert "add up to 20.00" in read(dumps([concur_row(), parts[0]])).refusals[0]

    @pytest.mark.parametrize(("kind", "units"), [("Lunch", 2), ("Taxi", 1), ("Hotel", 3)])
    def test_units(self, kind, units):
        stay = {"hotelCheckinDate": "2026-02-07", "hotelCheckoutDate": "2026-02-10"}
        row = concur_row(expenseType={"name": kind}, attendeeCount=2, travel=stay)
        assert read(dumps(row)).lines[0].units == units

    def test_a_custom_field_gives_the_matter(self):
        row = concur_row(customData=[{"id": "custom9", "value": "M1"}], receiptImageId="I")
        [line] = read(dumps(row), columns={"matter": "Custom9"}).lines
        assert (line.matter, line.receipt) == ("M1", True)

    @pytest.mark.parametrize("column", ["matter", "engagement_id"])
    def test_a_list_items_guid_is_not_taken_for_its_name(self, column):
        def holding(value):
            field = {"id": "custom9", "value": value, "listItemUrl": "/list/v4/items?id=0A"}
            return dumps(concur_row(customData=[field]))

        with pytest.raises(CheckError, match="'custom9' is a list field"):
            read(holding("0A" * 16), columns={column: "custom9"})
        assert read(holding("M1"), columns={column: "custom9"}).amounts == ["25.00"]

    def test_the_public_samples_list_field_is_refused(self):
        with pytest.raises(CheckError, match="is a list field"):
            read(sample("concur/v4_expense_detail.json"), columns={"matter": "custom9"})

    def test_a_declaration_that_the_receipt_is_missing_is_no_receipt(self):
        row = concur_row(receiptImageId="I", hasMissingReceiptDeclaration=True)
        assert read(dumps(row)).lines[0].receipt is False

    @pytest.mark.parametrize(
        ("row", "cause"),
        [
            (concur_row(), "the same expenseId as expenses[0]"),
            (concur_row("B", transactionDate=None), "expenses[1].transactionDate"),
            (concur_row("B", claimedAmount=usd("25") | {"currencyCode": "EUR"}), "'EUR'"),
        ],
    )
    def test_a_bad_row_fails_the_report(self, row, cause):
        outcome = read(dumps([concur_row(), row]))
        assert not outcome.claims
        assert cause in outcome.refusals[0]
