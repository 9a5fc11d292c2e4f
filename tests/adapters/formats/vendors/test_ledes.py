import re

import pytest

from policy.errors import CheckError
from tests.support.vendors import (
    LEDES_XML,
    ledes,
    ledes_row,
    read,
)


class TestLedes:
    def test_xml_gives_the_expenses_and_counts_the_fees(self):
        outcome = read(LEDES_XML)
        [line] = outcome.lines
        assert (str(line.date), line.amount, line.units, line.matter) == ("2026-03-02", 40, 2, "M1")
        assert outcome.claims[0].claim_id == "F1-7"
        assert "fee lines passed over: 1" in outcome.remarks[0]

    @pytest.mark.parametrize(("total", "amount"), [("1250.", "1250.00"), ("-.5", "-0.50")])
    def test_numbers_as_billing_systems_write_them(self, total, amount):
        assert read(ledes(ledes_row(total=total))).amounts == [amount]

    @pytest.mark.parametrize(
        "fault", [{"total": "12,50"}, {"total": ""}, {"date": "20260230"}, {"kind": "X"}]
    )
    def test_a_bad_row_fails_its_invoice_alone(self, fault):
        outcome = read(ledes(ledes_row(), ledes_row(**fault), ledes_row(INVOICE_NUMBER="8")))
        assert [claim.claim_id for claim in outcome.claims] == ["8"]
        assert [refusal[:10] for refusal in outcome.refusals] == ["f: line 4:"]

    @pytest.mark.parametrize(
        ("code", "quantity", "price", "units"),
        [("E111", "2.00", "20", 2), ("E111", "40", "1", 1), ("E109", "80", ".5", 1)],
    )
    def test_a_quantity_is_not_always_units(self, code, quantity, price, units):
        assert (
            read(ledes(ledes_row(code=code, units=quantity, price=price))).lines[0].units == units
        )

    def test_only_a_positive_adjustment_is_a_surcharge(self):
        lines = read(ledes(*(ledes_row(adjustment=each) for each in ("5", "0", "-5")))).lines
        assert [line.surcharge for line in lines] == ["adjustment of 5.00", None, None]

    def test_an_invoice_adjustment_is_quoted_and_leaves_markup_unknown(self):
        outcome = read(ledes(ledes_row(), ledes_row(kind="IE", total="6", words="Handling")))
        assert re.match(r"f: line 4: .* 6\.00 .*\|Handling\|", outcome.remarks[0])
        assert "surcharge" in outcome.claims[0].not_supplied
        assert outcome.claims[0].stated_total is None

    def test_a_total_that_is_not_its_parts_is_remarked_on(self):
        outcome = read(ledes(ledes_row(units="2", price="15")))
        assert "is 30.00" in outcome.remarks[0]
        assert (outcome.amounts, outcome.claims[0].stated_total) == (["40.00"], 40)

    def test_an_invoice_is_split_by_engagement(self):
        text = ledes(ledes_row(), ledes_row(CLIENT_MATTER_ID="C2"))
        claims = read(text, columns={"engagement_id": "client_matter_id"}).claims
        found = [(claim.claim_id, claim.engagement_id, claim.stated_total) for claim in claims]
        assert found == [("7-C1", "C1", None), ("7-C2", "C2", None)]

    def test_a_description_may_run_over_lines(self):
        lines = read(ledes(ledes_row(words="a\nb"), ledes_row()) + " \n\x1a").lines
        assert [line.source.place for line in lines] == ["line 3", "line 5"]

    def test_a_stray_separator_is_refused(self):
        with pytest.raises(CheckError, match="line 3: the record has 14 fields"):
            read(ledes(ledes_row(words="a|b")))

    def test_fees_alone_are_not_silence(self):
        assert "no expenses" in read(ledes(ledes_row(kind="F"))).remarks[-1]
