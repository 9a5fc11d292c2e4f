"""Handing over through the API, and in Chromium with a real worker."""

from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Visitor, chromium, overflow
from tests.support.claims import claim, line
from tests.support.handover import csv_rows, send, uphold
from tests.support.service import enqueue, until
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


@pytest.mark.heavy
def test_the_board_writes_to_claimants_and_hands_over(serve, store, start_worker):
    start_worker()
    enqueue(store, claim("A"), claim("B", OVER), claim("C", line(receipt=False)))
    until(store, done=3)

    def downloaded(within, name):
        with tab.expect_download() as download:
            within.get_by_role("link", name=name).click()
        return download.value.path()

    with chromium() as browser:
        visitor = Visitor(browser, serve().url, viewport=PHONE)
        tab = visitor.open("/handover?engagement=ENG-77")
        expect(tab.get_by_label("Held back")).to_contain_text("B: it has open items")
        tab.get_by_role("link", name="Messages to claimants").click()
        expect(tab.locator("pre")).to_contain_text("<b>Hotel</b>")
        assert ZipFile(downloaded(tab, "Download all")).namelist() == ["to-a-example.txt"]
        assert overflow(tab) == 0
        tab.go_back()

        tab.get_by_label("Your name").fill("Rita")
        uphold(store, "B")
        tab.get_by_role("button", name="Record the hand-over").click()
        expect(tab.get_by_role("alert")).to_contain_text("have changed")
        expect(tab.get_by_label("Your name")).to_have_value("Rita")
        assert overflow(tab) == 0
        tab.get_by_role("button", name="Record the hand-over").click()

        rows = csv_rows(downloaded(tab.get_by_label("Recorded hand-overs"), "CSV").read_bytes())
        assert [row["amount_clear"] for row in rows] == ["260.00", "280.00"]
        expect(tab.get_by_label("Next hand-over")).to_contain_text("Nothing new")
    assert [fault for fault in visitor.faults if "status of 409" not in fault] == []
