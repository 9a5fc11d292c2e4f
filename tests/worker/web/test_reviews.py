"""Marks and withdrawals, through the API and in a browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Visitor, chromium, overflow
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain
from tests.support.service import until
from tests.support.web import API_TOKENS, TOKENS

DEAR = line(amount="900.00", merchant="Hotel Adler")


def test_the_api_marks_refuses_a_stale_stamp_and_withdraws(serve, store):
    site = serve(api_tokens=API_TOKENS)
    sam, rita, ada = map(site.client, ("sam", "rita", "ada"))
    sam.post("/v1/claims", json=claim("EX-1", DEAR))
    drain(store)
    seen = {"stamps": [each["stamp"] for each in rita.get("/v1/reviews/EX-1").json()["items"]]}

    marked = rita.post("/v1/claims/EX-1/marks", json=seen | {"mark": "upheld", "by": "Mallory"})
    assert [each["by"] for each in marked.json()["review"]["marks"]] == ["rita"]
    assert ada.post("/v1/claims/EX-1/marks", json=seen | {"mark": "asked"}).status_code == 409
    assert sam.get("/v1/claims/EX-1").json()["review"] == {"state": "closed", "marks": []}

    assert rita.post("/v1/claims/EX-1/withdraw", json={"reason": "a test"}).status_code == 200
    assert rita.get("/v1/claims").json()["claims"] == []
    assert ada.post("/v1/claims/EX-1/reinstate", json={}).status_code == 200
    assert [x["by"] for x in rita.get("/v1/reviews/EX-1").json()["log"]] == ["rita", "rita", "ada"]


@pytest.mark.heavy
def test_two_reviewers_mark_a_claim_see_it_change_and_withdraw_it(serve, store, start_worker):
    site = serve(api_tokens=API_TOKENS)
    start_worker(reader="columns").ready()
    audited = terms(audit={"duplicate": {}})
    for claim_id in ("EX-0", "EX-1"):
        site.client("sam").post("/v1/claims", json=claim(claim_id, DEAR, engagement=audited))
    until(store, done=2)

    def press(within, name):
        within.get_by_role("button", name=name, exact=True).click()

    def item(tab, name="line 1"):
        return tab.get_by_role("form", name=f"Mark {name}")

    with chromium() as browser:
        visitors = [Visitor(browser, site.url, viewport=PHONE), Visitor(browser, site.url)]
        rita, ada = (each.open("/claim?id=EX-1") for each in visitors)
        for tab, name in ((rita, "rita"), (ada, "ada")):
            tab.get_by_label("Access token").fill(TOKENS[name])
            press(tab, "Sign in")
            expect(tab.locator(".review-state")).to_have_text("Open: 2 of 2 items left")
        expect(rita.locator(".cited")).to_contain_text("Hotel Adler")
        expect(rita.locator(".cited")).not_to_contain_text("{")
        assert overflow(rita) == 0
        assert item(rita).get_by_role("button", name="Uphold").bounding_box()["height"] >= 44

        press(item(rita), "Uphold")
        expect(item(rita)).to_contain_text("Upheld by rita")
        item(ada).get_by_label("Reason").fill("client agreed")
        press(item(ada), "Set aside")
        expect(item(ada).get_by_role("alert")).to_contain_text("just marked line 1 of EX-1")
        expect(item(ada).get_by_label("Reason")).to_have_value("client agreed")
        press(item(ada), "Set aside")
        expect(item(ada)).to_contain_text("Set aside by ada")
        press(item(ada, "the finding duplicate"), "Asked")
        expect(ada.locator(".review-state")).to_contain_text("Waiting")
        press(item(ada, "the finding duplicate"), "Undo")
        expect(ada.locator(".review-state")).to_have_text("Open: 1 of 2 items left")

        mended = claim("EX-1", DEAR | {"amount": "800.00"}, engagement=audited)
        site.client("sam").post("/v1/claims", json=mended)
        until(store, done=2)
        ada.reload()
        expect(ada.get_by_role("region", name="1 mark lapsed")).to_contain_text("client agreed")
        history = ada.get_by_role("region", name="History")
        expect(history).to_contain_text("Submitted by sam")
        expect(history).to_contain_text("Line 1: amount changed from 900.00 to 800.00.")
        expect(history).to_contain_text("A finding has gone: duplicate.")

        rita.get_by_text("Withdraw this claim").click()
        rita.get_by_label("Why it is withdrawn").fill("sent twice")
        press(rita, "Withdraw")
        expect(rita.get_by_text("It is in no total")).to_contain_text("Withdrawn by rita")
        assert overflow(rita) == 0
        press(rita, "Undo the withdrawal")
        expect(rita.locator(".review-state")).to_have_text("Open: 1 of 1 item left")
    assert [x for each in visitors for x in each.faults if "409" not in x] == []
