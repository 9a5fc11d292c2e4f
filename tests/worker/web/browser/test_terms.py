"""Setting a client up in Chromium, with a real Redis and a real worker."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Visitor, chromium, follow, overflow, press
from tests.support.claims import claim, line
from tests.support.service import enqueue, results, until
from tests.support.web import API_TOKENS, TOKENS

pytestmark = pytest.mark.heavy

LETTERS = Path(__file__).parents[4] / "examples" / "letters"
LONDON = "In London and New York the limit is $360 a night."


@pytest.fixture
def visit(serve):
    """Signs in as an admin. Every test fails on a console error or a request to elsewhere."""
    site, visitors = serve(api_tokens=API_TOKENS), []

    def sign_in(**options):
        visitors.append(Visitor(browser, site.url, **options))
        tab = visitors[-1].open("/")
        tab.get_by_label("Access token").fill(TOKENS["ada"])
        press(tab, "Sign in")
        follow(tab, "Terms")
        follow(tab, "Set up a client")
        return tab

    with chromium() as browser:
        yield sign_in
    faults = [fault for visitor in visitors for fault in visitor.faults]
    assert [fault for fault in faults if "status of 422" not in fault] == []


def fill(tab, values):
    for label, value in values.items():
        tab.get_by_label(label, exact=True).fill(value)


def confirm(tab):
    follow(tab, "Preview and confirm")
    press(tab, "Confirm the terms")
    expect(tab.get_by_role("status")).to_contain_text("The terms are confirmed.")


def test_from_the_example_letter_to_a_query_that_quotes_it(visit, store, start_worker):
    tab = visit()
    documents = [LETTERS / "engagement-letter.md", LETTERS / "amendment-1.md"]
    tab.get_by_label("The client's documents").set_input_files(documents)
    press(tab, "Draft the terms")
    expect(tab.get_by_role("status")).to_contain_text("Waiting for a worker")

    start_worker().ready()
    london = tab.get_by_role("article", name="Hotel in London or New York", exact=True)
    expect(london).to_contain_text("Up to 360 USD for each night.")
    expect(london.locator("mark")).to_have_text(LONDON)
    for _ in range(len(store.drafts.all()[0].unsettled)):
        with tab.expect_navigation():
            tab.get_by_role("button", name="Keep as a reminder").first.click()
    confirm(tab)
    expect(tab.get_by_role("region", name="History")).to_contain_text("by ada")

    enqueue(store, json.loads((LETTERS / "claim.json").read_text()))
    until(store, done=1)
    tab.goto("/claim?id=EX-1013")
    tab.locator(".basis", has_text=LONDON).get_by_role("link").first.click()
    expect(tab.locator("mark")).to_have_text(LONDON)
    expect(tab.locator("mark")).to_be_in_viewport()

    tab.go_back()
    fill(tab, {"Ask the client's documents": "Do they pay for alcohol?"})
    press(tab, "Ask")
    expect(tab.locator("mark").first).to_have_text("We do not pay for alcohol.")


def test_a_client_with_no_letter_is_set_up_and_changed_on_a_phone(visit, store, start_worker):
    start_worker()
    tab = visit(viewport=PHONE)
    press(tab, "Type the terms in")
    fill(tab, {"Engagement id": "ENG-77", "Currency": "usd", "Receipt needed above": "fifty"})
    press(tab, "Save")
    expect(tab.get_by_text("“fifty” is not a number")).to_be_visible()
    expect(tab.get_by_label("Engagement id")).to_have_value("ENG-77")
    assert overflow(tab) == 0
    fill(tab, {"Receipt needed above": "$50"})
    press(tab, "Save")
    follow(tab, "Add a row")
    fill(tab, {"Category": "Lodging", "Cap": "200"})
    press(tab, "Save")
    expect(tab.get_by_role("article", name="Hotel")).to_contain_text("200 USD for each night")
    assert overflow(tab) == 0
    confirm(tab)

    sent = claim("EX-1", line(amount="260.00"))
    sent.pop("engagement", None)
    enqueue(store, sent | {"engagement_id": "ENG-77"})
    until(store, done=1)
    assert results(store)[0]["lines"][0]["amount_at_issue"] == "60.00"

    press(tab, "Change these terms")
    follow(tab.get_by_role("article", name="Hotel"), "Edit")
    fill(tab, {"Cap": "275"})
    press(tab, "Save")
    follow(tab, "Preview and confirm")
    expect(tab.get_by_role("region", name="What if")).to_contain_text("$60.00 less")
    assert overflow(tab) == 0
    tab.get_by_label("Check the finished claims again").check()
    press(tab, "Confirm the terms")
    expect(tab.get_by_role("region", name="History")).to_contain_text("cap: 200 → 275")
    assert overflow(tab) == 0
