"""An admin sets a web hook on a phone, though the session ends meanwhile. No worker calls it."""

import pytest
from playwright.sync_api import expect

from adapters.ledger import keys
from tests.support.browser import PHONE, Visitor, chromium, overflow
from tests.support.web import API_TOKENS, TOKENS

URL = "http://127.0.0.1:9/billing/expensecheck/events"


def press(tab, name):
    tab.get_by_role("button", name=name).click()


def sign_in(tab):
    tab.get_by_label("Access token").fill(TOKENS["ada"])
    press(tab, "Sign in")


@pytest.mark.heavy
def test_a_hook_is_added_across_a_new_sign_in_and_removed(serve, store):
    with chromium() as browser:
        tab = Visitor(browser, serve(api_tokens=API_TOKENS).url, viewport=PHONE).open("/webhooks")
        sign_in(tab)
        address = tab.get_by_label("Address of a new web hook")
        address.fill("ftp://127.0.0.1/")
        press(tab, "Add")
        expect(tab.get_by_role("alert")).to_contain_text("must be http")
        expect(address).to_have_value("ftp://127.0.0.1/")

        address.fill(URL)
        store.redis.delete(*store.redis.keys(keys.sign_in("*")))
        press(tab, "Add")
        expect(tab.get_by_role("alert")).to_contain_text("What you typed is kept")
        sign_in(tab)
        expect(tab.get_by_text(URL)).to_be_visible()
        assert (overflow(tab), store.webhooks.all()) == (0, [])
        press(tab, "Send it again")

        shown = tab.get_by_role("status").inner_text()
        [hook] = store.webhooks.all()
        assert (hook.url, hook.secret in shown, overflow(tab)) == (URL, True, 0)
        tab.goto("/webhooks")
        assert hook.secret not in tab.content()
        tab.get_by_text("Remove", exact=True).click()
        press(tab, "Yes, stop sending")
        expect(tab.get_by_role("status")).to_contain_text("removed")
        assert store.webhooks.all() == []
