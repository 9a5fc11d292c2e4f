"""Sessions, signing out, wrong tokens, and forms that outlive their session."""

import html
import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest
from structlog.testing import capture_logs

from tests.support.web import API_TOKENS, TOKENS, csrf_of, refusal, signed_in
from worker.web.refusals import RefusedError
from worker.web.sessions import COOKIE
from worker.web.throttle import Throttle

TYPED = 'ENG "9" <b>é</b>'


def hidden(page):
    found = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


def sign_in(browser, token=TOKENS["rita"]):
    return browser.post("/sign-in", data=hidden(browser.get("/sign-in")) | {"token": token})


def copy_of(browser):
    return {"Cookie": f"{COOKIE}={browser.cookies[COOKIE]}"}


def test_signing_out_ends_every_copy_of_that_session_and_no_other(serve):
    here, there = serve(api_tokens=API_TOKENS), serve(api_tokens=API_TOKENS)
    desk, phone = here.client(), here.client()
    sign_in(desk), sign_in(phone)
    form, copy = hidden(desk.get("/terms")), copy_of(desk)
    assert there.client().get("/terms", headers=copy).status_code == 200

    desk.post("/sign-out", data=form)

    assert there.client().get("/terms", headers=copy).status_code == 303
    assert phone.get("/terms").status_code == 200


def test_wrong_tokens_are_logged_and_throttled_while_right_ones_pass(serve, monkeypatch):
    monkeypatch.setattr("worker.web.throttle.HOLD_SECONDS", 0)
    site = serve(api_tokens=API_TOKENS)
    guesser = site.client()

    with capture_logs() as logs:
        replies = [
            guesser.get("/v1/claims", headers={"Authorization": f"Bearer guess-{n}"})
            for n in range(16)
        ]

    assert [refusal(x) for x in replies] == [(401, "unauthenticated")] * 10 + [
        (429, "throttled")
    ] * 6
    assert replies[-1].headers["retry-after"] == "60"
    assert [x["this_minute"] for x in logs if "door" in x] == [*range(1, 11), 16]
    assert "guess" not in repr(logs)
    assert sign_in(guesser, "guess").status_code == 429
    assert sign_in(guesser).status_code == 303
    assert site.client("sam").get("/v1/claims").status_code == 200


def test_wrong_tokens_sent_together_are_all_counted_and_a_right_one_passes(serve, monkeypatch):
    monkeypatch.setattr("worker.web.throttle.HOLD_SECONDS", 0.1)
    api = serve(api_tokens=API_TOKENS).client()

    def status_with(token):
        return api.get("/v1/claims", headers={"Authorization": f"Bearer {token}"}).status_code

    with ThreadPoolExecutor(16) as pool:
        *wrong, right = pool.map(status_with, ["wrong"] * 15 + [TOKENS["sam"]])

    assert (sorted(wrong), right) == ([401] * 10 + [429] * 5, 200)


def test_the_throttle_lifts_after_a_minute():
    now = [5.0]
    throttle = Throttle(lambda: now[0])
    for _ in range(2):
        for _ in range(10):
            throttle.count("api", "")
        with pytest.raises(RefusedError):
            throttle.count("api", "")
        now[0] += 60


def test_a_form_is_taken_by_a_server_that_started_after_it_was_shown(serve):
    browser = serve().client()
    form = hidden(browser.get("/terms/start"))

    reply = serve().client().post("/terms/start", data=form, headers=copy_of(browser))

    assert reply.status_code == 303


@pytest.mark.parametrize("tokens", [API_TOKENS, None])
def test_an_expired_form_is_offered_again_with_what_was_typed(serve, tokens):
    browser = serve(api_tokens=tokens).client()

    page = browser.post("/terms/start?a=1", data={"csrf_token": "old", "engagement_id": TYPED})
    if tokens:
        page = browser.post("/sign-in", data=hidden(page) | {"token": "mistyped"})
        page = browser.post("/sign-in", data=hidden(page) | {"token": TOKENS["rita"]})

    assert 'action="/terms/start?a=1"' in page.text
    assert "<b>" not in page.text
    assert hidden(page)["engagement_id"] == TYPED
    again = browser.post("/terms/start", data=hidden(page))
    assert again.headers["location"].startswith("/terms/draft")


def test_neither_a_token_nor_another_sites_form_is_offered_again(serve):
    browser = serve(api_tokens=API_TOKENS).client()

    expired = browser.post("/sign-in", data={"csrf_token": "old", "token": TOKENS["rita"]})
    foreign = browser.post(
        "/terms/start", data={"by": "planted"}, headers={"Sec-Fetch-Site": "cross-site"}
    )

    assert "Enter your token again" in expired.text
    assert TOKENS["rita"] not in expired.text
    assert (foreign.status_code, "planted" in foreign.text) == (403, False)


@pytest.fixture
def site(serve):
    return serve(api_tokens=API_TOKENS)


def test_the_cookie_is_guarded_and_holds_no_token(site):
    browser = site.client()
    form = {"token": TOKENS["rita"], "csrf_token": csrf_of(browser)}

    cookie = browser.post("/sign-in", data=form).headers["set-cookie"]
    proxied = site.client().get("/sign-in", headers={"X-Forwarded-Proto": "https"})

    assert {"httponly", "samesite=lax", "Max-Age=43200"} <= set(cookie.split("; "))
    assert "; secure" not in cookie
    assert "; secure" in proxied.headers["set-cookie"]
    content = b64decode(browser.cookies[COOKIE].partition(".")[0]).decode()
    assert "rita" in content
    assert TOKENS["rita"] not in content
    assert form["csrf_token"] not in content


def test_a_session_holds_on_any_server_with_the_same_tokens(site, serve):
    cookie = {"Cookie": f"{COOKIE}={signed_in(site, TOKENS['rita']).cookies[COOKIE]}"}
    others = [
        API_TOKENS,
        API_TOKENS.replace(TOKENS["rita"], "another-token-0123456789"),
        API_TOKENS.replace("rita:reviewer", "rita:submitter"),
        f"ada:admin:{TOKENS['ada']}",
    ]

    replies = [serve(api_tokens=each).client().get("/", headers=cookie) for each in others]

    assert [each.status_code for each in replies] == [200, 303, 303, 303]


def test_a_sign_in_ends_however_much_it_is_used(site, monkeypatch):
    monkeypatch.setattr("worker.web.sessions._LIFE_SECONDS", -1)

    reply = signed_in(site, TOKENS["rita"]).get("/claim?id=a%26b")

    assert reply.headers["location"] == "/sign-in?next=%2Fclaim%3Fid%3Da%2526b"
