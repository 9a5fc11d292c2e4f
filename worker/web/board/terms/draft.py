"""A draft: starting it, reading it beside its documents, and settling what is unsure."""

from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile

from policy.errors import CheckError
from policy.letters.complete import unsaid
from policy.letters.draft import DocumentKind
from policy.letters.working import WorkingDraft
from tasks.terms import as_they_would_stand, drafts, settling
from tasks.terms.documents import read_each
from tasks.terms.drafts import DraftError
from worker.web.board.labels import sentence
from worker.web.board.rendering import link, redirect, render
from worker.web.board.terms import words
from worker.web.board.terms.excerpts import Excerpts, document_url
from worker.web.context import Context, WithContext
from worker.web.sessions import Reviewer
from worker.web.turns import FormTurn
from worker.wiring import document_limits

router = APIRouter()

DraftId = Annotated[str, Query(alias="id")]
DraftRevision = Annotated[int, Form()]


def draft_url(draft_id: str, place: str = "") -> str:
    return link("/terms/draft", id=draft_id) + (place and f"#{place}")


def sources(context: Context, draft: WorkingDraft) -> dict[str, object]:
    """What a template needs to show a clause in its document."""
    read = read_each(context.store, draft.used_documents, document_limits(context.settings))
    return {"excerpts": Excerpts(read), "document_url": partial(document_url, draft.documents)}


@router.get("/terms/start")
def start_form(request: Request, context: WithContext, _: Reviewer) -> Response:
    return _start_page(request, context)


@router.post("/terms/start")
def start(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    _turn: FormTurn,
    files: Annotated[list[UploadFile], File(default_factory=list)],
    engagement: str | None = None,
    version: int | None = None,
    draft: str | None = None,
    revision: DraftRevision = 0,
) -> Response:
    """A new draft, of an `engagement` or of none; or further documents for a `draft`."""
    store = context.store
    chosen = [(file.filename, file.file.read()) for file in files if file.filename]
    add = partial(
        drafts.with_documents, store, files=chosen, limits=document_limits(context.settings)
    )
    if draft:
        drafts.change_draft(store, draft, revision, add)
        return redirect(request, draft_url(draft))
    try:
        started = add(drafts.start_draft(store, caller.name or "", engagement, version))
    except DraftError as error:
        return _start_page(request, context, sentence(str(error)))
    store.drafts.save(started)
    if chosen or engagement:
        return redirect(request, draft_url(started.id))
    return redirect(request, link("/terms/draft/edit", id=started.id, part="engagement"))


@router.get("/terms/draft")
def show_draft(request: Request, context: WithContext, _: Reviewer, draft_id: DraftId) -> Response:
    return draft_page(request, context, drafts.open_draft(context.store, draft_id))


@router.post("/terms/draft/settle")
def settle(
    request: Request,
    context: WithContext,
    _: Reviewer,
    draft_id: DraftId,
    revision: DraftRevision,
    decision: Annotated[settling.Decision, Form()],
    clause: Annotated[list[str], Form()],
) -> Response:
    change = partial(settling.settle, keys=clause, decision=decision)
    try:
        draft = drafts.change_draft(context.store, draft_id, revision, change)
    except DraftError as error:
        return draft_page(request, context, drafts.open_draft(context.store, draft_id), error)
    if draft.unsettled:
        return redirect(request, draft_url(draft_id, "unsure"))
    return redirect(request, draft_url(draft_id), "Every clause is settled.")


@router.post("/terms/draft/use")
def use_document(
    request: Request,
    context: WithContext,
    _: Reviewer,
    draft_id: DraftId,
    revision: DraftRevision,
    name: Annotated[str, Form()],
    kind: Annotated[DocumentKind, Form()],
) -> Response:
    change = partial(drafts.with_kind, name=name, kind=kind)
    drafts.change_draft(context.store, draft_id, revision, change)
    return redirect(request, draft_url(draft_id))


@router.post("/terms/draft/discard")
def discard(request: Request, context: WithContext, _: Reviewer, draft_id: DraftId) -> Response:
    drafts.discard_draft(context.store, draft_id)
    return redirect(request, "/terms", "The draft is discarded.")


def draft_page(
    request: Request, context: Context, draft: WorkingDraft, refusal: DraftError | None = None
) -> Response:
    if draft.unread:
        return render(request, "terms/reading.html", draft=draft)
    suggestions = {
        key: words.suggestion(clause, draft.terms)
        for key, clause in draft.unsettled.items()
        if settling.has_suggestion(draft, clause)
    }
    return render(
        request,
        "terms/draft.html",
        HTTPStatus.CONFLICT if refusal else HTTPStatus.OK,
        draft=draft,
        refusal=refusal and sentence(str(refusal)),
        fault=fault_of(context, draft),
        groups=words.told(draft.terms),
        suggestions=suggestions,
        unsaid=[x for x in unsaid(draft.terms) if draft.report and x in draft.report.unsaid],
        **sources(context, draft),
    )


def fault_of(context: Context, draft: WorkingDraft) -> str | None:
    try:
        as_they_would_stand(context.store, [drafts.proposed_terms(draft)])
    except CheckError as error:
        return words.fault(error, draft.terms)
    return None


def _start_page(request: Request, context: Context, problem: str | None = None) -> Response:
    status = HTTPStatus.UNPROCESSABLE_ENTITY if problem else HTTPStatus.OK
    limits = document_limits(context.settings)
    return render(request, "terms/start.html", status, problem=problem, limits=limits)
