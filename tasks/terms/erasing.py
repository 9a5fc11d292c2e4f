"""A person's name in drafts, in registered terms and in clients' documents."""

from collections.abc import Iterator, Mapping

from adapters.documents import DocumentLimits
from adapters.ledger import Store
from adapters.ledger.terms import documents_in
from policy.claims.claimant import ClaimantName
from policy.letters.document import ClientDocument
from tasks.terms.documents import forget_unused, read_each


def discard_drafts_naming(store: Store, name: ClaimantName, limits: DocumentLimits) -> int:
    """A draft goes whole, since its quotes cannot be edited apart from its documents."""
    discarded = 0
    for draft_id in [each.id for each in store.drafts.all()]:
        if (seen := store.drafts.get(draft_id)) is None:
            continue
        registered = _kept_with(store, seen.terms.get("engagement_id") or "")
        files = seen.documents | seen.unread
        own = {x: sha256 for x, sha256 in files.items() if sha256 not in registered}
        is_in_documents = any(_holds(x, name) for x in read_each(store, own, limits).values())
        with store.drafts.alone(draft_id):
            if (draft := store.drafts.get(draft_id)) is None:
                continue
            if is_in_documents or name.is_in(draft.model_dump_json(exclude={"started_by"})):
                held = [*draft.documents.values(), *draft.unread.values()]
                forget_unused(store, held, but_for=draft_id)
                store.drafts.delete(draft_id)
                discarded += 1
            elif name.is_in(draft.started_by):
                store.drafts.save(draft.but(started_by=""))
    return discarded


def terms_naming(store: Store, name: ClaimantName, limits: DocumentLimits) -> Iterator[str]:
    """The versions and kept documents that hold the name. They are what was agreed, and stay."""
    for engagement_id in sorted(store.terms.ids()):
        for entry in store.terms.history(engagement_id):
            if name.is_in(entry.data) or name.is_in(entry.by):
                yield f"{engagement_id}, version {entry.number}"
        for sha256, file in _kept_with(store, engagement_id).items():
            place = f"{engagement_id}, {file} ({sha256})"
            if read := read_each(store, {file: sha256}, limits):
                if _holds(read[file], name):
                    yield place
            elif store.documents.content(sha256) is not None:
                yield f"{place}, which could not be searched"


def _kept_with(store: Store, engagement_id: str) -> Mapping[str, str]:
    """The names of every version's documents, by digest."""
    versions = (documents_in(entry.data) for entry in store.terms.history(engagement_id))
    return {sha256: file for each in versions for file, sha256 in each.items()}


def _holds(document: ClientDocument, name: ClaimantName) -> bool:
    return name.is_in(" ".join(each.text for each in document.passages))
