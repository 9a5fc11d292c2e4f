"""An erasure discards the drafts that hold a name, and says which registered terms still do."""

import pytest

from adapters.documents import DocumentLimits
from adapters.formats import Limits
from policy.letters.document import ClientDocument
from policy.terms.engagement import Engagement
from tasks.erase import erase
from tasks.terms import register_terms
from tasks.terms.documents import digest_of
from tasks.terms.drafts import start_draft, with_documents
from tests.support.documents import document_of
from tests.support.traces import traces

NAME = "Zoë Quixby"
LETTER = f"Engagement letter\n\n{NAME} will lead the work.\n".encode()


@pytest.mark.heavy
def test_drafts_lose_the_name(store):
    files = [("letter.txt", LETTER)]
    uploaded = with_documents(store, start_draft(store, "Ada"), files, DocumentLimits())
    typed = start_draft(store, "Ada").but(terms={"reminders": [f"Ask {NAME}"]})
    begun_by_her, unrelated = start_draft(store, NAME), start_draft(store, "Ada")
    for draft in (uploaded, typed, begun_by_her, unrelated):
        store.drafts.save(draft)

    done = erase(store, Limits(), NAME, by="Ada")

    assert (done.drafts, done.still_in_terms) == (2, [])
    assert {each.id for each in store.drafts.all()} == {begun_by_her.id, unrelated.id}
    assert store.documents.reading(digest_of(LETTER)) is None
    assert not traces(store, "uixby")


def test_registered_terms_and_their_letters_are_named_and_left(store):
    sha256, passages = digest_of(LETTER), document_of(f"{NAME} will lead the work.").passages
    store.documents.keep(LETTER)
    store.documents.save_reading(ClientDocument(name="letter.md", sha256=sha256, passages=passages))
    row = {"category": "hotel", "reimbursable": True, "unit": "night", "cap": 200}
    terms = Engagement(engagement_id="E-1", currency="USD", receipt_threshold=25, schedule=[row])
    register_terms(store, [terms], by=NAME, documents={"E-1": {"letter.md": sha256}})
    store.drafts.save(start_draft(store, "Ada", "E-1"))

    done = erase(store, Limits(), NAME, by="Ada")

    assert done.still_in_terms == ["E-1, version 1", f"E-1, letter.md ({sha256})"]
    assert (done.drafts, store.documents.content(sha256)) == (0, LETTER)
