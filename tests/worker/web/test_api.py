import json
from pathlib import Path
from urllib.parse import quote

import pytest

from adapters.ledger import keys
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit
from tests.support.narrowing import NARROWED, fill_queue
from tests.support.service import eventually, results
from tests.support.web import API_TOKENS, refusal

EXAMPLES = Path(__file__).parents[3] / "examples"
OVER_CAP = line(amount="780.00")
THREE_NIGHTS = {"line": 1, "category": "hotel", "units": 3}


@pytest.fixture
def api(serve):
    return serve().client()


def ids(reply):
    return [each["claim_id"] for each in reply.json()["claims"]]


def test_a_claim_goes_through_a_real_worker_and_an_answer_revises_it(serve, store, start_worker):
    start_worker()
    site = serve(api_tokens=API_TOKENS)
    sam, rita = site.client("sam"), site.client("rita")

    sent = sam.post("/v1/claims", json=claim("EX-1", OVER_CAP))
    assert (sent.status_code, sent.json()) == (202, {"claim_id": "EX-1", "outcome": "accepted"})
    first = eventually(lambda: sam.get(sent.headers["location"]).json()["result"])
    answer = THREE_NIGHTS | {"by": "Somebody Else", "revision": 1}
    assert rita.post("/v1/claims/EX-1/answers", json=answer).status_code == 202
    second = eventually(lambda: sam.get("/v1/claims/EX-1").json()["result"])

    assert results(store) == [first, second]
    assert (first["recommendation"], first["amount_at_issue_total"]) == ("QUERY", "500.00")
    assert (second["recommendation"], second["cause"]) == ("CLEAR", "answered")
    assert second["lines"][0]["answered_by"] == "rita"


def test_the_body_is_stored_as_sent_so_no_amount_passes_through_a_float(api, store):
    body = json.dumps(claim()).replace('"260.00"', "260.10").encode()
    text = (EXAMPLES / "claims/1012-outside-engagement.txt").read_bytes()

    assert [api.post("/v1/claims", content=each).status_code for each in (body, text)] == [202, 202]
    assert [store.claims.payload(each) for each in ("EX-1", "EX-1012")] == [body, text]


def test_a_retry_and_an_older_version_change_nothing(api):
    versions = [claim(source_version=2), claim(source_version=2), claim(source_version=1)]

    outcomes = [api.post("/v1/claims", json=each).json()["outcome"] for each in versions]

    assert outcomes == ["accepted", "duplicate", "stale"]


def test_a_bad_claim_is_refused_at_once_and_does_not_replace_a_good_one(api, store):
    submit(store, claim())

    reply = api.post("/v1/claims", json=claim("EX-1", line(date="soon"), metadata={"row": 7}))

    assert refusal(reply) == (422, "invalid-claim")
    assert (reply.json()["claim_id"], reply.json()["metadata"]) == ("EX-1", {"row": 7})
    assert reply.json()["error"]["path"] == "lines[0].date"
    assert store.redis.xlen(keys.CLAIMS) == 1


@pytest.mark.parametrize(
    "body", [b"", b"{", b"\xff\xfe\x00", b'{"\\ud800": 1}', b'{"metadata": {"a": "\\ud800"}}']
)
def test_bytes_that_are_no_claim_are_refused(api, body):
    assert refusal(api.post("/v1/claims", content=body))[0] == 422


def test_any_id_can_be_fetched_and_replayed(api, store):
    for claim_id in ["2026/03/7", "a b?c#d%2F", "差旅 ✈", "x/replay", "two\nlines", "/a//b/", ".."]:
        address = api.post("/v1/claims", json=claim(claim_id)).headers["location"]
        drain(store)

        assert api.get(address).json()["result"]["claim_id"] == claim_id
        assert api.post(f"{address}/replay?force=true").json() == {"claim_id": claim_id}


def test_a_failed_claim_shows_its_error_and_can_be_replayed(api, store):
    submit(store, claim("BAD", currency="EUR"), claim("GOOD"))
    drain(store)

    status = api.get("/v1/claims/BAD").json()

    assert (status["state"], status["result"]) == ("failed", None)
    assert status["error"]["code"] == "currency-mismatch"
    assert api.post("/v1/claims/BAD/replay").status_code == 202
    assert api.get("/v1/claims/BAD").json()["state"] == "queued"
    assert refusal(api.post("/v1/claims/BAD/replay")) == (409, "wrong-state")
    assert refusal(api.post("/v1/claims/GOOD/replay")) == (409, "wrong-state")
    assert refusal(api.post("/v1/claims/NONE/replay")) == (404, "not-found")


def test_a_stale_answer_is_refused_and_not_logged(api, store):
    submit(store, claim("EX-1", OVER_CAP))
    drain(store)
    answer = THREE_NIGHTS | {"by": "R. Viewer", "revision": 1}
    assert api.post("/v1/claims/EX-1/answers", json=answer).status_code == 202
    drain(store)

    late = api.post("/v1/claims/EX-1/answers", json=answer | {"units": 2})

    assert refusal(late) == (409, "wrong-state")
    assert [(each.by, each.covered_units) for each in store.claims.answers("EX-1")] == [
        ("R. Viewer", 3)
    ]


def test_an_answer_is_not_fitted_to_inline_terms_that_are_switched_off(serve, store):
    submit(store, claim())
    rita = serve(api_tokens=API_TOKENS, inline_terms=False).client("rita")

    reply = rita.post("/v1/claims/EX-1/answers", json=THREE_NIGHTS)

    assert refusal(reply) == (409, "wrong-state")
    assert "no terms yet" in reply.json()["error"]["message"]
    assert store.claims.answers("EX-1") == []


def test_an_answer_that_does_not_fit_is_refused(api, store):
    submit(store, claim())
    named = THREE_NIGHTS | {"by": "R. Viewer"}
    for answer, code, path in [
        (THREE_NIGHTS, "invalid-answer", ""),
        (named | {"line": 9}, "invalid-answer", ""),
        (named | {"category": "yachts"}, "invalid-answer", ""),
        (named | {"units": True}, "invalid-request", "units"),
        (named | {"revison": 1}, "invalid-request", "revison"),
    ]:
        reply = api.post("/v1/claims/EX-1/answers", json=answer)

        assert (*refusal(reply), reply.json()["error"]["path"]) == (422, code, path)
    assert store.claims.answers("EX-1") == []


def test_a_list_is_filtered_and_paged(api, store):
    submit(store, *(claim(f"C-{n}") for n in range(5)), claim("BAD", currency="EUR"))
    submit(store, claim("OVER", OVER_CAP, client="Other Ltd"))
    drain(store)

    seen, query = [], {"limit": 3, "cursor": ""}
    while query["cursor"] is not None:
        page = api.get("/v1/claims", params=query)
        seen.append(ids(page))
        query["cursor"] = page.json()["next_cursor"]

    assert [len(page) for page in seen] == [3, 3, 1]
    assert len({each for page in seen for each in page}) == 7
    for query, expected in {
        "state=failed&state=queued": ["BAD"],
        "code=currency-mismatch": ["BAD"],
        "client=other ltd": ["OVER"],
        "needs_review=true": ["OVER"],
        "concern=OVER-CAP": ["OVER"],
        "until=2020-01-01": [],
        "since=2999-01-01": [],
    }.items():
        assert ids(api.get(f"/v1/claims?{query}")) == expected
    for query in ("cursor=junk", "limit=0", "state=paid", "since=5", "sender=sam"):
        assert refusal(api.get(f"/v1/claims?{query}")) == (422, "invalid-request")


def test_terms_wake_the_claims_that_wait_and_recheck_finished_ones(api, store):
    submit(store, claim(engagement=None, engagement_id="ENG/77"))
    drain(store)
    address = f"/v1/engagements/{quote('ENG/77', safe='')}"
    assert api.get("/v1/claims/EX-1").json()["reason"] == "terms"

    first = api.put(address, json=terms()).json()
    drain(store)
    second = api.put(f"{address}?recheck=true", json=terms(end="2026-01-31")).json()
    drain(store)

    assert first == {"engagement_id": "ENG/77", "woken": 1, "rechecked": 0}
    assert second == {"engagement_id": "ENG/77", "woken": 0, "rechecked": 1}
    assert [each["recommendation"] for each in results(store)] == ["CLEAR", "QUERY"]
    for wrong in (terms(cap="1"), terms(engagement_id="ENG-1"), []):
        assert refusal(api.put(address, json=wrong)) == (422, "invalid-terms")


def test_a_file_is_read_with_its_options_and_a_bad_row_fails_alone(api, store):
    table = "claim_id;date;Kosten;description\nA;01/02/2026;1,250;Café\nB;someday;5,00;Taxi\n"
    options = {
        "name": "march.csv",
        "column": "amount=Kosten",
        "date_order": "dmy",
        "decimal_mark": ",",
        "encoding": "cp1252",
        "engagement": "ENG-77",
    }

    reply = api.post("/v1/files", params=options, content=table.encode("cp1252"))

    assert reply.status_code == 202
    assert [(each["claim_id"], each["outcome"]) for each in reply.json()["sent"]] == [
        ("A", "accepted")
    ]
    assert [each["claim_id"] for each in reply.json()["refused"]] == ["B"]
    stored = json.loads(store.claims.payload("A"))
    [row] = stored["lines"]
    assert (row["date"], float(row["amount"]), row["description"]) == ("2026-02-01", 1.25, "Café")
    assert stored["engagement_id"] == "ENG-77"


def test_a_file_that_cannot_be_read_or_a_wrong_option_sends_nothing(api, store, tmp_path):
    good = (EXAMPLES / "march.csv").read_bytes()
    (tmp_path / "saved.yaml").write_text("columns: {}")

    assert refusal(api.post("/v1/files?name=a.csv", content=b"")) == (422, "malformed")
    for option in (
        {"mapping": tmp_path / "saved.yaml"},
        {"encoding": "rot13"},
        {"encoding": "punycode"},
        {"column": "amount"},
        {"column": "colour=amount"},
    ):
        reply = api.post("/v1/files", params={"name": "a.csv"} | option, content=good)
        assert refusal(reply) == (422, "invalid-request")
    assert store.redis.xlen(keys.CLAIMS) == 0


def test_an_accepted_claim_survives_the_killing_of_redis(api, store, redis_server):
    assert api.post("/v1/claims", json=claim()).status_code == 202
    redis_server.kill()

    during = api.post("/v1/claims", json=claim("EX-2"))
    assert refusal(during) == refusal(api.get("/readyz")) == (503, "store-unavailable")
    assert during.json()["error"]["retryable"]
    assert api.get("/healthz").status_code == 200

    redis_server.start()
    drain(store)
    assert api.get("/readyz").status_code == 200
    assert api.get("/v1/claims/EX-1").json()["state"] == "done"


def test_a_full_redis_refuses_claims_and_still_answers_look_ups(api, store):
    submit(store, claim())
    store.redis.config_set("maxmemory", 1)

    reply = api.post("/v1/claims", json=claim("EX-2"))
    upload = api.post("/v1/files?name=a.json", json=claim("EX-3"))

    assert refusal(reply) == refusal(upload) == (503, "store-unavailable")
    assert "full" in reply.json()["error"]["message"]
    assert api.get("/v1/claims/EX-1").status_code == 200


def test_wrong_addresses_and_methods_have_the_same_shape(api):
    assert refusal(api.get("/v1/nothing")) == (404, "not-found")
    assert refusal(api.delete("/v1/claims")) == (405, "method-not-allowed")
    assert api.post("/healthz").headers["allow"] == "GET"


def test_a_list_takes_the_boards_filters(serve, store):
    fill_queue(store)
    api = serve().client()

    for filters, expected in NARROWED:
        listed = api.get("/v1/claims", params=filters).json()["claims"]
        assert sorted(each["claim_id"] for each in listed) == expected, filters
