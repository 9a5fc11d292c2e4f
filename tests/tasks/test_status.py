import datetime as dt

import pytest

from adapters.ledger import ClaimFilter, State
from policy.errors import ErrorCode
from tests.support.claims import claim
from tests.support.ledger import drain, submit


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        (ClaimFilter(), ["EX-1", "EX-2", "EX-3"]),
        (ClaimFilter(states=[State.DONE], client="other ltd"), ["EX-2"]),
        (ClaimFilter(code=ErrorCode.CURRENCY_MISMATCH), ["EX-3"]),
        (ClaimFilter(until=dt.date(2020, 1, 1)), []),
    ],
)
def test_lists_are_filtered(store, wanted, found):
    submit(store, claim("EX-1"), claim("EX-2", client="Other Ltd"), claim("EX-3", currency="EUR"))
    drain(store)
    assert [record.claim_id for record in store.claims.find(wanted)] == found
