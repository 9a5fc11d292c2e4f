"""Marks and withdrawals, through the API."""

from tests.support.claims import claim, line
from tests.support.ledger import drain
from tests.support.web import API_TOKENS

DEAR = line(amount="900.00", merchant="Hotel Adler")


def test_the_api_marks_refuses_a_stale_stamp_and_withdraws(serve, store):
    site = serve(api_tokens=API_TOKENS)
    sam, rita, ada = map(site.client, ("sam", "rita", "ada"))
    sam.post("/v1/claims", json=claim("EX-1", DEAR))
    drain(store)
    seen = {"stamps": [each["stamp"] for each in rita.get("/v1/reviews/EX-1").json()["items"]]}

    marked = rita.post("/v1/claims/EX-1/marks", json=seen | {"mark": "upheld", "by": "Mallory"})
    assert [each["by"] for each in marked.json()["review"]["marks"]] == ["rita"]
    assert ada.post("/v1/claims/EX-1/marks", json=seen | {"mark": "asked"}).status_code == 409
    assert sam.get("/v1/claims/EX-1").json()["review"] == {"state": "closed", "marks": []}

    assert rita.post("/v1/claims/EX-1/withdraw", json={"reason": "a test"}).status_code == 200
    assert rita.get("/v1/claims").json()["claims"] == []
    assert ada.post("/v1/claims/EX-1/reinstate", json={}).status_code == 200
    assert [x["by"] for x in rita.get("/v1/reviews/EX-1").json()["log"]] == ["rita", "rita", "ada"]
