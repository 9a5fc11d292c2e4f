"""Working through the queue in Chromium."""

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
from tests.support.claims import claim, line, terms
from tests.support.service import enqueue, until
from tests.support.web import API_TOKENS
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


def listed(tab):
    return tab.get_by_role("rowheader").get_by_role("link")


def total(tab):
    return tab.get_by_role("region", name="At issue").get_by_role("definition")


def narrow(tab, **wanted):
    """Filters the whole queue. A keyword is a field's label."""
    tab.goto("/")
    for label, value in wanted.items():
        field = tab.get_by_label(label.replace("_", " ").capitalize(), exact=True)
        is_a_menu = label in ("client", "engagement", "verdict")
        (field.select_option if is_a_menu else field.fill)(value)
    press(tab, "Filter")


def test_the_queue_its_workbook_and_the_month_follow_each_filter_and_spelling(store, check, visit):
    register(store)
    register(store, "ENG-78", "Quiet Ltd")
    check(
        under("ENG-77", "A", over(10), line(receipt=False), claimant="Ann Lee"),
        under("eng-77", "B", over(40), claimant="Bo Ng", client="Harbour and Pine Inc"),
        under("ENG-77", "C", over(20, date="2026-01-30"), claimant="Cy"),
        under("ENG-78", "CLEAR"),
        under("ENG-77", "BROKEN", line(date="soon")),
        under("ENG-90", "HELD", client="Harbor and Pine"),
        claim("OTHER", over(30), engagement_id="ENG-5"),
    )
    _, tab = visit()
    for wanted, ids, amount in [
        ({"engagement": "ENG-5"}, ["OTHER"], "$30.00"),
        ({"claimant": "ann lee"}, ["A"], "$270.00"),
        ({"verdict": "OVER-CAP"}, ["B", "OTHER", "C", "A"], "$100.00"),
        ({"expenses_to": "2026-01-31"}, ["C"], "$20.00"),
        ({"expenses_from": "2026-02-01"}, ["A", "B", "OTHER"], "$340.00"),
        ({"client": "Harbor & Pine"}, ["A", "B", "C"], "$330.00"),
    ]:
        narrow(tab, **wanted)
        expect(listed(tab)).to_have_text(ids)
        expect(total(tab)).to_have_text(amount)
    clients = tab.get_by_label("Client", exact=True).locator("option")
    expect(clients.filter(has_text="Pine")).to_have_count(1)

    book = openpyxl.load_workbook(downloaded(tab, "Download workbook"))
    not_checked = {row[0]: row[1] for row in list(book["Not checked"].values)[1:]}
    assert not_checked == {"BROKEN": "invalid-claim", "HELD": "waiting"}
    assert "No claim failed" not in str([list(sheet.values) for sheet in book])

    narrow(tab, client="Quiet Ltd")
    follow(tab, "Closed today")
    expect(listed(tab)).to_have_text(["CLEAR"])

    tab.goto("/claim?id=B")
    press(line_on(tab, 1), "Asked")
    follow(tab, "Queue")
    expect(listed(tab)).to_have_text(["A", "OTHER", "C"])
    tab.get_by_role("link", name="Waiting for a reply").click()
    expect(listed(tab)).to_have_text(["B"])
    follow(tab, "ENG-77")
    for row in ("Received 2 3 $870.00", "Open 1 2 $550.00", "Waiting for a reply 1 1 $320.00"):
        expect(tab.get_by_role("row", name=row)).to_be_visible()


def test_next_keeps_to_the_filter_and_skips_no_claim_after_an_answer(store, check, visit):
    register(store)
    check(
        *(under("ENG-77", f"EX-{n}", over(100 - 20 * n)) for n in (1, 2, 3, 4)),
        *(claim(f"OTHER-{n}", over(90 - 20 * n), engagement_id="ENG-5") for n in (1, 2, 3)),
    )
    _, tab = visit()
    heading = tab.get_by_role("heading", level=1)

    def read_as_two_nights():
        card = line_on(tab, 1)
        card.get_by_text("Correct the reading").click()
        card.get_by_label("Units").fill("2")
        press(card, "Save the reading")
        expect(card).to_contain_text("Answered by rita")
        tab.wait_for_load_state()

    narrow(tab, engagement="ENG-77")
    follow(tab, "EX-1")
    read_as_two_nights()
    tab.keyboard.press("]")
    expect(heading).to_have_text("EX-2")
    read_as_two_nights()
    for following in ("EX-3", "EX-4", "Review queue"):
        tab.get_by_role("link", name="Next in the queue").click()
        expect(heading).to_have_text(following)
    expect(listed(tab)).to_have_text(["EX-3", "EX-4"])


def test_currencies_are_ranked_at_reference_rates_or_else_grouped(check, visit, serve, tmp_path):
    excesses = [("JPY", 3000), ("USD", 100), ("GBP", 90), ("USD", 10), ("AED", 500)]
    check(
        *(
            claim(f"{code} {excess}", over(excess), currency=code, engagement=terms(currency=code))
            for code, excess in excesses
        )
    )
    rates = tmp_path / "rates.csv"
    rates.write_text("Date,USD,JPY,GBP\n2026-02-10,1.2,180,0.8\n")

    _, tab = visit(site=serve(api_tokens=API_TOKENS, ecb_rates=rates))
    expect(listed(tab)).to_have_text(["GBP 90", "USD 100", "JPY 3000", "USD 10", "AED 500"])
    expect(
        tab.get_by_text("at the latest reference rates; then, with no rate, AED")
    ).to_be_visible()

    _, tab = visit()
    expect(listed(tab)).to_have_text(["AED 500", "GBP 90", "JPY 3000", "USD 100", "USD 10"])
    expect(tab.get_by_text("within each currency")).to_be_visible()


def test_search_finds_a_claim_by_each_field_and_a_withdrawn_one_is_in_no_total(check, visit):
    stay = over(41, merchant="Hotel Adler", description="Night before the audit")
    check(
        claim("EX-17", stay, claimant="Zoë Quist", client="Birch Mills", engagement_id="ENG-5"),
        claim("EX-2", over(10)),
    )
    _, tab = visit()

    def search(text):
        tab.get_by_label("Search claims").fill(text)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")

    search("zeppelin")
    expect(tab.get_by_text("No claim matches")).to_be_visible()
    for text in ("ex-17", "quist", "Birch", "adler", "audit", "321.00"):
        search(text)
        expect(listed(tab)).to_have_text(["EX-17"])

    follow(tab, "EX-17")
    tab.get_by_text("Withdraw this claim").click()
    tab.get_by_label("Why it is withdrawn").fill("sent by mistake")
    press(tab, "Withdraw")
    follow(tab, "Queue")
    expect(listed(tab)).to_have_text(["EX-2"])
    expect(total(tab)).to_have_text("$10.00")

    tab.go_back()
    press(tab, "Undo the withdrawal")
    expect(tab.get_by_text("1 of 1 item left")).to_be_visible()
    follow(tab, "Queue")
    expect(total(tab)).to_have_text("$51.00")
