"""An answer that goes into the terms' map, on the API."""

import pytest

from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit
from tests.support.web import refusal

SAID = {"line": 1, "units": 1, "by": "Ada"}


@pytest.fixture
def client(serve):
    client = serve().client()
    client.put("/v1/engagements/ENG-77", json=terms())
    return client


@pytest.mark.parametrize("category", ["hotel", "other"])
def test_the_code_goes_into_the_registered_terms(client, store, category):
    submit(store, claim("A", line(category="X-99", description="Visit"), engagement=None))
    drain(store)

    reply = client.post("/v1/claims/A/map-code", json=SAID | {"category": category})

    assert reply.status_code == 202
    stored = store.terms.by_id()["ENG-77"]
    assert stored.as_written.category_map == {"x-99": category}


def test_a_blank_code_is_refused_and_nothing_is_logged(client, store):
    submit(store, claim("A", line(category="", description="Visit"), engagement=None))
    drain(store)

    reply = client.post("/v1/claims/A/map-code", json=SAID | {"category": "hotel"})

    assert (refusal(reply), store.claims.answers("A")) == ((422, "invalid-answer"), [])
