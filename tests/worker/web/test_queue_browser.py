"""Working through the queue in Chromium, at phone width, with a real worker."""

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Visitor, chromium, overflow
from tests.support.claims import line
from tests.support.service import enqueue, until
from tests.worker.web.board.test_queue import CEILING, over, register, under

pytestmark = pytest.mark.heavy


def test_a_narrowed_queue_is_worked_until_it_is_empty(store, serve, start_worker, tmp_path):
    register(store, audit=CEILING)
    register(store, "ENG-78", "Other Ltd")
    start_worker(reader="columns").ready()
    for each in (
        under("ENG-77", "A", over(40, receipt=False), line(receipt=False), claimant="Ann Lee"),
        under("ENG-78", "OTHER", over(30)),
        under("eng-77", "B", over(20), client="Harbour and Pine", claimant="Bo Ng"),
        under("ENG-77", "BROKEN", line(date="soon")),
    ):
        enqueue(store, each)
    until(store, done=3, failed=1)

    with chromium() as browser:
        visitor = Visitor(browser, serve().url, viewport=PHONE)
        tab = visitor.open("/")
        rows = tab.locator(".rows tbody th a")
        tab.locator("summary", has_text="Filters").click()
        tab.get_by_label("Engagement", exact=True).select_option("ENG-77")
        tab.get_by_label("Verdict", exact=True).select_option("OVER-CAP")
        tab.get_by_role("button", name="Filter").click()
        expect(rows).to_have_text(["A", "B"])
        expect(tab.locator(".rows .amount")).to_have_text(["$40.00", "$20.00"])
        expect(tab.locator(".totals dd")).to_have_text("$60.00")
        expect(tab.get_by_text("$280.00 once mended")).to_be_visible()
        assert overflow(tab) == 0
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download workbook").click()
        download.value.save_as(tmp_path / "queue.xlsx")
        book = openpyxl.load_workbook(tmp_path / "queue.xlsx")
        assert {row[0] for row in book["Claims"].values} == {"Claim", "A", "B"}
        assert book["Not checked"]["A2"].value == "BROKEN"

        rows.first.click()
        tab.wait_for_load_state()
        tab.keyboard.press("]")
        expect(tab.get_by_role("heading", level=1)).to_have_text("B")
        tab.locator("#next-claim").click()

        tab.get_by_role("link", name="Mark like items together").click()
        tab.get_by_label("Your name").fill("Rita")
        assert overflow(tab) == 0
        tab.get_by_role("button", name="Uphold").click()
        expect(tab.get_by_role("status")).to_have_text("Marked 2 items as upheld.")
        tab.get_by_role("link", name="Back to the queue").click()
        expect(tab.get_by_text("No claims match")).to_be_visible()
        tab.get_by_role("link", name="Closed today").click()
        expect(rows).to_have_text(["B"])

        tab.get_by_role("link", name="This engagement's month").click()
        expect(tab.get_by_role("row", name="Closed")).to_contain_text("$300.00")
        expect(tab.get_by_text("$880.00 of $9,000.00")).to_be_visible()
        assert overflow(tab) == 0
        assert visitor.faults == []
