"""Signing in and out in Chromium, and a form that outlives its server."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from structlog.testing import capture_logs

from tests.support.browser import Visitor, line_on, press, sign_in
from tests.support.claims import claim
from tests.support.web import API_TOKENS
from tests.worker.web.board.test_queue import over

pytestmark = pytest.mark.heavy


def test_signing_out_ends_the_session_on_the_server(visit):
    visitor, tab = visit()
    cookies = visitor.context.cookies()
    press(tab, "Sign out")
    expect(tab.get_by_label("Access token")).to_be_visible()

    visitor.context.add_cookies(cookies)
    tab.goto("/")
    expect(tab.get_by_label("Access token")).to_be_visible()


def test_wrong_tokens_are_logged_and_throttled_while_a_right_one_passes(browser, site):
    tab = Visitor(browser, site.url).open("/")

    def mistype():
        tab.get_by_label("Access token").fill("mistyped")
        with tab.expect_navigation() as navigation:
            tab.keyboard.press("Enter")
        return navigation.value.status

    with capture_logs() as logs:
        assert [mistype() for _ in range(11)] == [403] * 10 + [429]
    expect(tab.get_by_role("main")).to_contain_text("wait a minute")
    assert [each["event"] for each in logs].count("web.wrong_token") == 10
    assert "mistyped" not in repr(logs)

    tab.goto("/")
    sign_in(tab, "rita")
    expect(tab.get_by_role("heading", name="Review queue")).to_be_visible()


@pytest.mark.parametrize("tokens", [API_TOKENS, None], ids=["tokens", "no-tokens"])
def test_a_form_that_was_typed_before_a_restart_is_recorded(check, browser, serve, tokens):
    check(claim("EX-1", over(20)))
    site = serve(api_tokens=tokens)
    visitor = Visitor(browser, site.url)
    tab = visitor.open("/claim?id=EX-1")
    if tokens:
        sign_in(tab, "rita")
    else:
        tab.get_by_label("Marked by").first.fill("rita")
    line_on(tab, 1).get_by_label("Reason").fill("client agreed")

    site.stop()
    serve(api_tokens=tokens, port=urlsplit(site.url).port)
    press(line_on(tab, 1), "Set aside")

    expect(line_on(tab, 1)).to_contain_text("Set aside by rita")
    expect(line_on(tab, 1)).to_contain_text("client agreed")
    assert visitor.faults == []
