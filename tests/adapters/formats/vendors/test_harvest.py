import pytest

from policy.errors import CheckError
from tests.support.vendors import (
    harvest,
    harvest_row,
    read,
)


class TestHarvest:
    @pytest.mark.parametrize(
        ("name", "unit", "units"), [("Mileage", "mile", 1), ("Lodging", "Nights", 3)]
    )
    def test_miles_are_not_units(self, name, unit, units):
        row = harvest_row(units=3.0, expense_category={"name": name, "unit_name": unit})
        assert read(harvest(row)).lines[0].units == units

    @pytest.mark.parametrize(
        "page", [{"next_page": 2}, {"links": {"next": "…"}}, {"page": 1, "total_pages": 2}]
    )
    def test_a_page_that_is_not_the_last(self, page):
        assert "not the last page" in read(harvest(harvest_row(), **page)).remarks[0]

    def test_the_id_does_not_depend_on_the_order(self):
        outcome = read(harvest(harvest_row(9), harvest_row(4), page=2, total_pages=2))
        assert ([claim.claim_id for claim in outcome.claims], outcome.remarks) == (
            ["harvest-4"],
            [],
        )

    def test_a_row_without_an_owner_refuses_the_file(self):
        with pytest.raises(CheckError, match=r"expenses\[1\]\.user"):
            read(harvest(harvest_row(), harvest_row(2, user=None)))

    def test_the_sender_may_say_that_there_is_no_markup(self):
        outcome = read(harvest(harvest_row()), columns={"surcharge": "(none)"})
        assert outcome.claims[0].not_supplied == ("approval",)
        (remark,) = outcome.remarks
        assert "no line has any surcharge" in remark
