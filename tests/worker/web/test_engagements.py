from tests.support.claims import claim, terms
from tests.support.ledger import drain, submit
from tests.support.web import API_TOKENS, refusal


def test_terms_are_extended_read_back_and_tried(serve, store):
    api = serve(api_tokens=API_TOKENS).client("ada")
    path, letter = "/v1/engagements/ENG-77", {"extends": "GUIDE"}
    assert refusal(api.put(path, json=letter)) == (422, "invalid-terms")
    assert refusal(api.get(path)) == (404, "not-found")
    api.put("/v1/engagements/GUIDE", json=terms())
    api.put(path, json=letter)
    reply = api.put("/v1/engagements/GUIDE", json=terms(receipt_threshold="75")).json()
    assert [each["engagement_id"] for each in reply["extended_by"]] == ["ENG-77"]

    listed = api.get("/v1/engagements").json()["engagements"]
    assert [(x["engagement_id"], x["extends"]) for x in listed] == [
        ("ENG-77", "GUIDE"),
        ("GUIDE", None),
    ]
    first = api.get(path, params={"version": 1}).json()
    assert (first["terms"]["receipt_threshold"], first["as_written"]["extends"]) == (
        "25.00",
        "GUIDE",
    )
    assert [each["by"] for each in first["versions"]] == ["ada", "ada"]
    assert refusal(api.get(path, params={"version": 3})) == (404, "not-found")

    submit(store, claim())
    drain(store)
    tried = api.post(f"{path}/what-if", json=letter | {"approval_above": "100"}).json()
    assert [each["after"]["verdict"] for each in tried["changes"]] == ["APPROVAL-REQUIRED"]
    assert tried["difference"] == {"USD": "260.00"}


def test_a_draft_is_refused_until_somebody_confirms_it(serve):
    api, path = serve(api_tokens=API_TOKENS).client("ada"), "/v1/engagements/ENG-77"
    assert refusal(api.put(path, json=terms(draft=True))) == (422, "invalid-terms")
    assert refusal(api.get(path)) == (404, "not-found")
    api.put(path, json=terms(draft=True), params={"confirmed_by": "Ann Roe"})
    registered = api.get(path).json()
    assert "draft" not in registered["terms"]
    assert registered["versions"][0]["by"] == "ada, confirmed by Ann Roe"
