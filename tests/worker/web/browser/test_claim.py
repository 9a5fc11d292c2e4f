"""A claim's page in Chromium: reading it, answering it and replaying it."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from evals.provider import raw_text, reading, readings
from tests.support.browser import PHONE, line_on, overflow
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import drain, submit
from tests.support.service import enqueue, hosted, results, until

pytestmark = pytest.mark.heavy

DOUBTFUL = claim(
    "2026/EX 1",
    line(),
    line(amount="780.00", description="Leeds, three nights for the stock count"),
    line(amount="300.00"),
)
MARKUP = "\"'><img src=x onerror=alert(1)><samp>{}"
ACTIONS_NEVER_OFFERED = re.compile(r"\b(approve|pay|reject|refuse|waive|decline)\b", re.IGNORECASE)


@pytest.fixture
def unsure_worker(start_worker, provider):
    """It asks whether line 2 of `DOUBTFUL` covers three nights."""
    doubt = reading(2, "hotel", 3, "three nights", sure=False)
    provider.respond = lambda _: readings(reading(1, "hotel", 1), doubt, reading(3, "hotel", 1))
    return start_worker(**hosted(provider)).ready()


@pytest.fixture
def doubtful(store, unsure_worker):
    enqueue(store, DOUBTFUL)
    until(store, done=1)
    return url_of(DOUBTFUL["claim_id"])


def url_of(claim_id, **query):
    return f"/claim?{urlencode({'id': claim_id} | query)}"


def upload(tab, name, content):
    tab.goto("/upload")
    chosen = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    tab.get_by_label("Files of claims").set_input_files(chosen)
    tab.get_by_role("button", name="Preview").click()
    tab.get_by_role("button", name="Store and check").click()
    expect(tab.get_by_role("link", name="Go to the queue")).to_be_visible()


def last_published(store, number):
    result = results(store)[-1]
    read = result["lines"][number - 1]
    return result["revision"], result["cause"], read["answered_by"], read["covered_units"]


@pytest.mark.parametrize("scripts", [True, False], ids=["javascript", "no-javascript"])
def test_upload_queue_claim_answer_and_a_new_revision(store, visit, unsure_worker, scripts):
    _, tab = visit(java_script_enabled=scripts)
    upload(tab, "claim.json", payload(DOUBTFUL))
    until(store, done=1)
    tab.get_by_role("link", name="Go to the queue").click()
    tab.get_by_role("link", name="2026/EX 1").click()

    asked = line_on(tab, 2)
    expect(asked.locator("mark")).to_have_text("three nights")
    expect(asked).to_contain_text("1 night × $280.00 = $280.00; charged $780.00")
    asked.get_by_role("button", name="hotel, 3 nights").click()

    expect(asked).to_contain_text("3 nights × $280.00 = $840.00; charged $780.00")
    expect(asked).to_be_focused()
    expect(tab.get_by_role("region", name="History")).to_contain_text("rita read line 2")
    assert last_published(store, 2) == (2, "answered", "rita", 3)
    assert [each["amount_at_issue_total"] for each in results(store)] == ["520.00", "20.00"]


def test_answering_and_correcting_from_the_keyboard(store, visit, doubtful):
    _, tab = visit(doubtful)
    expect(tab.get_by_text("next to look at")).to_be_visible()
    for key, number in [("j", 1), ("j", 2), ("j", 3), ("k", 2), ("k", 1), ("n", 2)]:
        tab.keyboard.press(key)
        expect(line_on(tab, number)).to_be_focused()

    # While the reviewer types, a key neither answers nor moves.
    for key in ("c", "Tab", "1", "j"):
        tab.keyboard.press(key)
    expect(line_on(tab, 2).get_by_label("Units")).to_be_focused()
    tab.keyboard.press("Escape")
    tab.keyboard.press("2")
    expect(line_on(tab, 2)).to_contain_text("Answered by rita")
    assert last_published(store, 2) == (2, "answered", "rita", 1)

    expect(line_on(tab, 2)).to_be_focused()
    tab.wait_for_load_state()
    for key in ("j", "c", "Tab", "2", "Enter"):
        tab.keyboard.press(key)
    expect(line_on(tab, 3)).to_contain_text("2 nights × $280.00 = $560.00; charged $300.00")
    assert last_published(store, 3) == (3, "answered", "rita", 2)

    tab.wait_for_load_state()
    tab.keyboard.press("]")
    expect(tab.get_by_role("status")).to_have_text("That was the last claim in the queue.")


def test_an_admin_maps_an_unknown_code_for_every_claim(store, site, visit, start_worker):
    site.client("ada").put("/v1/engagements/ENG-77", json=terms())
    coded = line(category="X-99", description="Visit")
    submit(store, *(claim(name, coded, engagement=None) for name in "AB"))
    start_worker().ready()
    until(store, done=2)
    _, reviewer = visit(url_of("B"))
    expect(reviewer.get_by_role("group", name="Question on line 1")).to_be_visible()
    expect(reviewer.get_by_text("map X-99")).to_have_count(0)

    _, admin = visit(url_of("A"), "ada")
    admin.get_by_text("or map its code").click()
    admin.get_by_label("Category").select_option("hotel")
    admin.get_by_role("button", name="Save, and map X-99 in the terms").click()

    expect(line_on(admin, 1)).to_contain_text("Answered by ada")
    expect(admin.get_by_text("map X-99")).to_have_count(0)
    until(store, done=2)
    [other] = [each for each in results(store) if each["claim_id"] == "B"][-1]["lines"]
    assert (other["coded_category"], other["questions"]) == ("hotel", [])


def test_a_stale_answer_from_a_second_tab(store, visit, doubtful):
    visitor, first = visit(doubtful)
    second = visitor.open(doubtful)
    first.get_by_role("button", name="hotel, 3 nights").dblclick()
    expect(line_on(first, 2)).to_contain_text("Answered by rita")

    second.get_by_role("button", name="hotel, 1 night").click()
    expect(second.get_by_role("alert")).to_contain_text("Your answer was not recorded")
    expect(second.get_by_role("alert")).to_be_in_viewport()
    expect(line_on(second, 2)).to_contain_text("3 nights × $280.00")
    assert last_published(store, 2) == (2, "answered", "rita", 3)
    # Chromium itself logs every error status.
    assert "409" in visitor.faults.pop()


def test_the_page_follows_an_answer_that_no_worker_takes_at_once(store, visit, start_worker):
    submit(store, claim("EX-1", *[line()] * 14, line(category="MISC-90")))
    drain(store)
    _, tab = visit(url_of("EX-1"))
    tab.get_by_role("button", name="hotel", exact=True).click()
    expect(tab.get_by_role("status")).to_contain_text("This page refreshes itself.")
    start_worker()
    expect(line_on(tab, 15)).to_contain_text("Answered by rita")
    expect(line_on(tab, 15)).to_be_focused()
    expect(line_on(tab, 15)).to_be_in_viewport()


@pytest.mark.parametrize("on_its_page", [True, False], ids=["claim", "attention"])
def test_a_failed_claim_is_replayed(store, visit, start_worker, provider, on_its_page):
    provider.script(raw_text("Sorry."), raw_text("Still sorry."))
    start_worker(**hosted(provider))
    enqueue(store, claim("EX-1"))
    until(store, failed=1)
    _, tab = visit("/attention")
    if on_its_page:
        tab.get_by_role("link", name="EX-1").click()
        expect(tab.get_by_text("invalid-reply")).to_be_visible()
    tab.get_by_role("button", name="Replay" if on_its_page else "Replay EX-1").click()
    outcome = "All lines are within" if on_its_page else "Nothing needs attention"
    expect(tab.get_by_text(outcome)).to_be_visible()
    until(store, done=1, failed=0)
    assert [(each["revision"], each["cause"]) for each in results(store)] == [(1, "replayed")]


def test_every_page_shows_markup_as_text_fits_a_phone_and_offers_no_decision(
    store, visit, start_worker
):
    names = "id", "claimant", "client", "description", "merchant", "file"
    said = {name: MARKUP.format(name) for name in names}
    people = {"claimant": said["claimant"], "client": said["client"]}
    checked = claim(
        said["id"],
        line(description=f"{said['description']} {'w' * 300}", amount="123456789012.00"),
        line(category=MARKUP.format("code"), merchant=said["merchant"], attachments=[said["file"]]),
        engagement=terms(firm_policy=[{"category": "hotel", "cap": "300.00"}]),
        stated_total="1.00",
        **people,
    )
    failed = claim(f"{said['id']}-failed", line(amount="<samp>"), **people)
    waiting = claim(f"{said['id']}-{'w' * 120}", engagement=None, **people)
    file_name = "<img src=x onerror=alert(1)><samp>.json"
    start_worker()
    _, tab = visit(viewport=PHONE)

    def inspect(*texts):
        for words in texts:
            expect(tab.get_by_role("main")).to_contain_text(words)
        assert tab.locator("samp, img[src=x]").count() == 0, tab.url
        tab.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
        assert overflow(tab) == 0, tab.url
        controls = tab.locator("a, button, summary, option, label").all_text_contents()
        assert controls
        assert not list(filter(ACTIONS_NEVER_OFFERED.search, controls)), tab.url

    upload(tab, file_name, payload(checked))
    inspect(file_name, said["id"])
    enqueue(store, failed, waiting)
    until(store, done=1, failed=1, waiting=1)
    for path, texts in {
        "/": [said["id"], said["claimant"], said["client"]],
        "/attention": [failed["claim_id"], waiting["claim_id"]],
        url_of(failed["claim_id"]): [failed["claim_id"], "'<samp>' is not a plain number"],
        url_of(waiting["claim_id"]): [waiting["claim_id"], *people.values()],
        url_of(said["id"]): [*said.values(), MARKUP.format("code")],
    }.items():
        tab.goto(path)
        inspect(*texts)

    line_on(tab, 2).get_by_role("button", name="meals", exact=True).click()
    expect(line_on(tab, 2)).to_contain_text("Answered by rita")
    tab.get_by_role("link", name="Revision 1").click()
    inspect("read-only", *said.values())


def test_the_watch_on_the_browser_sees_a_breach_of_the_content_security_policy(visit):
    visitor, tab = visit()
    with tab.expect_console_message():
        tab.evaluate("document.body.setAttribute('style', 'color: red')")
    assert "Content Security Policy" in visitor.faults.pop()


def test_a_reviewer_reads_the_clients_clause_and_supplies_what_was_missing(
    visit, store, start_worker
):
    words = MARKUP.format("In London the limit is $350")
    hotel = {"category": "hotel", "reimbursable": True}
    schedule = [
        hotel | {"when": {"city": "London"}, "cap": 350, "basis": {"section": "7", "quote": words}},
        hotel | {"cap": 280},
    ]
    stay = line(amount="400.00", receipt=False, description="Hotel")
    start_worker().ready()
    enqueue(store, claim("EX-1", stay, engagement=terms(schedule=schedule, firm_policy=[])))
    until(store, done=1)
    visitor, tab = visit(url_of("EX-1"))
    card = tab.locator("#line-1")
    expect(card.locator(".outcomes li")).to_contain_text(["$50.00 at issue", "$120.00 at issue"])
    expect(card).to_contain_text("Once mended, $280.00 would still be at issue.")

    card.get_by_label("City").fill("London")
    card.get_by_label("City").press("Enter")
    expect(card).to_contain_text("rita supplied city London")
    expect(card.locator("dd q")).to_have_text(words)
    expect(card).to_contain_text("1 night × $350.00")
    expect(card).not_to_contain_text("per-unit-cap")

    for content, shown in [(b"notes", "it is not a PDF"), (b"%PDF-1.4", "rita supplied a receipt")]:
        file = {"name": "folio.pdf", "mimeType": "application/pdf", "buffer": content}
        card.get_by_label("Receipt").set_input_files(file)
        card.get_by_role("button", name="Supply").click()
        expect(tab.locator("main")).to_contain_text(shown)
    expect(card).not_to_contain_text("Once mended")
    assert "422" in visitor.faults.pop()  # The browser logs the refusal of the wrong file.

    card.get_by_role("button", name="Take back").click()
    expect(card).to_contain_text("Which city was this in?")
    expect(tab.locator(".history")).to_contain_text("What was said of line 1 was taken back.")
    tab.set_viewport_size(PHONE)
    assert overflow(tab) == 0
