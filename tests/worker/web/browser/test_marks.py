"""Marking, supplying and withdrawing in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Visitor, chromium, follow, line_on, overflow, press
from tests.support.claims import claim, line, terms
from tests.support.service import until
from tests.support.web import API_TOKENS, TOKENS
from tests.worker.web.board.test_queue import over
from tests.worker.web.test_reviews import DEAR

pytestmark = pytest.mark.heavy


def test_two_reviewers_mark_a_claim_see_it_change_and_withdraw_it(serve, store, start_worker):
    site = serve(api_tokens=API_TOKENS)
    start_worker(reader="columns").ready()
    audited = terms(audit={"duplicate": {}})
    for claim_id in ("EX-0", "EX-1"):
        site.client("sam").post("/v1/claims", json=claim(claim_id, DEAR, engagement=audited))
    until(store, done=2)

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


def test_a_flight_shows_what_stays_at_issue_until_its_approval_is_supplied(check, visit):
    check(claim("EX-1", line(category="air-premium", amount="2100.00", description="Flight")))
    _, tab = visit(viewport=PHONE)
    row = tab.get_by_role("row", name="EX-1")
    expect(row).to_contain_text("$100.00")
    expect(row).to_contain_text("$2,000.00 once mended")

    follow(tab, "EX-1")
    card = line_on(tab, 1)
    expect(card).to_contain_text("Once mended, $2,000.00 would still be at issue.")
    card.get_by_label("Approval reference").fill("AP-7")
    press(card, "Supply")
    expect(card).to_contain_text("AP-7")
    expect(card).not_to_contain_text("Once mended")
    expect(card).to_contain_text("$100.00 at issue")

    card.get_by_text("Correct the reading").click()
    card.get_by_label("Units").fill("2")
    press(card, "Save the reading")
    expect(card).to_contain_text("Answered by rita")
    expect(card).not_to_contain_text("at issue")
    card.get_by_role("button", name="Take back the answer").click()
    expect(card).to_contain_text("$100.00 at issue")
    expect(card).to_contain_text("AP-7")
    assert overflow(tab) == 0


def test_like_items_are_marked_together_and_a_mark_outlasts_a_change_elsewhere(check, visit):
    check(claim("A", over(30), over(20, date="2026-02-11")), claim("B", over(10)))
    visitor, rita = visit()
    follow(rita, "Mark like items together")
    press(rita, "Set aside")
    expect(rita.get_by_role("alert")).to_contain_text("reason")
    assert "422" in visitor.faults.pop()

    _, ada = visit("/claim?id=B", "ada")
    press(line_on(ada, 1), "Uphold")
    expect(line_on(ada, 1)).to_contain_text("Upheld by ada")
    rita.get_by_label("Reason").fill("client agreed")
    press(rita, "Set aside")
    expect(rita.get_by_role("alert")).to_contain_text("Marked 2 items as set aside")
    expect(rita.get_by_role("alert")).to_contain_text("just marked line 1 of B")
    assert "409" in visitor.faults.pop()
    ada.reload()
    expect(line_on(ada, 1)).to_contain_text("Upheld by ada")

    check(claim("A", over(30), over(25, date="2026-02-11")))
    rita.goto("/claim?id=A")
    expect(line_on(rita, 1)).to_contain_text("Set aside by rita")
    expect(line_on(rita, 2)).not_to_contain_text("by rita")
    expect(rita.get_by_role("region", name="1 mark lapsed")).to_contain_text("line 2")
