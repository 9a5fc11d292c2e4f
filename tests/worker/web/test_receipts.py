"""Receipts through the API and the board."""

import re

import pytest

from adapters.formats import Limits, parse_claim
from adapters.ledger import keys
from tests.support.attached import naming, pdf, sha256
from tests.support.claims import claim, payload
from tests.support.service import eventually, results
from tests.support.web import refusal

RECEIPT, OTHER = pdf("206.00"), pdf("1.00")
PNG = b"\x89PNG\r\n\x1a\n<script>"


def drop(client, *files):
    csrf = re.search(r'name="csrf_token" value="([^"]+)"', client.get("/upload").text)[1]
    parts = [("files", file) for file in files]
    page = client.post("/upload", data={"csrf_token": csrf}, files=parts)
    return " ".join(re.sub(r"<.*?>", "", page.text).split())


def of(claim_id, *names):
    return f"{claim_id}.json", payload(naming(*names, claim_id=claim_id, check="duplicate"))


def hashes(store, claim_id):
    return parse_claim(store.claims.payload(claim_id), Limits()).attachment_sha256


def test_an_uploaded_receipt_is_read_once_and_a_path_never(serve, store, start_worker, tmp_path):
    (tmp_path / "a.pdf").write_bytes(RECEIPT)  # Where the worker runs.
    start_worker()
    client = serve().client()
    name = client.post("/v1/receipts", content=RECEIPT).json()["attachment"]
    client.post("/v1/claims", json=naming(name, "a.pdf", str(tmp_path / "a.pdf")))

    [first] = eventually(lambda: results(store))
    assert name == f"sha256:{sha256(RECEIPT)}"
    assert [each["read_by"] for each in first["receipts"]] == ["text", None, None]
    unread = [each["details"].get("unread") for each in first["findings"]]
    assert unread == [None, ["a.pdf"], [str(tmp_path / "a.pdf")]]

    # A second reading would now give another total.
    store.redis.hset(keys.receipt(sha256(RECEIPT)), "content", OTHER)
    client.post("/v1/claims/EX-1/replay", params={"force": True})
    [again] = eventually(lambda: results(store)[1:])
    assert (again["receipts"], again["findings"]) == (first["receipts"], first["findings"])


@pytest.mark.parametrize(
    ("content", "refused"),
    [
        (b"", (422, "malformed")),
        (b"<svg/>", (422, "malformed")),
        (PNG + b"!", (413, "too-large")),
    ],
)
def test_only_a_pdf_or_picture_within_the_limit_is_stored(serve, store, content, refused):
    client = serve(max_receipt_bytes=len(PNG)).client()

    assert refusal(client.post("/v1/receipts", content=content)) == refused
    assert store.redis.keys("*receipt*") == []
    assert client.post("/v1/receipts", content=PNG).status_code == 200


def test_receipts_leave_room_for_claims(serve, store):
    client = serve().client()
    client.post("/v1/receipts", content=RECEIPT)
    store.redis.config_set("maxmemory", store.memory()[0] + 6_000_000)

    large = client.post("/v1/receipts", content=PNG + bytes(5_000_000))
    assert refusal(large) == (503, "store-unavailable")
    assert client.post("/v1/claims", json=claim()).status_code == 202

    store.redis.config_set("maxmemory", 1)
    assert refusal(client.post("/v1/receipts", content=OTHER)) == (503, "store-unavailable")
    assert client.post("/v1/receipts", content=RECEIPT).status_code == 200
    assert len(store.redis.keys(keys.receipt("*"))) == 1


def test_dropped_receipts_are_matched_by_file_name(serve, store):
    files = [("Hotel.PDF", RECEIPT), of("A", "scans/hotel.pdf", "taxi.pdf"), ("<b>.png", PNG)]
    page = drop(serve().client(), *files)

    assert hashes(store, "A") == {"scans/hotel.pdf": sha256(RECEIPT)}
    assert store.redis.keys(keys.receipt("*")) == [keys.receipt(sha256(RECEIPT)).encode()]
    assert "1 claim accepted for checking. 1 receipt attached." in page
    assert "taxi.pdf of A is left out: no PDF or picture of this name" in page
    assert "no claim in this upload names it in attachments: &lt;b&gt;.png" in page


def test_an_ambiguous_file_name_is_matched_to_nothing(serve, store):
    claims = [of("A", "jan/r.pdf", "twice.pdf"), of("B", "feb/r.pdf")]
    receipts = [("r.pdf", RECEIPT), ("twice.pdf", RECEIPT), ("twice.pdf", OTHER)]
    page = drop(serve().client(), *claims, *receipts)

    assert hashes(store, "A") == hashes(store, "B") == {}
    assert page.count("another folder has the same file name") == 2
    assert "twice.pdf of A is left out: different files of this name" in page


@pytest.mark.parametrize(
    ("content", "kind", "how"),
    [(RECEIPT, "application/pdf", "attachment"), (PNG, "image/png", "inline")],
    ids=["pdf", "png"],
)
def test_a_receipt_is_served_as_what_it_is(serve, content, kind, how):
    client, address = serve().client(), f"/receipt?sha256={sha256(content)}"
    assert client.get(address).status_code == 404

    client.post("/v1/receipts", content=content, headers={"Content-Type": "text/html"})
    reply = client.get(address)
    assert (reply.content, reply.headers["content-type"]) == (content, kind)
    assert reply.headers["content-disposition"].startswith(f"{how};")
    assert reply.headers["x-content-type-options"] == "nosniff"
