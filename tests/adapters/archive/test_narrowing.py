"""The board's filters, on each kind of database."""

from pydantic import TypeAdapter

from adapters.ledger import ClaimFilter
from tests.support.narrowing import NARROWED, fill_queue


def test_each_filter_narrows_a_page_and_a_whole_list_alike(lasting):
    fill_queue(lasting)

    for filters, expected in NARROWED:
        wanted = ClaimFilter(**{name: typed(name, value) for name, value in filters.items()})
        for records in (lasting.listings.page(wanted).records, lasting.claims.find(wanted)):
            assert sorted(each.claim_id for each in records) == expected, filters


def typed(name, value):
    return TypeAdapter(ClaimFilter.__annotations__[name]).validate_python(value)
