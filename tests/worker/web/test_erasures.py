from adapters.ledger import keys
from tests.support.claims import claim
from tests.support.ledger import drain, submit
from tests.support.web import API_TOKENS, refusal


def test_an_admin_erases_under_the_name_of_their_token(serve, store):
    ada = serve(api_tokens=API_TOKENS).client("ada")
    submit(store, claim("A", claimant="Zoë Quixby"), claim("B"))
    drain(store)
    for unusable in ({}, {"claimant": "?"}):
        assert refusal(ada.post("/v1/erasures", json=unusable))[1] == "invalid-request"

    reply = ada.post("/v1/erasures", json={"claimant": "Zoë Quixby", "by": "someone else"})

    assert reply.json()["claims"] == 1
    assert [ada.get(f"/v1/claims/{each}").status_code for each in "AB"] == [404, 200]
    assert [fields[b"by"] for _, fields in store.redis.xrange(keys.ERASURES)] == [b"ada"]
