"""Narrowing the queue, working through it, and an engagement's month, over HTTP."""

import html
import io
import re

import openpyxl
import pytest

from policy.errors import CheckError
from policy.review.marks import Mark
from policy.terms.engagement import Engagement
from tasks.review.marks import mark
from tasks.terms import register_terms
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit
from tests.worker.web.board.test_pages import link, listed, part, post, words
from worker.web.board.pages import queue

CEILING = {"ceiling": {"limits": [{"amount": "9000.00"}]}}


@pytest.fixture
def board(serve):
    return serve().client()


def register(store, engagement_id="ENG-77", client="Harbor & Pine", **changes):
    stated = terms(engagement_id=engagement_id, client=client, **changes)
    return register_terms(store, [Engagement.model_validate(stated)])


def under(engagement_id, claim_id, *lines, **changes):
    named = {"engagement": None, "engagement_id": engagement_id, "client": None}
    return claim(claim_id, *lines, **named | changes)


def over(excess, **changes):
    return line(amount=f"{280 + excess}.00", **changes)


@pytest.fixture
def month(store):
    register(store, audit=CEILING)
    register(store, "ENG-78", "Quiet Ltd")
    submit(
        store,
        under("ENG-77", "A", over(10), line(receipt=False), claimant="Ann Lee"),
        under("eng-77", "B", over(40), claimant="Bo Ng", client="Harbour and Pine Inc"),
        under("ENG-77", "C", over(20, date="2026-01-30"), line(date="2026-03-02"), claimant="Cy"),
        under("ENG-78", "CLEAR"),
        under("ENG-77", "BROKEN", line(date="soon")),
        under("ENG-90", "HELD", client="Harbor and Pine"),
        under("ENG-91", "NOBODY'S"),
        claim("OTHER", over(30), engagement_id="ENG-5"),
    )
    drain(store)


def sheets(response):
    return {x.title: list(x.values) for x in openpyxl.load_workbook(io.BytesIO(response.content))}


@pytest.mark.usefixtures("month")
def test_the_queue_is_narrowed_and_its_total_is_that_of_its_rows(board):
    expected = {
        "": (["A", "B", "OTHER", "C"], "360.00"),
        "client=harbor+and+pine.": (["A", "B", "C"], "330.00"),
        "engagement=Eng-77&verdict=OVER-CAP": (["B", "C", "A"], "70.00"),
        "verdict=OVER-CAP": (["B", "OTHER", "C", "A"], "100.00"),
        "claimant=ann++LEE": (["A"], "270.00"),
        "engagement=ENG-77&spent_from=2026-02-01&spent_to=2026-02-28": (["A", "B"], "310.00"),
        "spent_to=2026-01-30": (["C"], "20.00"),
    }
    for query, (ids, total) in expected.items():
        page = board.get(f"/?{query}")
        rows = re.findall(r'class="amount">\$([\d.]+)', page.text)
        assert (listed(page), f"{sum(map(float, rows)):.2f}") == (ids, total), query
        assert part(page, "totals").endswith(f"${total}")
    choices = re.search(r'name="client".*?</select>', page.text, re.DOTALL)[0]
    assert choices.count("Pine</option>") == 1
    assert "Quiet Ltd" in choices
    assert "must be like 2026-03-31" in board.get("/?spent_to=soon").text


@pytest.mark.usefixtures("month")
def test_marks_move_claims_between_the_tabs(board, store):
    mark(store, "A", Mark.UPHELD, by="R", line=2)
    mark(store, "B", Mark.ASKED, by="R", line=1)
    mark(store, "C", Mark.UPHELD, by="R", line=1)

    page = board.get("/")
    assert listed(page) == ["OTHER", "A"]
    assert part(page, "totals").endswith("2 claims $40.00")
    waiting = board.get(link(page, "Waiting for a reply"))
    assert (listed(waiting), part(waiting, "totals")[-14:]) == (["B"], "1 claim $40.00")
    assert listed(board.get(link(page, "Closed today"))) == ["C", "CLEAR"]


@pytest.mark.usefixtures("month")
def test_next_keeps_to_the_filter_and_to_the_place_where_the_claim_was_found(board, store):
    def following(claim_id):
        return board.get("/claim/next", params={"id": claim_id}).headers["location"]

    row = link(board.get("/?engagement=ENG-77&verdict=OVER-CAP"), "B")
    board.get(row)
    mark(store, "B", Mark.UPHELD, by="R", line=1)
    assert following("B") == "/claim?id=C"
    board.get(row)  # The Back button.
    assert [following(name) for name in "BCA"] == [
        *("/claim?id=C", "/claim?id=A"),
        "/?engagement=ENG-77&verdict=OVER-CAP",
    ]


def test_currencies_are_ranked_at_reference_rates_or_else_grouped(
    serve, store, tmp_path, monkeypatch
):
    monkeypatch.setattr(queue, "PAGE_SIZE", 1)
    for name in ("JPY 3000", "USD 100", "GBP 90", "USD 10", "AED 500"):
        code, excess = name.split()
        submit(
            store, claim(name, over(int(excess)), currency=code, engagement=terms(currency=code))
        )
    drain(store)
    rates = tmp_path / "rates.csv"
    rates.write_text("Date,USD,JPY,GBP\n2026-02-10,1.2,180,0.8\n")

    def walk(**settings):
        board, url, found = serve(**settings).client(), "/", []
        while url:
            found += listed(page := board.get(url))
            url = link(page, "Next page")
        return found

    assert walk(ecb_rates=rates) == ["GBP 90", "USD 100", "JPY 3000", "USD 10", "AED 500"]
    grouped = ["AED 500", "GBP 90", "JPY 3000", "USD 100", "USD 10"]
    assert walk(ecb_rates=tmp_path / "absent.csv") == grouped


@pytest.mark.usefixtures("month")
def test_the_workbook_follows_the_filter_and_names_what_was_not_checked(board):
    page = board.get("/?client=Harbor+%26+Pine&verdict=RECEIPT-REQUIRED")
    book = sheets(board.get(link(page, "Download workbook")))
    assert [row[0] for row in book["Claims"][1:]] == ["A"]
    not_checked = {row[0]: row[1] for row in book["Not checked"][1:]}
    assert not_checked == {"BROKEN": "invalid-claim", "HELD": "waiting"}
    remarks = " ".join(row[0] or "" for row in book["Summary"])
    assert "At issue under Receipt required and not yet settled: $260.00" in remarks
    assert "1 claim of no known client" in remarks


def test_the_queue_and_the_workbook_show_what_is_at_issue_once_mended(board, store):
    submit(store, claim("A", over(100, receipt=False)))
    drain(store)
    assert "$100.00 1 of 1 line $280.00 once mended" in words(board.get("/").text)
    assert "Once mended, $280.00" in str(sheets(board.get("/workbook.xlsx"))["Queries"])


def test_an_id_in_another_letter_case_is_woken_by_its_terms(store):
    submit(store, under("eng-77", "A"))
    drain(store)
    assert store.claims.get("A").state == "waiting"
    register(store)
    drain(store)
    assert store.claims.get("A").result.engagement_id == "ENG-77"
    with pytest.raises(CheckError, match="ENG-77 is registered already"):
        register(store, "Eng-77")


@pytest.mark.usefixtures("month")
def test_like_items_are_marked_together_but_not_over_a_colleague(board, store):
    url = "/items?engagement=ENG-77&verdict=OVER-CAP"
    page = board.get(url)
    items = re.findall(r'name="item" value="([^"]+)"', page.text)
    group = html.unescape(re.search(r'name="group" value="([^"]+)"', page.text)[1])
    assert [each.split()[1] for each in items] == ["B", "C", "A"]

    refused = post(board, url, item=items[:2], group=group, mark="set-aside", by="Rita")
    assert refused.status_code == 422
    assert (refused.text.count(" checked>"), 'value="Rita"' in refused.text) == (2, True)

    mark(store, "C", Mark.ASKED, by="Sam", line=1)
    reply = post(board, url, item=items, mark="set-aside", reason="Agreed", by="Rita")
    assert reply.status_code == 409
    assert "Marked 2 items as set aside. Sam has just marked line 1 of C" in words(reply.text)
    assert [store.claims.get(x).review_state for x in "ABC"] == ["open", "closed", "waiting"]


@pytest.mark.usefixtures("month")
def test_an_engagements_month_adds_up_and_counts_every_spelling(board, store):
    mark(store, "B", Mark.UPHELD, by="R", line=1)
    page = board.get("/engagement?id=eng-77&month=2026-02")
    assert (
        "Received 2 3 $870.00 Open 1 2 $550.00 Waiting for a reply 0 0 – Closed 1 1 $320.00"
    ) in part(page, "month")
    assert "$1,430.00 of $9,000.00" in part(page, "ceilings")
    assert "1 claim that failed" in words(page.text)
    assert listed(board.get(link(page, "Open"))) == ["A"]

    latest = board.get("/v1/months/ENG-77").json()
    assert latest["first_day"] == "2026-03-01"
    assert latest["open"] == {"claims": 1, "lines": 1, "amounts": {"USD": "260.00"}}
    assert board.get("/engagement?id=ENG-0").status_code == 404
    assert board.get("/engagement?id=ENG-77&month=March").status_code == 422


def test_lines_that_are_not_fully_checked_are_grouped_by_the_cause(board, store):
    schedule = [{"category": x, "reimbursable": True, "cap": None} for x in ("hotel", "meals")]
    register(store, unlisted="ask", schedule=schedule, firm_policy=[])
    lunch = line(category="meals", amount="20.00", description="Lunch")
    taxi = line(category="ground-transport", amount="20.00", description="Taxi")
    submit(store, under("ENG-77", "A", line(), lunch, taxi, not_supplied=["surcharge"]))
    drain(store)

    page = words(board.get("/items").text)

    assert "Not fully checked ENG-77 2 items The input has no field for: surcharge." in page
    assert "Ground transport ENG-77 1 item The terms do not list this category." in page
