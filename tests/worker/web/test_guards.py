"""What every request meets: known hosts, its own site, protective headers and size limits."""

import http.client

import pytest

from adapters.ledger import keys
from tests.support.claims import claim, payload
from tests.support.web import API_TOKENS, TOKENS, csrf_of, refusal, signed_in


@pytest.fixture
def site(serve):
    return serve(api_tokens=API_TOKENS)


def test_only_known_host_names_are_served(serve):
    client = serve(api_tokens=API_TOKENS, allowed_hosts="claims.example, web").client("ada")

    for host in ("localhost:1", "Claims.Example", "web:8400", "10.1.2.3:8400", "[fd00::1]:8400"):
        assert client.get("/v1/claims", headers={"Host": host}).status_code == 200
    for host in ("evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "a@web", ""):
        assert refusal(client.get("/v1/claims", headers={"Host": host})) == (400, "unknown-host")
        assert client.get("/", headers={"Host": host}).status_code == 400


def test_another_site_cannot_write_even_without_tokens(serve, store):
    site = serve()

    def post(headers):
        return site.client().post("/v1/claims", json=claim(), headers=headers)

    for headers in (
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert refusal(post(headers)) == (403, "cross-site")
    assert store.redis.xlen(keys.CLAIMS) == 0
    for headers in ({}, {"Origin": site.url}, {"Sec-Fetch-Site": "same-origin"}):
        assert post(headers).status_code == 202


def test_every_reply_carries_the_protective_headers(site):
    for path in ("/", "/sign-in", "/nothing", "/v1/claims", "/healthz"):
        headers = site.client().get(path).headers

        assert "default-src 'self';" in headers["content-security-policy"]
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"
        assert headers["cache-control"] == "no-store"


def test_each_route_has_its_own_size_limit_declared_or_not(serve):
    site = serve(api_tokens=API_TOKENS, max_claim_bytes=100_000, max_file_bytes=200_000)
    api = site.client("ada")
    for method, path, limit in [
        ("POST", "/v1/claims", 100_000),
        ("PUT", "/v1/engagements/E", 100_000),
        ("POST", "/v1/files?name=a.json", 200_000),
        ("POST", "/v1/claims/EX-1/answers", 65_536),
    ]:
        body = b" " * limit
        assert api.request(method, path, content=body).status_code == 422
        for over in (body + b" ", iter([body, b" "])):
            assert refusal(api.request(method, path, content=over)) == (413, "too-large")

    browser = signed_in(site, TOKENS["rita"])
    form = {"csrf_token": csrf_of(browser)}
    small, large = ({"files": ("a.json", payload(claim()).ljust(n))} for n in (90_000, 300_000))
    assert browser.post("/upload", data=form, files=small).status_code == 200
    assert browser.post("/upload", data=form, files=large).status_code == 413
    assert browser.post("/sign-in", data=form, files=small).status_code == 413


@pytest.mark.parametrize(("path", "status"), [("/v1/files?name=a", 401), ("/upload", 303)])
def test_a_stranger_is_answered_before_its_body_is_read(site, path, status):
    connection = http.client.HTTPConnection(site.url.removeprefix("http://"), timeout=30)
    announced = {"Content-Length": "100000000", "Content-Type": "multipart/form-data; boundary=b"}

    connection.request("POST", path, headers=announced)

    assert connection.getresponse().status == status
    connection.close()
