"""The documents that are kept with terms, and the passages that terms quote."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress

from adapters.documents import DocumentLimits, read_document
from adapters.ledger import Store
from adapters.ledger.terms import documents_in, stored_terms
from policy.errors import CheckError
from policy.letters.document import ClientDocument
from policy.results.result import Result
from tasks.terms import UnknownTermsError


def documents_of(
    store: Store, engagement_id: str | None, terms_sha256: str | None = None
) -> dict[str, str]:
    """Digests by name, for the version with that hash or else the latest, and its guidelines'."""
    versions = [entry.data for entry in store.terms.history(engagement_id or "")]
    if not versions:
        return {}
    matching = (x for x in reversed(versions) if stored_terms(x).in_full.sha256 == terms_sha256)
    stored = next(matching, versions[-1])
    return documents_of(store, stored_terms(stored).as_written.extends) | documents_in(stored)


def documents_behind(store: Store, result: Result) -> dict[str, str]:
    """Those of the terms that it was checked against. Terms sent inside a claim have none."""
    if result.provenance.terms_source == "inline":
        return {}
    return documents_of(store, result.engagement_id, result.provenance.terms_sha256)


def content_of(store: Store, sha256: str) -> bytes:
    if (content := store.documents.content(sha256)) is None:
        raise UnknownTermsError("that document is not kept here: check EXPENSECHECK_FILES_URL")
    return content


def read_kept(store: Store, name: str, sha256: str, limits: DocumentLimits) -> ClientDocument:
    document = store.documents.reading(sha256)
    if document is None or document.name != name:
        document = read_document(name, content_of(store, sha256), limits)
        store.documents.save_reading(document)
    return document


def read_each(
    store: Store, documents: Mapping[str, str], limits: DocumentLimits
) -> dict[str, ClientDocument]:
    """Those that can be read. Terms must stay in view though a document is lost."""
    read = {}
    for name, sha256 in documents.items():
        with suppress(CheckError, UnknownTermsError):
            read[name] = read_kept(store, name, sha256, limits)
    return read


def forget_unused(store: Store, digests: Iterable[str], but_for: str | None = None) -> None:
    """Delete those that no version of any terms holds, and no draft but for the one named."""
    unused = set(digests)
    for draft in store.drafts.all() if unused else ():
        if draft.id != but_for:
            unused -= {*draft.documents.values(), *draft.unread.values()}
    for engagement_id in store.terms.ids() if unused else ():
        for entry in store.terms.history(engagement_id):
            unused -= set(documents_in(entry.data).values())
    store.documents.delete(unused)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
