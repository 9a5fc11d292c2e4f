"""Uploading in Chromium, and settling what failed or waits."""

import json

import pytest
from playwright.sync_api import expect

from adapters.ledger import State
from tests.support.browser import (
    PHONE,
    Visitor,
    choose_file,
    chromium,
    follow,
    overflow,
    press,
)
from tests.support.claims import claim, line
from tests.support.ledger import submit
from tests.support.service import until
from tests.worker.web.board.test_queue import register, under
from tests.worker.web.board.test_upload import MARCH

pytestmark = pytest.mark.heavy


def test_a_file_is_mapped_mended_and_stored_and_what_waits_is_withdrawn(serve, store, start_worker):
    register(store, client=None)
    start_worker().ready()
    submit(store, claim("BAD", currency="EUR"))
    with chromium() as browser:
        visitor = Visitor(browser, serve().url, viewport=PHONE)
        tab = visitor.open("/upload")

        def click(name):
            tab.get_by_role("button", name=name, exact=True).click()

        def preview():
            # With a second column of money, only a person can say which is the amount.
            sheet = MARCH.replace("\n", ",500.00\n").replace("500.00", "Budget", 1)
            chosen = {"name": "march.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
            tab.get_by_label("Files of claims").set_input_files(chosen)
            click("Preview")

        preview()
        expect(tab.get_by_text("Cannot be read yet")).to_be_visible()
        tab.get_by_label("Amount", exact=True).select_option("Outlay")
        tab.get_by_label("Date order").select_option("ymd")
        click("Read again")
        tab.get_by_role("group", name="Mend row 2").get_by_label("Outlay").fill("300.00")
        tab.get_by_role("group", name="Mend row 3").get_by_label("Leave this row out").check()
        tab.get_by_label("Your name").fill("Jo")
        assert overflow(tab) == 0
        click("Read again")
        for said in ("3 new lines", "ENG-99 is not registered", "ENG-77 does not know ZZ9"):
            expect(tab.locator("main")).to_contain_text(said)
        click("Store and check")
        expect(tab.locator("main")).to_contain_text("row 3: passed over: left out by Jo")
        until(store, done=2, waiting=1, failed=1)
        assert [line.source for line in store.claims.get("B").result.lines] == ["row 4"]

        preview()
        expect(tab.get_by_text("Remembered from an earlier file")).to_be_visible()
        expect(tab.get_by_label("Date order")).to_have_value("")
        click("Cancel")
        tab.goto("/claim?id=A")
        expect(tab.locator("main")).to_contain_text("row 2, mended by Jo")

        tab.goto("/attention")
        expect(tab.get_by_role("link", name="Register the terms")).to_be_visible()
        for region, claim_id in {"Waiting": "C", "Failed": "BAD"}.items():
            listed = tab.get_by_role("region", name=region)
            listed.get_by_text("Withdraw…").click()
            listed.get_by_label("Reason").fill("Sent by mistake")
            assert overflow(tab) == 0
            click(f"Withdraw {claim_id}")
            expect(listed).to_be_hidden()
            assert store.claims.get(claim_id).state is State.WITHDRAWN
        assert visitor.faults == []


@pytest.mark.usefixtures("check")
def test_a_second_upload_shows_what_changed_and_inherits_no_read_option(store, visit):
    register(store)
    top = "claim_id,engagement_id,date,category,amount,description\n"
    top += "A,ENG-77,02/03/2026,hotel,200.00,Leeds\n"
    taxi = "A,ENG-77,03/03/2026,ground-transport,{},Taxi\n"
    _, tab = visit("/upload")
    main = tab.get_by_role("main")

    def read_day_first():
        tab.get_by_label("Date order").select_option("dmy")
        press(tab, "Read again")

    choose_file(tab, "march.csv", top + taxi.format("20.00"))
    read_day_first()
    expect(tab.get_by_role("row", name="A ENG-77 02/03/2026 hotel 200.00 Leeds")).to_be_visible()
    expect(tab.get_by_role("row", name="2 Mar 2026")).to_contain_text("Leeds")
    assert store.claims.get("A") is None
    press(tab, "Store and check")
    until(store, done=1)

    choose_file(
        tab, "march.csv", top + taxi.format("25.00") + "A,ENG-77,04/03/2026,meals,9.00,Lunch"
    )
    expect(main).to_contain_text("Cannot be read yet")
    expect(tab.get_by_label("Date order")).to_have_value("")
    read_day_first()
    for said in ("1 new line", "1 repeated", "1 changed", "amount was 20.00, now 25.00"):
        expect(main).to_contain_text(said)
    expect(main).not_to_contain_text("another sender")
    press(tab, "Store and check")
    expect(tab.get_by_role("status")).to_contain_text("1 claim accepted")
    tab.goto("/claim?id=A")
    history = tab.get_by_role("region", name="History")
    expect(history).to_contain_text("Line 2: amount changed from 20.00 to 25.00.")
    expect(history.get_by_role("listitem").first).to_contain_text("Submitted by rita")


def test_what_waits_or_failed_is_settled_from_the_page_that_lists_it(store, check, visit):
    check(under("eng-77", "HELD"), claim("BROKEN", line(date="soon")))
    _, tab = visit("/attention", "ada")
    waiting, failed = (tab.get_by_role("region", name=name) for name in ("Waiting", "Failed"))

    follow(waiting, "Register the terms")
    press(tab, "Type the terms in")
    tab.get_by_label("Engagement id").fill("ENG-77")
    tab.get_by_label("Currency", exact=True).fill("USD")
    tab.get_by_label("Receipt needed above", exact=True).fill("50")
    press(tab, "Save")
    follow(tab, "Add a row")
    tab.get_by_label("Category", exact=True).fill("hotel")
    tab.get_by_label("Cap", exact=True).fill("200")
    press(tab, "Save")
    follow(tab, "Preview and confirm")
    press(tab, "Confirm the terms")
    until(store, done=1, waiting=0)

    tab.goto("/attention")
    follow(failed, "Send again")
    choose_file(tab, "mended.json", json.dumps(claim("BROKEN")))
    press(tab, "Store and check")
    until(store, done=2, failed=0)
    follow(tab, "Go to the queue")
    expect(tab.get_by_role("row", name="HELD")).to_contain_text("$60.00")
    follow(tab, "Attention")
    expect(tab.get_by_text("Nothing needs attention")).to_be_visible()
