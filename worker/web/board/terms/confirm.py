"""What a draft would change, and confirming it."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from policy.errors import CheckError
from policy.terms.differences import differences
from policy.text import counted
from tasks.terms import terms_history
from tasks.terms.drafts import DraftError, confirm_draft, open_draft, proposed_terms
from tasks.what_if import what_if
from worker import wiring
from worker.web.access import Caller, Role
from worker.web.board.labels import sentence
from worker.web.board.rendering import link, redirect, render
from worker.web.board.terms.draft import DraftId, DraftRevision, draft_url, fault_of
from worker.web.context import Context, WithContext
from worker.web.sessions import GIVEN_NAME, Admin, Reviewer

router = APIRouter()


@router.get("/terms/draft/confirm")
def preview(
    request: Request, context: WithContext, caller: Reviewer, draft_id: DraftId
) -> Response:
    return _page(request, context, caller, draft_id)


@router.post("/terms/draft/confirm")
def confirm(
    request: Request,
    context: WithContext,
    caller: Admin,
    draft_id: DraftId,
    revision: DraftRevision,
    replaces: Annotated[int, Form()],
    by: Annotated[str, Form(max_length=100)] = "",
    recheck: Annotated[bool, Form()] = False,
) -> Response:
    try:
        done = confirm_draft(
            context.store,
            draft_id,
            revision,
            by=caller.name or by,
            replaces=replaces,
            recheck=recheck,
        )
    except (DraftError, CheckError) as error:
        return _page(request, context, caller, draft_id, sentence(str(error)))
    if caller.name is None:
        request.session[GIVEN_NAME] = by.strip()
    claims = done.woken + done.rechecked
    checking = f" {counted(claims, 'claim')} will be checked against them." if claims else ""
    url = link("/terms/engagement", id=done.engagement_id)
    return redirect(request, url, f"The terms are confirmed.{checking}")


def _page(
    request: Request, context: Context, caller: Caller, draft_id: str, problem: str | None = None
) -> Response:
    store = context.store
    draft = open_draft(store, draft_id)
    if draft.unread or fault_of(context, draft):
        return redirect(request, draft_url(draft_id))
    terms = proposed_terms(draft)
    name = terms.engagement_id or ""
    latest = terms_history(store, name)[-1] if store.terms.get(name) else None
    return render(
        request,
        "terms/confirm.html",
        HTTPStatus.CONFLICT if problem else HTTPStatus.OK,
        draft=draft,
        terms=terms,
        latest=latest,
        changes=differences(latest.as_written, terms) if latest else [],
        tried=what_if(store, [terms], context.limits, wiring.reference(context.settings)()),
        may_confirm=caller.role.includes(Role.ADMIN),
        problem=problem,
        answers_as=request.session.get(GIVEN_NAME, ""),
    )
