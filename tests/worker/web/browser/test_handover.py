"""What leaves the board, in Chromium: messages to claimants and hand-overs."""

from zipfile import ZipFile

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    Visitor,
    chromium,
    downloaded,
    follow,
    line_on,
    overflow,
    press,
)
from tests.support.claims import claim, line
from tests.support.handover import csv_rows, uphold
from tests.support.service import enqueue, until
from tests.worker.web.board.test_queue import over, register, under
from tests.worker.web.test_handover import OVER

pytestmark = pytest.mark.heavy


def test_the_board_writes_to_claimants_and_hands_over(serve, store, start_worker):
    start_worker()
    enqueue(store, claim("A"), claim("B", OVER), claim("C", line(receipt=False)))
    until(store, done=3)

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

        rows = csv_rows(downloaded(tab.get_by_label("Recorded hand-overs"), "CSV").read())
        assert [row["amount_clear"] for row in rows] == ["260.00", "280.00"]
        expect(tab.get_by_label("Next hand-over")).to_contain_text("Nothing new")
    assert [fault for fault in visitor.faults if "status of 409" not in fault] == []


def test_each_line_is_handed_over_once_and_a_later_change_is_a_correction(store, check, visit):
    register(store)
    check(under("ENG-77", "A"), under("ENG-77", "B", OVER))
    _, tab = visit("/claim?id=B")
    following, recorded = map(tab.get_by_label, ("Next hand-over", "Recorded hand-overs"))

    def rows(within):
        found = csv_rows(downloaded(within, "CSV").read())
        return [(x["claim_id"], x["amount_upheld"], x["amount_clear"]) for x in found]

    def record_and_see_the_month(handed_over):
        press(tab, "Record the hand-over")
        expect(following).to_contain_text("Nothing new")
        tab.goto("/engagement?id=ENG-77")
        expect(tab.get_by_role("row", name=f"Handed over {handed_over}")).to_be_visible()
        follow(tab, "Hand over")

    press(line_on(tab, 1), "Uphold")
    expect(line_on(tab, 1)).to_contain_text("Upheld by rita")
    tab.goto("/handover?engagement=ENG-77")
    first = [("A", "0.00", "260.00"), ("B", "20.00", "280.00")]
    assert rows(following) == first
    tab.reload()
    expect(recorded).to_be_hidden()
    record_and_see_the_month("2 2 $560.00")

    book = openpyxl.load_workbook(downloaded(recorded, "Excel"))
    assert list(book["Totals"].values)[1] == ("USD", 560, 20, 540)
    ledes = downloaded(recorded, "LEDES").read().decode().splitlines()
    assert [record.split("|")[4] for record in ledes[2:]] == ["540.00", "540.00"]

    check(under("ENG-77", "A", line(amount="250.00")), under("ENG-77", "C", line(amount="90.00")))
    tab.reload()
    expect(following.get_by_role("row", name="A, line 1 Correction")).to_have_count(2)
    record_and_see_the_month("3 3 $640.00")
    latest, earliest = recorded.get_by_role("article").all()
    assert rows(latest) == [
        ("A", "0.00", "-260.00"),
        ("A", "0.00", "250.00"),
        ("C", "0.00", "90.00"),
    ]
    assert rows(earliest) == first


def test_a_claimants_message_holds_their_open_lines_and_the_clients_words(store, check, visit):
    basis = {"section": "7", "quote": "Hotels are limited to $280 a night"}
    register(
        store, schedule=[{"category": "hotel", "reimbursable": True, "cap": 280, "basis": basis}]
    )
    check(
        under("ENG-77", "A", over(20), claimant="Ann Lee"),
        under("ENG-77", "B", line(receipt=False), claimant="Bo Ng"),
    )
    _, tab = visit("/engagement?id=ENG-77")
    follow(tab, "Messages to claimants")
    ann, bo = (tab.get_by_role("region", name=name) for name in ("Ann Lee", "Bo Ng"))
    expect(ann).to_contain_text(basis["quote"])
    expect(bo).to_contain_text("receipt")
    expect(bo).not_to_contain_text("$300.00")

    follow(ann, "A")
    press(line_on(tab, 1), "Uphold")
    expect(line_on(tab, 1)).to_contain_text("Upheld by rita")
    tab.goto("/queries?engagement=ENG-77")
    expect(bo).to_be_visible()
    expect(ann).to_be_hidden()
