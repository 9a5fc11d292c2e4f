from policy.results.result import Finding
from tasks.privacy import as_seen_by
from tests.support.audit import audited
from tests.support.checking import check
from tests.support.claims import claim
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
        sent = audited("duplicate", {}, *lines, claim_id=claim_id)
        assert site.client(sender).post("/v1/claims", json=sent).status_code == 202
    drain(store)

    def related(name):
        findings = site.client(name).get("/v1/claims/X").json()["result"]["findings"]
        return [[line["claim_id"] for line in each["related"]] for each in findings]

    assert related("rita") == [["HIS"], ["HERS"]]
    assert related("sue") == [[], ["HERS"]]
    for address in ("/v1/claims", "/v1/claims/X"):
        assert "HIS" not in site.client("sue").get(address).text


def test_a_submitter_is_shown_nothing_of_a_card_statement(store):
    charge = Finding(check="card-match", message="$9.00 at Elm Clinic", details={"charged": "9.00"})
    result = check(claim()).model_copy(update={"findings": (charge,)})

    (seen,) = as_seen_by(store, result, "sam").findings
    assert seen.check == "card-match"
    assert "9.00" not in seen.model_dump_json()


def test_a_finding_on_lines_that_it_does_not_name_is_withheld(store):
    split = Finding(check="split-purchase", message="$140.00 in all", details={"more_related": 8})
    result = check(claim()).model_copy(update={"findings": (split,)})

    (seen,) = as_seen_by(store, result, "sam").findings
    assert seen.check == "split-purchase"
    assert "140.00" not in seen.model_dump_json()
