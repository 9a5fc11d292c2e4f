from tests.support.audit import audited
from tests.support.ledger import drain
from tests.support.web import API_TOKENS


def test_a_finding_tells_a_submitter_nothing_of_anothers_claim(serve, store):
    site = serve(api_tokens=API_TOKENS)
    for sender, claim_id, merchants in (
        ("sam", "HIS", "A"),
        ("sue", "HERS", "B"),
        ("sue", "X", "AB"),
    ):
        lines = [{"merchant": each} for each in merchants]
        claim = audited("duplicate", {}, *lines, claim_id=claim_id)
        assert site.client(sender).post("/v1/claims", json=claim).status_code == 202
    drain(store)

    def related(name):
        findings = site.client(name).get("/v1/claims/X").json()["result"]["findings"]
        return [[line["claim_id"] for line in each["related"]] for each in findings]

    assert related("rita") == [["HIS"], ["HERS"]]
    assert related("sue") == [[], ["HERS"]]
    for address in ("/v1/claims", "/v1/claims/X"):
        assert "HIS" not in site.client("sue").get(address).text
