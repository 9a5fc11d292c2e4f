"""What recurs each month takes one step in Chromium: no markup, filters, and asking."""

import pytest
from playwright.sync_api import expect

from policy.review.marks import Mark
from tasks.review.marks import mark
from tests.support.browser import DESKTOP, PHONE, Visitor, chromium, overflow
from tests.support.claims import line
from tests.support.ledger import drain, submit
from tests.support.vendors import harvest, harvest_row
from tests.worker.web.board.test_queue import over, register, under

pytestmark = pytest.mark.heavy

HEADINGS = "claim_id,engagement_id,date,category,amount,description,receipt,approval"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitor(browser, store, serve):
    register(store)
    visiting = Visitor(browser, serve().url, viewport=PHONE)
    yield visiting
    visiting.context.close()


def previewed(visitor, claim_id, day, headings=HEADINGS):
    sheet = f"{headings}\n{claim_id},ENG-77,{day},hotel,200.00,Hotel in Leeds,yes,\n"
    tab = visitor.open("/upload")
    file = {"name": "month.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    tab.get_by_label("Files of claims").set_input_files(file)
    tab.get_by_role("button", name="Preview").click()
    return tab


def test_that_files_carry_no_markup_is_said_once(visitor, store):
    def is_stored_clear(tab, claim_id):
        tab.get_by_role("button", name="Store and check").click()
        expect(tab.get_by_role("link", name=claim_id, exact=True)).to_be_visible()
        drain(store)
        return not store.claims.get(claim_id).result.needs_review

    assert not is_stored_clear(previewed(visitor, "JAN", "2026-01-30"), "JAN")

    tab = previewed(visitor, "FEB", "2026-02-10")
    expect(tab.get_by_text("No column for surcharge")).to_be_visible()
    tab.get_by_label("Surcharge").select_option(label="No line has any")
    tab.get_by_role("button", name="Read again").click()
    expect(tab.get_by_text("no line has any surcharge")).to_be_visible()
    assert is_stored_clear(tab, "FEB")

    tab = previewed(visitor, "MAR", "2026-03-02")
    expect(tab.get_by_text("Remembered from an earlier file")).to_contain_text("surcharge")
    expect(tab.get_by_text("no line has any surcharge")).to_be_visible()
    assert is_stored_clear(tab, "MAR")

    tab = previewed(visitor, "OTHER", "2026-03-03", HEADINGS.replace("description", "details"))
    expect(tab.get_by_text("No column for surcharge")).to_be_visible()
    assert visitor.faults == []


def test_a_vendor_s_export_is_remembered_by_its_format(visitor):
    def previewed_export(number):
        content = harvest(harvest_row(number))
        tab = visitor.open("/upload")
        file = {"name": "harvest.json", "mimeType": "application/json", "buffer": content.encode()}
        tab.get_by_label("Files of claims").set_input_files(file)
        tab.get_by_role("button", name="Preview").click()
        return tab

    tab = previewed_export(1)
    tab.get_by_label("Surcharge").select_option(label="No line has any")
    tab.get_by_role("button", name="Read again").click()
    tab.get_by_role("button", name="Store and check").click()
    expect(tab.get_by_text("1 accepted")).to_be_visible()

    expect(previewed_export(2).get_by_text("no line has any surcharge")).to_be_visible()


def test_filters_are_folded_on_a_phone_without_scripts(browser, visitor, store):
    submit(store, under("ENG-77", "A", over(40)))
    drain(store)
    tab = Visitor(browser, visitor.url, viewport=PHONE, java_script_enabled=False).open("/")
    fold, menu = tab.locator(".fold summary"), tab.get_by_label("Engagement", exact=True)

    expect(menu).to_be_hidden()
    expect(tab.locator(".rows tbody tr")).to_be_in_viewport(ratio=1)
    fold.click()
    menu.select_option("ENG-77")
    tab.get_by_role("button", name="Filter").click()
    expect(fold).to_have_text("Filters ENG-77")
    expect(menu).to_be_hidden()

    tab.set_viewport_size(DESKTOP)
    expect(menu).to_be_visible()
    expect(fold).to_be_hidden()


def test_one_press_marks_a_message_as_asked_and_overwrites_nobody(visitor, store):
    submit(
        store,
        under("ENG-77", "A 1", over(40), line(receipt=False), claimant="Ann Lee"),
        under("ENG-77", "A2", over(30, date="2026-02-20"), claimant="Ann Lee"),
        under("ENG-77", "B1", over(20), claimant="Bo Ng"),
        under("ENG-77", "B2", over(10, date="2026-02-20"), claimant="Bo Ng"),
    )
    drain(store)

    def marks(claim_id):
        return [(each.mark, each.by) for each in store.claims.markings(claim_id)]

    tab = visitor.open("/queries?engagement=ENG-77")
    ann = tab.get_by_role("region", name="Ann Lee")
    ann.get_by_label("Your name").fill("Rita")
    assert overflow(tab) == 0
    ann.get_by_role("button", name="Mark all as asked").click()
    expect(tab.get_by_role("status")).to_have_text("Marked 3 items as asked.")
    expect(ann).to_have_count(0)
    assert marks("A 1") + marks("A2") == [("asked", "Rita")] * 3
    assert (marks("B1"), visitor.faults) == ([], [])

    mark(store, "B1", Mark.UPHELD, by="Omar", line=1)
    tab.get_by_role("button", name="Mark all as asked").click()
    expect(tab.get_by_role("alert")).to_contain_text("Omar has just marked line 1 of B1 as upheld")
    assert (marks("B1"), marks("B2")) == ([("upheld", "Omar")], [("asked", "Rita")])
