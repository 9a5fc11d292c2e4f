"""From a client's files to draft terms: ingest, classify, resolve, extract, assemble and check."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import get_args

from adapters.documents import DocumentLimits, read_document
from adapters.letters.particulars import Particular, currency_of, particulars
from policy.errors import CheckError, ErrorCode, UsageError
from policy.letters.classify import classify
from policy.letters.clauses import Extractor
from policy.letters.complete import assemble_valid, given_keys, unsaid, with_given
from policy.letters.document import ClientDocument
from policy.letters.draft import DocumentKind, DocumentReport, TermsDraft
from policy.letters.missing import missing_documents
from policy.letters.resolve import ClassifiedDocument, main_document, why_stray
from policy.letters.rows import Keys
from policy.text import listed

_IN_DOUBT = f"What is this document? Say which: {listed(get_args(DocumentKind), 'or')}."
_NOT_TERMS = "It is not a letter, guidelines, an amendment or a policy."
_TERM_OF = {"matter": "matter", "start": "period"}


def draft_terms(
    files: Sequence[tuple[str, bytes]],
    extractor: Extractor,
    *,
    given: Mapping[str, str],
    limits: DocumentLimits,
    progress: Callable[[str], None] | None = None,
    kinds: Mapping[str, DocumentKind] | None = None,
    include: Collection[str] = (),
) -> TermsDraft:
    """A person may say what `kinds` the files are, and `include` one that has another number.

    `progress` is told each step in words. Raises `CheckError` if no file can be read.
    """
    keys, kinds, tell = given_keys(given), kinds or {}, progress or (lambda step: None)
    _require_names([name for name, _ in files], [*kinds, *include])
    documents, reports = _ingest(files, limits, tell)
    classified = []
    for document in documents:
        kind = kinds.get(document.name) or classify(document)
        if kind and kind != "other":
            classified.append(ClassifiedDocument(document, kind))
        else:
            reports[document.name] = _report(document, kind, _NOT_TERMS if kind else _IN_DOUBT)
    used = []
    for each, why in _joined(classified, keys.get("engagement_id")):
        name, number = each.document.name, each.reference and each.reference.text
        left_out = None if name in include else why
        reports[name] = _report(each.document, each.kind, left_out, number)
        used += [] if left_out else [each]
    tell("Finding the clauses")
    return _drafted(used, extractor, keys, tuple(reports[name] for name, _ in files))


def _require_names(names: Sequence[str], spoken_of: Sequence[str]) -> None:
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"two files are called {repeated}; a term cites its file by name")
    if unknown := next((name for name in spoken_of if name not in names), None):
        raise UsageError(f"{unknown} is not among the files, which are {listed(names)}")


def _ingest(
    files: Sequence[tuple[str, bytes]], limits: DocumentLimits, tell: Callable[[str], None]
) -> tuple[list[ClientDocument], dict[str, DocumentReport]]:
    """What was read, and a report on each file that was not."""
    documents: dict[str, ClientDocument] = {}
    unread, errors = {}, []
    for name, content in files:
        tell(f"Reading {name}")
        sha256 = hashlib.sha256(content).hexdigest()
        blank = ClientDocument(name=name, sha256=sha256, passages=(), pages=0, pages_read=0)
        if sha256 in documents:
            unread[name] = _report(blank, None, f"It is a copy of {documents[sha256].name}.")
            continue
        try:
            documents[sha256] = read_document(name, content, limits)
        except CheckError as error:
            errors.append(error)
            unread[name] = _report(blank, None, f"It cannot be read: {error.message}")
    if not documents:
        code = errors[0].code if errors else ErrorCode.MALFORMED
        raise CheckError(code, "; ".join(map(str, errors)) or "no file was given")
    return list(documents.values()), unread


def _joined(
    documents: Sequence[ClassifiedDocument], engagement_id: str | None
) -> Iterator[tuple[ClassifiedDocument, str | None]]:
    """The main document first and amendments last, each with any reason to leave it out."""
    if documents:
        main = main_document(documents, engagement_id)
        for each in sorted(documents, key=lambda x: (x is not main, x.kind == "amendment")):
            yield each, why_stray(each, main)


def _report(
    document: ClientDocument,
    kind: DocumentKind | None,
    left_out: str | None,
    reference: str | None = None,
) -> DocumentReport:
    return DocumentReport(
        **document.model_dump(include={"name", "sha256", "pages", "pages_read"}),
        kind=kind,
        reference=reference,
        used=not left_out,
        remarks=(left_out, *document.remarks) if left_out else document.remarks,
    )


def _drafted(
    used: Sequence[ClassifiedDocument],
    extractor: Extractor,
    given: Keys,
    reports: tuple[DocumentReport, ...],
) -> TermsDraft:
    documents = [each.document for each in used]
    clauses = extractor.extract(documents) if documents else []
    missing = tuple(missing_documents(documents))
    if not clauses:
        return TermsDraft(terms={}, documents=reports, clauses=(), missing=missing)
    everything = [passage for document in documents for passage in document.passages]
    currency = currency_of([clause.passage for clause in clauses], everything)
    stated = [*particulars(used), *([currency] if currency else [])]
    code = given.get("currency") or (str(currency.value) if currency else None)
    assembled = assemble_valid(clauses, code)
    terms = with_given(_with_particulars(assembled.terms, stated), given)
    return TermsDraft(
        terms=terms,
        documents=reports,
        clauses=tuple(assembled.clauses),
        stated_in={each.key: each.passage for each in stated if each.key not in given},
        missing=missing,
        unsaid=tuple(unsaid(terms)),
        warnings=tuple(_warnings(used, stated, given)),
    )


def _with_particulars(terms: Keys, stated: Sequence[Particular]) -> Keys:
    bases = {
        _TERM_OF[each.key]: each.passage.basis.model_dump(exclude_none=True)
        for each in stated
        if each.key in _TERM_OF
    }
    keys = {each.key: each.value for each in stated}
    return keys | terms | {"basis_of": bases | terms.get("basis_of", {})}


def _warnings(
    used: Sequence[ClassifiedDocument], stated: Sequence[Particular], given: Keys
) -> Iterator[str]:
    for key, value, passage in stated:
        if given.get(key, value) != value:
            yield f"{key} was set to {given[key]}, but {passage.basis.place} has {value}."
    if all(each.kind == "amendment" for each in used):
        yield "Only amendments were read. Add the document that they amend."
    for each in used[1:]:
        if each.kind in ("letter", "amendment") and not (each.reference and used[0].reference):
            names = f"{each.document.name} to {used[0].document.name}"
            yield f"No reference number joins {names}. Check that they belong together."
