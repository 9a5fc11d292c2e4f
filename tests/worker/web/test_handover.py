"""Handing over through the API."""

from tests.support.claims import claim, line
from tests.support.handover import csv_rows, send
from tests.support.web import API_TOKENS, refusal

OF_IT = {"engagement_id": "ENG-77"}
OVER = line(amount="300.00", description="<b>Hotel</b> in Leeds")


def test_the_api_records_what_a_dry_run_showed(serve, store):
    send(store, claim("A"), claim("B", OVER))
    rita = serve(api_tokens=API_TOKENS).client("rita")

    def post(**stated):
        return rita.post("/v1/handovers", json=OF_IT | stated)

    assert refusal(post(dryrun=True)) == (422, "invalid-request")
    tried = post(dry_run=True).json()
    assert (tried["recorded"], tried["held_back"][0]["claim_id"]) == (False, "B")
    assert post(fingerprint=tried["fingerprint"]).json()["recorded"]
    assert refusal(post(fingerprint=tried["fingerprint"])) == (409, "wrong-state")

    [listed] = rita.get("/v1/handovers", params=OF_IT).json()["handovers"]
    file = rita.get(f"/v1/handovers/{listed['handover_id']}", params=OF_IT)
    assert (listed["by"], [row["claim_id"] for row in csv_rows(file.content)]) == ("rita", ["A"])
    assert rita.get("/v1/queries").json()["messages"][0]["claim_ids"] == ["B"]
