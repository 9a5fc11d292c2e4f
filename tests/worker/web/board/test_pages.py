"""The board's lists, upload and sign-in, over HTTP."""

import html
import io
import re
from decimal import Decimal
from urllib.parse import parse_qs, urlsplit

import openpyxl
import pytest

from adapters.ledger import State
from adapters.readers.base import Allowance
from policy.errors import ErrorCode, NotYetError, WaitReason
from policy.review.concerns import CONCERNS
from policy.terms.engagement import Engagement
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import drain, submit
from tests.support.service import failures
from tests.support.web import API_TOKENS, TOKENS
from worker.web.board import labels
from worker.web.board.pages import attention, queue

MARKUP = "<script>alert(1)</script>"
HEADINGS = "claim_id,engagement_id,date,category,amount,description\n"


@pytest.fixture
def board(serve):
    return serve().client()


@pytest.fixture
def month(store):
    """Three claims to review, one clear, one failed and one waiting."""
    submit(
        store,
        claim("SMALL", line(amount="300.00")),
        claim("LARGE", line(amount="1280.00"), line(receipt=False), client="Acme"),
        claim("POUNDS", line(amount="330.00"), currency="GBP", engagement=terms(currency="GBP")),
        claim("CLEAR"),
        claim("BROKEN", line(date="soon")),
        claim("UNKNOWN", engagement=None, engagement_id="ENG-90"),
    )
    drain(store)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def part(page, name):
    """The words of the section or the navigation that is labelled by this id."""
    pattern = rf'<(section|nav) [^>]*aria-labelledby="{name}">(.*?)</\1>'
    return words(re.search(pattern, page.text, re.DOTALL)[2])


def links(page):
    found = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', page.text, re.DOTALL)
    return [(words(label), html.unescape(url)) for url, label in found]


def link(page, label):
    return next((url for text, url in links(page) if text.startswith(label)), None)


def listed(page):
    urls = (urlsplit(url) for _, url in links(page))
    return [parse_qs(url.query)["id"][0] for url in urls if url.path == "/claim"]


def post(client, url, *, form_on=None, files=None, **fields):
    page = client.get(form_on or url)
    token = re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]
    return client.post(url, data={"csrf_token": token, **fields}, files=files)


def upload(client, files, **options):
    parts = [("files", (name, content)) for name, content in files.items()]
    return post(client, "/upload", files=parts, **options)


def sheet_ids(response, name):
    book = openpyxl.load_workbook(io.BytesIO(response.content))
    headings, *rows = book[name].values
    return {row[headings.index("Claim")] for row in rows}


@pytest.mark.usefixtures("month")
def test_the_queue_is_ordered_by_amount_and_filtered(board):
    expected = {
        "": ["POUNDS", "LARGE", "SMALL"],
        "client=&verdict=&state=": ["POUNDS", "LARGE", "SMALL"],
        "client=example+retail": ["POUNDS", "SMALL"],
        "verdict=RECEIPT-REQUIRED": ["LARGE"],
        "verdict=RECEIPT-REQUIRED&client=Example+Retail": [],
        "verdict=question": [],
        "state=done&client=Acme": ["LARGE"],
        "state=failed": ["BROKEN"],
        "state=waiting": ["UNKNOWN"],
        "state=queued": [],
    }
    assert {query: listed(board.get(f"/?{query}")) for query in expected} == expected
    assert sorted(listed(board.get("/?state=done"))) == ["CLEAR", "LARGE", "POUNDS", "SMALL"]
    assert "No claims match" in board.get("/?client=Nobody").text


@pytest.mark.usefixtures("month")
def test_totals_keep_currencies_apart_and_bars_filter(board):
    page = board.get("/")
    assert part(page, "totals").endswith("GBP 1 claim £50.00 USD 2 claims $1,280.00")
    assert "Over cap 3 to review £50.00 · $1,020.00" in part(page, "chart")

    receipts = board.get(link(page, "Receipt required"))
    assert listed(receipts) == ["LARGE"]
    assert part(receipts, "totals").endswith("Receipt required USD 1 claim $260.00")
    assert link(receipts, "Receipt required") == "/"
    assert part(board.get("/?client=Acme"), "totals").endswith("Acme USD 1 claim $1,260.00")


def test_paging_keeps_the_filter_and_shows_each_claim_once(board, store, monkeypatch):
    monkeypatch.setattr(queue, "PAGE_SIZE", 2)
    for number in range(10):
        client = "A&B" if number % 2 else "Other"
        submit(store, claim(f"EX-{number}", line(amount=f"30{number}.00"), client=client))
    drain(store)
    pages, url = [], "/?client=A%26B"
    while url:
        page = board.get(url)
        pages.append(listed(page))
        url = link(page, "Next page")
    assert pages == [["EX-9", "EX-7"], ["EX-5", "EX-3"], ["EX-1"]]
    assert link(page, "First page") == "/?client=A%26B"


def test_an_empty_queue_says_why(board, store):
    assert "No claims yet" in board.get("/").text
    submit(store, claim())
    assert "1 claim still to be checked" in words(board.get("/").text)
    drain(store)
    assert "Nothing to review 1 claim checked and closed" in words(board.get("/").text)


def test_a_wrong_address_gets_a_page_that_names_the_cause(board):
    causes = {
        "/?state=lost": (422, "The state must be one of queued"),
        "/?verdict=FINE": (422, "The verdict must be one of TERMS-CONFLICT"),
        "/?cursor=nonsense": (422, "The cursor is not one"),
        "/attention?failed=nonsense": (422, "The cursor is not one"),
        "/nowhere": (404, "nothing at this address"),
    }
    for url, (status, cause) in causes.items():
        page = board.get(url)
        assert (page.status_code, page.headers["content-type"][:9]) == (status, "text/html")
        assert cause in page.text


@pytest.mark.usefixtures("month")
def test_attention_gives_reasons_and_replays_every_failure(board, store):
    page = board.get("/attention")
    assert "missing or wrong. Correct it and send it again. lines[0].date" in part(page, "failed")
    assert "ENG-90 is not registered" in part(page, "waiting")
    assert 'action="/claim/replay?id=BROKEN"' in page.text

    replayed = post(board, "/attention/replay", form_on="/attention")
    assert store.claims.get("BROKEN").state is State.QUEUED
    assert "Queued 1 failed claim" in board.get(replayed.headers["location"]).text
    assert "Queued 1 failed claim" not in board.get("/attention").text
    drain(store)
    assert [each["claim_id"] for each in failures(store)] == ["BROKEN", "BROKEN"]


def test_attention_pages_through_failures(board, store, monkeypatch):
    monkeypatch.setattr(attention, "PAGE_SIZE", 2)
    submit(store, *(claim(f"EX-{number}", line(date="soon")) for number in range(3)))
    drain(store)
    first = board.get("/attention")
    second = board.get(link(first, "Next page"))
    assert sorted(listed(first) + listed(second)) == ["EX-0", "EX-1", "EX-2"]


def test_the_budget_shows_what_workers_spent_whatever_the_board_is_set_to(board, store):
    idle = part(board.get("/attention"), "budget")
    assert "embedded reader makes no hosted calls" in idle
    assert "No worker has started" in idle

    allowance = Allowance(1, Decimal(5))
    store.gate.announce(allowance)
    store.budget(allowance).reserve(Decimal("0.0031"))
    assert "Hosted calls 1 of 1 Cost $0.0031 of $5.00" in part(board.get("/"), "budget")

    with pytest.raises(NotYetError):
        store.budget(allowance).reserve(Decimal(0))
    assert "budget is used up, so claims that need the model wait" in words(board.get("/").text)
    store.gate.pause()
    assert "paused until expensecheck resume" in part(board.get("/attention"), "budget")


def test_an_upload_accounts_for_every_file_and_row(board, store):
    submit(store, claim("OLD"), claim("NEWER", source_version=2))
    rows = "A,ENG-77,2026-02-10,hotel,200.00,Hotel\nB,ENG-77,2026-02-10,hotel,twelve,Hotel\n"
    files = {
        "march.csv": f"{HEADINGS}{rows}Total,,,,200.00,\n",
        "again.json": payload(claim("OLD")),
        "late.json": payload(claim("NEWER", source_version=1)),
        "empty.csv": b"",
    }
    page = upload(board, files)
    text = words(page.text)
    assert "1 claim accepted for checking" in text
    assert "2 files could not be read in full" in text
    assert "march.csv 1 accepted 1 could not be read 1 remark" in text
    assert "B row 3: amount: 'twelve' is not an amount" in text
    assert "row 4: passed over: a total" in text
    assert "again.json 1 repeat" in text
    assert "a later source_version of NEWER is already here" in text
    assert "empty.csv Could not be read" in text
    assert listed(page) == ["A", "OLD"]
    assert (store.claims.get("A").state, store.claims.get("B")) == (State.QUEUED, None)


def test_read_options_settle_what_a_file_leaves_open(board, store):
    store.terms.add("ENG-77", Engagement.model_validate(terms(engagement_id="ENG-77")))
    files = {"trip.csv": "claim_id;date;category;Brutto\nA;01/02/2026;hotel;1.250\n"}
    assert "Could not be read" in upload(board, files).text

    options = {"date_order": "dmy", "decimal_mark": ",", "columns": 'Amount="Brutto"\r\n'}
    page = upload(board, files, engagement="ENG-77", **options)
    assert "ENG-77" not in page.text  # No option is carried over to the next upload.
    drain(store)
    (checked,) = store.claims.get("A").result.lines
    assert (str(checked.date), checked.amount) == ("2026-02-01", 1250)


def test_an_upload_with_a_wrong_option_or_no_file_sends_nothing(board, store):
    files = {"march.csv": f"{HEADINGS}A,ENG-77,2026-02-10,hotel,200.00,Hotel\n"}
    assert "Choose at least one file" in upload(board, {}).text
    assert "as field=heading" in upload(board, files, columns="amount").text
    assert "the presets are" in upload(board, files, mapping="mine.yaml").text
    assert "not a known text encoding" in upload(board, files, encoding="runes").text
    assert not any(store.claims.counts().values())


@pytest.mark.usefixtures("month")
def test_the_workbook_follows_the_queue_and_keeps_failures(board):
    def download(page_url):
        return board.get(link(board.get(page_url), "Download workbook"))

    to_review = download("/")
    assert to_review.headers["content-disposition"].endswith('.xlsx"')
    assert sheet_ids(to_review, "All lines") == {"LARGE", "POUNDS", "SMALL"}
    assert sheet_ids(to_review, "Not checked") == {"BROKEN", "UNKNOWN"}
    assert sheet_ids(download("/?client=Acme"), "All lines") == {"LARGE"}
    assert "CLEAR" in sheet_ids(download("/?state=done"), "All lines")


def test_markup_is_shown_as_text(board, store):
    odd_id = f'../"{MARKUP}?a=1&b#c'
    submit(
        store,
        claim(odd_id, line(amount="300.00"), client=f'">{MARKUP}', claimant=MARKUP),
        claim(f"failed {MARKUP}", line(date=MARKUP)),
        claim("waiting", engagement=None, engagement_id=MARKUP),
    )
    drain(store)
    rows = f"{HEADINGS}{MARKUP},ENG-77,2026-02-10,hotel,{MARKUP},Hotel\n"
    pages = [
        board.get("/"),
        board.get("/", params={"client": MARKUP}),
        board.get("/attention"),
        upload(board, {"<img src=x>.csv": rows}, columns=f"description=</textarea>{MARKUP}"),
        upload(board, {"<img src=x>.csv": rows}),
    ]
    for page in pages:
        assert MARKUP in words(page.text)
        assert MARKUP not in page.text
        assert "<img src=x>" not in page.text
    assert listed(pages[0]) == [odd_id]


@pytest.mark.usefixtures("month")
def test_no_page_offers_a_decision(board):
    for url in ("/", "/?state=done", "/attention", "/upload"):
        assert not re.search(r"\b(approve|pay|reject)", words(board.get(url).text), re.IGNORECASE)


def test_every_verdict_and_reason_has_words():
    assert all(map(labels.verdict, CONCERNS))
    assert all(map(labels.reason, (*ErrorCode, *WaitReason)))


def test_signing_in_leads_back_to_the_page_that_was_asked_for(serve):
    client = serve(api_tokens=API_TOKENS).client()
    form = client.get(client.get("/?state=failed").headers["location"])
    onward = html.unescape(re.search(r'name="next" value="([^"]*)"', form.text)[1])

    for token in ("wrong-token", TOKENS["sam"]):
        refused = post(client, "/sign-in", token=token, next=onward)
        assert refused.status_code == 403
        assert token not in refused.text

    signed_in = post(client, "/sign-in", token=TOKENS["rita"], next=onward)
    assert signed_in.headers["location"] == "/?state=failed"
    assert "rita Sign out" in words(client.get("/").text)

    post(client, "/sign-out", form_on="/")
    assert client.get("/workbook.xlsx").headers["location"].startswith("/sign-in")


def test_signing_in_never_leads_to_another_site(serve):
    site = serve(api_tokens=API_TOKENS)
    for onward in ("https://a.invalid", "//a.invalid", "/\\a.invalid", "/\t/a.invalid"):
        response = post(site.client(), "/sign-in", token=TOKENS["ada"], next=onward)
        assert response.headers["location"] == "/"


def test_without_tokens_there_is_no_sign_in(board):
    assert board.get("/sign-in").headers["location"] == "/"
    assert "Sign out" not in board.get("/").text
