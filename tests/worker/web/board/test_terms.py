"""Drafts on the board, over HTTP. The test stands in for the worker that is woken."""

import re
from html import unescape
from pathlib import Path

import pytest

from adapters.documents import DocumentLimits
from adapters.formats import Limits
from adapters.ledger.letters.documents import KeptDocuments
from adapters.letters.keyless.extractor import KeylessExtractor
from tasks.letters.draft_task import DraftReader
from tasks.terms import read_terms, register_terms, terms_history
from tasks.terms.documents import digest_of
from tasks.terms.drafts import proposed_terms, start_draft
from tasks.terms.editing import edit, part_of
from tasks.terms.fields import value_at
from tasks.terms.forms import FORMS
from tests.support.attached import pdf
from tests.support.claims import claim
from tests.support.ledger import drain, submit

LETTER = b"""# Engagement letter ENG-5

Dear Ms Reed, this letter confirms your engagement and its terms. Invoices are in US dollars.

## 4. Expenses

We will pay up to $240 a night for a hotel room.

Meals are limited to $80 per person per day.

Meals are limited to $60 per person per day.

We do not pay for `<img src=x onerror=alert(1)>` alcohol.
"""
AMENDMENT = b"""# Amendment No. 1 to engagement letter ENG-5

For nights from 1 April 2026, the hotel limit is raised to $265 a night.
"""


class Desk:
    """A person at the board, with one draft."""

    def __init__(self, client, store):
        self.client, self.store = client, store
        self.csrf = re.search(r'csrf_token" value="([^"]+)', client.get("/terms/start").text)[1]
        self.reader = DraftReader(store, lambda: KeylessExtractor(None), tuple, DocumentLimits())

    @property
    def draft(self):
        return self.store.drafts.all()[0]

    def start(self, files=None, **params):
        parts = [("files", each) for each in (files or {}).items()]
        revision = self.draft.revision if "draft" in params else 0
        data = {"csrf_token": self.csrf, "revision": revision}
        self.client.post("/terms/start", params=params, files=parts, data=data)
        self.reader.run(self.draft.id)

    def post(self, action, fields, **params):
        data = {"csrf_token": self.csrf, "revision": self.draft.revision} | fields
        query = {"id": self.draft.id} | params
        return self.client.post(f"/terms/draft/{action}", params=query, data=data)

    def page(self):
        return self.client.get("/terms/draft", params={"id": self.draft.id}).text

    def caps(self, category):
        return [x["cap"] for x in self.draft.terms["schedule"] if x["category"] == category]

    def add_row(self, **fields):
        return self.post("edit", {"category": "hotel", "reimbursable": "yes"} | fields, part="row")

    def type_in(self):
        self.start()
        keys = {"engagement_id": "ENG-5", "currency": "USD", "receipt_threshold": "50 or more"}
        self.post("edit", keys | {"unlisted": "ask"}, part="engagement")

    def confirm(self, replaces=0):
        return self.post("confirm", {"replaces": replaces, "by": "Ines"})


@pytest.fixture
def desk(serve, store):
    return Desk(serve().client(), store)


@pytest.mark.parametrize(
    ("typed", "cap"),
    [("$1,500", "1500"), ("12,50", "12.50"), ("72.5 cents", "0.725"), ("", None)],
)
def test_a_cap_is_read_as_people_type_it(desk, typed, cap):
    desk.type_in()
    desk.add_row(cap=typed)

    assert desk.caps("hotel") == [cap]


def test_each_fault_is_named_and_what_was_typed_stays(desk):
    desk.type_in()
    typed = {"cap": "€90", "when.country": "Narnia", "approval_above": "1.500"}
    reply = desk.add_row(**typed)

    assert reply.status_code == 422
    assert all(f'value="{value}"' in reply.text for value in typed.values())
    for cause in ("not in the currency", "is not a country", "two ways"):
        assert cause in reply.text
    assert "schedule" not in desk.draft.terms


def test_a_narrower_row_goes_first_and_cannot_be_confirmed_behind_the_wider(desk):
    desk.type_in()
    desk.add_row(cap="200")
    desk.add_row(cap="300", **{"when.city": "London; Paris"})
    assert desk.caps("hotel") == ["300", "200"]

    desk.post("arrange", {"move": "down"}, part="row", index=0)
    desk.confirm()

    assert "The row “Hotel in London or Paris” can never be reached" in desk.page()
    assert desk.store.terms.ids() == []


def test_a_stale_page_removes_nothing_and_replaces_no_newer_version(desk):
    desk.type_in()
    desk.add_row(cap="200")
    stale = {"move": "remove", "revision": desk.draft.revision - 1}
    assert desk.post("arrange", stale, part="row", index=0).status_code == 409
    desk.confirm()
    desk.start(engagement="ENG-5")

    assert desk.confirm(replaces=0).status_code == 409
    assert desk.caps("hotel") == ["200"]


@pytest.mark.heavy
def test_from_a_contradiction_to_terms_and_then_an_amendment(desk, store):
    desk.start({"letter.md": LETTER, "bill.pdf": pdf()})
    eighty, sixty = (k for k, x in desk.draft.unsettled.items() if "Meals" in x.passage.text)
    page = desk.page()
    assert "Left out" in page
    assert "disagrees with" in page
    assert "<img src=x" not in page
    assert "<img src=x" in unescape(page)
    assert desk.confirm().status_code == 409

    desk.post("settle", {"clause": eighty, "decision": "suggestion"})
    assert desk.post("settle", {"clause": sixty, "decision": "suggestion"}).status_code == 409
    desk.post("settle", {"clause": list(desk.draft.unsettled), "decision": "no-term"})
    desk.add_row(cap="400", **{"when.city": "Tokyo"})
    assert desk.confirm().status_code == 303
    assert store.documents.content(digest_of(pdf())) is None

    desk.start({"amendment.md": AMENDMENT}, engagement="ENG-5")
    assert (desk.caps("hotel"), desk.caps("meals")) == (["400", "265", "240"], ["80"])
    assert desk.confirm(replaces=1).status_code == 303
    register_terms(store, [store.terms.get("ENG-5").model_copy(update={"client": "Reed"})])
    both = ["letter.md", "amendment.md"]
    history = terms_history(store, "ENG-5")
    assert [(x.by, [*x.documents]) for x in history] == [
        ("Ines", both[:1]),
        ("Ines", both),
        ("", both),
    ]


@pytest.mark.heavy
def test_a_file_that_cannot_be_read_is_named_and_not_kept(desk, store):
    desk.start({"empty.txt": b""})

    assert "could not be read: empty.txt" in desk.page()
    assert store.documents.content(digest_of(b"")) is None


@pytest.mark.heavy
def test_a_dead_workers_draft_is_read_once_its_lease_lapses(desk, store):
    lease = store.drafts.lease("d1", 60)
    lease.acquire()
    desk.start()
    store.documents.keep(LETTER)
    store.drafts.save(desk.draft.but(id="d1", unread={"letter.md": digest_of(LETTER)}))
    desk.reader.run("d1")
    assert (store.drafts.to_wake(), store.drafts.get("d1").report) == ([], None)

    lease.release()
    assert store.drafts.to_wake() == ["d1"]
    desk.reader.run("d1")

    assert store.drafts.get("d1").terms["engagement_id"] == "ENG-5"


@pytest.mark.heavy
def test_a_pdf_is_shown_as_a_picture_and_only_ever_downloaded(desk, store):
    store.documents.keep(content := pdf())
    query = {"sha256": digest_of(content), "name": 'a"\r\n.html', "page": 1}

    picture = desk.client.get("/terms/document/page.png", params=query)
    file = desk.client.get("/terms/document/file", params=query)

    assert picture.content.startswith(b"\x89PNG")
    assert file.content == content
    assert file.headers["content-disposition"] == "attachment; filename*=UTF-8''a%22%0D%0A.html"


def test_with_a_file_store_no_document_is_in_redis(store, tmp_path):
    documents = KeptDocuments(store.redis, str(tmp_path / "files"))
    documents.keep(LETTER)

    assert documents.content(digest_of(LETTER)) == LETTER
    assert store.documents.content(digest_of(LETTER)) is None


def test_saving_each_form_untouched_changes_no_registered_term(desk, store):
    examples = Path(__file__).parents[4] / "examples"
    registered = read_terms([examples / "terms.yaml", examples / "letters/terms.yaml"], Limits())
    register_terms(store, registered)

    for terms in registered:
        draft = start_draft(store, "", terms.engagement_id)
        for part, form in FORMS.items():
            listed = value_at(draft.terms, form.listed_at) or ()
            for index in range(len(listed)) if form.listed_at else [None]:
                keys = part_of(draft, part, index)
                draft = edit(draft, part, index, {x.path: x.shown(keys) for x in form.fields})

        assert proposed_terms(draft).sha256 == terms.sha256
        assert desk.client.get("/terms/engagement", params={"id": terms.engagement_id}).is_success


def test_the_name_that_confirmed_the_terms_is_offered_for_the_hand_over(desk):
    desk.type_in()
    desk.add_row(cap="280")
    desk.confirm()
    submit(desk.store, claim(engagement=None, engagement_id="ENG-5"))
    drain(desk.store)

    assert 'value="Ines"' in desk.client.get("/handover?engagement=ENG-5").text
