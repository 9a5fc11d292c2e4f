"""The preview of an upload, and settling what failed or waits."""

import html
import io
import re

import openpyxl
import pytest

from adapters.formats import Limits
from adapters.ledger import keys
from adapters.ledger.web.uploads import LIFE_SECONDS, MOST_WAITING
from policy.terms.engagement import Engagement
from tasks.erase import erase
from tests.support.claims import claim, terms
from tests.support.ledger import drain, submit
from tests.support.web import API_TOKENS, TOKENS

HEADINGS = "claim_id,engagement_id,date,category,amount,description,attachments\n"
HOTEL = "A,ENG-77,2026-02-10,hotel,200.00,Hotel in Leeds,a.pdf\n"
RECEIPT = b"%PDF-1.4"
MARCH = (
    "claim_id,engagement_id,date,category,Outlay,description\n"
    "A,ENG-77,2026-02-10,hotel,3OO.00,Hotel in <b>Leeds</b>\n"
    "B,ENG-77,someday,hotel,90.00,Hotel in York\n"
    ",,2026-02-12,ZZ9,20.00,Sundries\n"
    "C,ENG-99,2026-02-13,hotel,100.00,Hotel in Hull\n"
)


@pytest.fixture(autouse=True)
def registered(store):
    store.terms.add("ENG-77", Engagement.model_validate(terms(engagement_id="ENG-77")))


@pytest.fixture
def board(serve):
    return serve().client()


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


def hidden(page, name):
    return re.search(rf'name="{name}" value="([^"]+)"', page.text)[1]


def start(board, *files):
    token = {"csrf_token": hidden(board.get("/upload"), "csrf_token")}
    parts = [("files", each) for each in files]
    return board.post("/upload/start", data=token, files=parts, follow_redirects=True)


def press(board, page, action, **fields):
    shown = {name: hidden(page, name) for name in ("csrf_token", "seen", "file")}
    return board.post(page.url, data={"action": action} | shown | fields, follow_redirects=True)


def stored_lines(store, claim_id):
    drain(store)
    return store.claims.get(claim_id).result.lines


def test_nothing_is_stored_until_the_upload_is_confirmed(board, store):
    page = start(board, ("a.pdf", RECEIPT), ("m.csv", HEADINGS + HOTEL))

    assert "1 claim and 1 receipt will be stored" in words(page)
    assert (store.claims.get("A"), store.redis.keys(keys.receipt("*"))) == (None, [])
    waiting = store.redis.keys(f"{keys.PREFIX}upload*")
    assert [0 < store.redis.ttl(key) <= LIFE_SECONDS for key in waiting] == [True] * 3

    assert "1 receipt attached" in words(press(board, page, "store"))
    assert len(store.redis.keys(keys.receipt("*"))) == 1
    assert store.redis.keys(f"{keys.PREFIX}upload*") == []
    assert "no longer waits" in words(press(board, page, "store"))


@pytest.mark.parametrize("heading", ["claim_id", "claimant"])
def test_lines_are_sorted_and_a_stored_receipt_is_said_to_be_kept(board, heading):
    top = HEADINGS.replace("claim_id", heading) + HOTEL
    taxi, meal = "A,ENG-77,2026-02-11,taxi,{},Taxi,\n", "A,ENG-77,2026-02-12,meals,9.00,Lunch,b.pdf"
    press(board, start(board, ("m.csv", top + taxi.format(20)), ("a.pdf", RECEIPT)), "store")
    page = start(board, ("m.csv", top + taxi.format(25) + meal))

    assert "1 new line 1 repeated 1 changed" in words(page)
    assert "line 2: amount was 20, now 25" in words(page)
    for text in (words(page), words(press(board, page, "store"))):
        assert re.search(r"the stored receipt a.pdf of \S+ is kept", text)
        assert re.findall(r"receipt (\S+) of \S+ is left out", text) == ["b.pdf"]


def test_what_was_not_shown_is_not_stored(board, store):
    page = start(board, ("m.csv", HEADINGS + HOTEL))
    assert "look again" in words(press(board, page, "store", **{"column:description": "="}))
    page = press(board, page, "read")
    submit(store, claim("A"))
    theirs = store.claims.payload("A")

    assert "look again" in words(press(board, page, "store"))
    assert store.claims.payload("A") == theirs


def test_a_workbook_row_is_mended_under_a_name_and_an_error_keeps_what_was_typed(board, store):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["claim_id", "engagement_id", "date", "category", "amount"])
    book.active.append(["A", "ENG-77", "soon", "hotel", 300.5])
    book.save(saved)
    page = start(board, ("m.xlsx", saved.getvalue()))
    typed = {
        "row": "Sheet row 2",
        "cell:Sheet row 2": ["A", "ENG-77", "2026-02-10", "hotel", "300.5"],
    }

    for wrong, said in [({}, "Give your name"), ({"by": "Jo", "encoding": "runes"}, "encoding")]:
        refused = press(board, page, "read", **typed, **wrong)
        assert (refused.status_code, said in words(refused)) == (422, True)
        assert 'value="2026-02-10"' in refused.text
    assert "unreadable" in words(press(board, page, "read", **typed, by="Jo", undo="Sheet row 2"))
    press(board, press(board, page, "read", **typed, by="Jo"), "store")

    [line] = stored_lines(store, "A")
    assert (line.source, line.amount) == ("Sheet row 2, mended by Jo", 300.5)
    assert re.fullmatch(r".*soon.* \[mended by Jo to: .*2026-02-10.*\]", line.citation)


def test_waiting_uploads_are_bounded_and_erased(store):
    first, *rest = (store.uploads.add([b"x"], "{}", 100) for _ in range(MOST_WAITING + 1))
    assert (store.uploads.get(first), all(map(store.uploads.get, rest))) == (None, True)
    large = store.uploads.add([b"x" * 99], "{}", 100)
    assert list(filter(store.uploads.get, rest)) == rest[-1:]

    erase(store, Limits(), "Ann Other", by="ada")
    assert store.uploads.get(large) is None


def test_an_upload_waits_for_its_sender_alone(serve):
    site = serve(api_tokens=API_TOKENS)
    rita, ada = site.client(), site.client()
    for name, browser in {"rita": rita, "ada": ada}.items():
        token = hidden(browser.get("/sign-in"), "csrf_token")
        browser.post("/sign-in", data={"token": TOKENS[name], "csrf_token": token})
    page = start(rita, ("m.csv", HEADINGS + HOTEL))

    assert (rita.get(page.url).status_code, ada.get(page.url).status_code) == (200, 303)


def test_a_dry_run_of_the_api_stores_nothing(board, store):
    query = {"name": "m.csv", "column": "amount=Outlay"}
    shown = board.post("/v1/files/dry-run", params=query, content=MARCH).json()

    assert shown["tables"][0]["columns"]["amount"] == "Outlay"
    assert [each["place"] for each in shown["bad_rows"]] == ["row 2", "row 3"]
    assert (shown["new_lines"], shown["unknown_engagements"]) == (1, ["ENG-99"])
    assert store.claims.get("C") is None
    by_path = board.post("/v1/files/dry-run", params=query | {"mapping": "m.yaml"}, content=MARCH)
    assert "the presets are" in by_path.text


def test_the_preview_names_the_columns_that_a_rule_needs_and_the_file_lacks(board):
    lacking = start(board, ("m.csv", HEADINGS + HOTEL))
    whole = start(board, ("m.csv", f"markup,receipt,approval,{HEADINGS},yes,,{HOTEL}"))

    assert "No column for approval, surcharge" in words(lacking)
    assert "No column for" not in words(whole)


def test_an_upload_is_signed_by_its_reviewer_whose_name_a_submitter_is_not_told(serve, store):
    site = serve(api_tokens=API_TOKENS)
    sam, rita = site.client("sam"), site.client()
    token = hidden(rita.get("/sign-in"), "csrf_token")
    rita.post("/sign-in", data={"token": TOKENS["rita"], "csrf_token": token})
    sam.post("/v1/claims", json=claim("A"))

    for amount, is_from_another in [("200.00", True), ("210.00", False)]:
        page = start(rita, ("m.csv", HEADINGS + HOTEL.replace("200.00", amount)))
        assert ("another sender" in words(page)) is is_from_another
        press(rita, page, "store")
        drain(store)

    told = {x: site.client(x).get("/v1/versions/A").text for x in ("sam", "ada")}
    assert [(text.count('"sam"'), text.count('"rita"')) for text in told.values()] == [
        (1, 0),
        (1, 2),
    ]
