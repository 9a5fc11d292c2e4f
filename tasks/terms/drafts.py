"""A draft's life: started, given documents, changed, and then confirmed or discarded."""

import datetime as dt
from collections.abc import Callable, Sequence
from uuid import uuid4

from adapters.documents import DocumentLimits
from adapters.formats.terms.as_yaml import stated_keys
from adapters.ledger import Store
from policy.errors import CheckError, ErrorCode, ExpenseCheckError
from policy.fields import validated
from policy.letters.draft import DocumentKind
from policy.letters.working import WorkingDraft
from policy.terms.engagement import Engagement
from policy.text import counted
from tasks.terms import (
    Registration,
    UnknownTermsError,
    register_terms,
    terms_history,
    version_among,
)
from tasks.terms.documents import digest_of, forget_unused

MOST_DOCUMENTS = 50
_LONGEST_NAME = 200


class DraftError(ExpenseCheckError):
    """The draft cannot be changed or confirmed so. It stays as it was."""


def start_draft(
    store: Store, by: str, engagement_id: str | None = None, version: int | None = None
) -> WorkingDraft:
    """From a registered version, or from nothing. It is stored once it has been saved."""
    now = dt.datetime.now(dt.UTC)
    draft = WorkingDraft(id=uuid4().hex, started=now, started_by=by, terms={"unlisted": "ask"})
    if engagement_id is None:
        return draft
    found = version_among(terms_history(store, engagement_id), version)
    terms = stated_keys(found.as_written)
    return draft.but(terms=terms, documents=found.documents, from_version=found.number)


def open_draft(store: Store, draft_id: str) -> WorkingDraft:
    if (draft := store.drafts.get(draft_id)) is None:
        raise UnknownTermsError("this draft has been confirmed or discarded")
    return draft


def change_draft(
    store: Store, draft_id: str, revision: int, change: Callable[[WorkingDraft], WorkingDraft]
) -> WorkingDraft:
    with store.drafts.alone(draft_id):
        changed = change(_as_seen(store, draft_id, revision)).but(revision=revision + 1)
        store.drafts.save(changed)
    return changed


def with_documents(
    store: Store, draft: WorkingDraft, files: Sequence[tuple[str, bytes]], limits: DocumentLimits
) -> WorkingDraft:
    """Keeps the files. A worker reads them once the draft is saved."""
    unread: dict[str, str] = {}
    for name, content in files:
        if len(name) > _LONGEST_NAME:
            raise DraftError(f"the file {name:.40}… has a name of over {_LONGEST_NAME} characters")
        if len(content) > limits.max_bytes:
            raise DraftError(f"the file {name} is over the limit of {limits.max_bytes / 1e6:g} MB")
        if unread.setdefault(name.strip(), digest_of(content)) != digest_of(content):
            raise DraftError(f"two of the files are named {name}: rename one")
    if len(draft.documents | unread) > MOST_DOCUMENTS:
        raise DraftError(f"terms can have at most {MOST_DOCUMENTS} documents")
    for _, content in files:
        store.documents.keep(content)
    return draft.but(unread=unread, attempts=0, progress="", failure="")


def with_kind(draft: WorkingDraft, name: str, kind: DocumentKind) -> WorkingDraft:
    """Have a document that was left out read as this kind."""
    if name not in draft.documents:
        raise DraftError("the draft has no such document")
    unread = {name: draft.documents[name]}
    return draft.but(kinds=draft.kinds | {name: kind}, unread=unread, attempts=0, failure="")


def proposed_terms(draft: WorkingDraft) -> Engagement:
    """Raises `CheckError` while the draft is not yet valid terms."""
    if not draft.terms.get("engagement_id"):
        raise CheckError(ErrorCode.INVALID_TERMS, "this key is required", path="engagement_id")
    return validated(Engagement, draft.terms, ErrorCode.INVALID_TERMS)


def confirm_draft(
    store: Store, draft_id: str, revision: int, *, by: str, replaces: int, recheck: bool = False
) -> Registration:
    """`replaces` is the latest version that the person was shown, or 0 if there was none."""
    with store.drafts.alone(draft_id):
        draft = _as_seen(store, draft_id, revision)
        if not by.strip():
            raise DraftError("give your name: it is recorded with the terms")
        if draft.unsettled:
            raise DraftError(f"{counted(len(draft.unsettled), 'clause')} must be settled first")
        terms = proposed_terms(draft)
        name = terms.engagement_id or ""
        if replaces != max((entry.number for entry in store.terms.history(name)), default=0):
            raise DraftError(f"{name} was registered again meanwhile: look at the changes again")
        documents = {name: draft.used_documents}
        registration, *_ = register_terms(
            store, [terms], recheck=recheck, by=by.strip(), documents=documents
        )
        _drop(store, draft)
    return registration


def discard_draft(store: Store, draft_id: str) -> None:
    with store.drafts.alone(draft_id):
        _drop(store, open_draft(store, draft_id))


def _as_seen(store: Store, draft_id: str, revision: int) -> WorkingDraft:
    draft = open_draft(store, draft_id)
    if draft.unread:
        raise DraftError("the documents are still being read")
    if draft.revision != revision:
        raise DraftError("the draft has changed since this page was opened, so nothing was done")
    return draft


def _drop(store: Store, draft: WorkingDraft) -> None:
    store.drafts.delete(draft.id)
    forget_unused(store, [*draft.documents.values(), *draft.unread.values()])
