"""From a client's files to draft terms: ingest, classify, resolve, extract, assemble and check."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from adapters.documents import DocumentLimits
from adapters.letters.engagement.currency import currency_of
from adapters.letters.engagement.keys import engagement_keys
from adapters.letters.engagement.stated import StatedKey
from policy.letters.classify import ON_EXPENSES
from policy.letters.clauses import Extractor, FoundClause
from policy.letters.complete import assemble_valid, given_keys, unsaid, with_given
from policy.letters.draft import DocumentKind, TermsDraft
from policy.letters.instructions import INSTRUCTS_SOFTWARE, readable_part, without_instructions
from policy.letters.missing import missing_documents
from policy.letters.resolve import ClassifiedDocument
from policy.letters.rows import Keys
from tasks.letters.gather import GatheredDocuments, gather

_TERM_OF = {"matter": "matter", "end": "period", "start": "period"}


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
    keys = given_keys(given)
    gathered = gather(
        files,
        limits,
        engagement_id=keys.get("engagement_id"),
        kinds=kinds,
        include=include,
        progress=progress,
    )
    if progress:
        progress("Finding the clauses")
    return draft_from(gathered, extractor, keys)


def draft_from(gathered: GatheredDocuments, extractor: Extractor, given: Keys) -> TermsDraft:
    used, documents, reports = gathered.used, gathered.documents, gathered.reports
    clauses = without_instructions(extractor.extract(documents), documents) if documents else []
    missing = tuple(missing_documents(documents))
    if not any(map(_is_on_expenses, clauses)):
        return TermsDraft(terms={}, documents=reports, clauses=(), missing=missing)
    readable = [ClassifiedDocument(readable_part(each.document), each.kind) for each in used]
    everything = [passage for each in readable for passage in each.document.passages]
    limiting = [clause.passage for clause in clauses if clause.question != INSTRUCTS_SOFTWARE]
    currency = currency_of(limiting, everything)
    stated = [*engagement_keys(readable), *([currency] if currency else [])]
    code = given.get("currency") or (str(currency.value) if currency else None)
    assembled = assemble_valid(clauses, code)
    terms = with_given(_with_stated(assembled.terms, stated), given)
    return TermsDraft(
        terms=terms,
        documents=reports,
        clauses=tuple(assembled.clauses),
        stated_in={each.key: each.passage for each in stated if each.key not in given},
        missing=missing,
        unsaid=tuple(unsaid(terms)),
        warnings=tuple(_warnings(used, stated, given)),
    )


def _is_on_expenses(clause: FoundClause) -> bool:
    """Any contract has a sentence or two that could pass for a reminder."""
    return clause.status != "not-checkable" or bool(ON_EXPENSES.search(clause.passage.text))


def _with_stated(terms: Keys, stated: Sequence[StatedKey]) -> Keys:
    bases = {
        _TERM_OF[each.key]: each.passage.basis.model_dump(exclude_none=True)
        for each in reversed(stated)
        if each.key in _TERM_OF
    }
    keys = {each.key: each.value for each in stated}
    return keys | terms | {"basis_of": bases | terms.get("basis_of", {})}


def _warnings(
    used: Sequence[ClassifiedDocument], stated: Sequence[StatedKey], given: Keys
) -> Iterator[str]:
    for key, value, passage, inference in stated:
        if given.get(key, value) != value:
            has = "suggests" if inference else "has"
            yield f"{key} was set to {given[key]}, but {passage.basis.place} {has} {value}."
        elif inference and key not in given:
            yield inference
    if {*given, *(each.key for each in stated)} & {"start", "end"} == {"end"}:
        yield "No first day is plainly stated, so no line is too early."
    if all(each.kind == "amendment" for each in used):
        yield "Only amendments were read. Add the document that they amend."
    for each in used[1:]:
        is_joined = used[0].reference and each.reference_beside(used[0])
        if each.kind in ("letter", "amendment") and not is_joined:
            names = f"{each.document.name} to {used[0].document.name}"
            yield f"No reference number joins {names}. Check that they belong together."
