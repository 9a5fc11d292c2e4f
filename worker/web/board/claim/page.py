"""The claim page, and what a reviewer does there: answer, and replay."""

from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from adapters.exports import phrases
from policy.claims.claim import MOST_UNITS
from policy.money import currency
from tasks.replay import WrongStateError
from tasks.replay import replay as replay_claim
from tasks.review.answer import answer as give_answer
from tasks.review.claim import RULES, ClaimView, claim_view
from tasks.status import look_up, wait_for
from worker.web.board.claim import next_in_queue, words
from worker.web.board.claim.history import history
from worker.web.board.claim.lines import Show, line_views, page_of
from worker.web.board.rendering import claim_url, local_url, redirect, render
from worker.web.context import Context, WithContext
from worker.web.sessions import Reviewer

router = APIRouter()

# Long enough for an idle worker. After that, the page refreshes itself.
_WAIT_SECONDS = 2
_NAME_IN_SESSION = "answers_as"

ClaimId = Annotated[str, Query(alias="id")]


class PagePosition(BaseModel):
    """Where in a claim the reviewer is."""

    show: Show | None = None
    page: int = Field(default=1, ge=1)
    line: int | None = None


class ClaimQuery(PagePosition):
    id: str
    revision: int | None = None


class AnswerForm(BaseModel):
    line: int
    category: str
    units: int
    revision: int
    show: Show | None = None
    by: str = Field(default="", max_length=100)


@router.get("/claim")
def show_claim(
    request: Request, context: WithContext, _: Reviewer, query: Annotated[ClaimQuery, Query()]
) -> Response:
    view = _view(context, query.id, query.revision)
    if query.revision is not None and view.result is None and not view.record.expired:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"{query.id} has no revision {query.revision}")
    return _page(request, view, query, pinned=query.revision)


@router.get("/claim/next")
def next_claim(request: Request, context: WithContext, _: Reviewer, claim_id: ClaimId) -> Response:
    record = look_up(context.store, claim_id)
    if following := next_in_queue.following(request, context.store, record):
        return redirect(request, claim_url(following))
    return redirect(request, "/", "That was the last claim in the queue.")


@router.post("/claim/answer")
def answer(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    claim_id: ClaimId,
    form: Annotated[AnswerForm, Form()],
) -> Response:
    if caller.name is None and form.by.strip():
        request.session[_NAME_IN_SESSION] = form.by.strip()
    by = caller.name or request.session.get(_NAME_IN_SESSION)
    if not by:
        return render(request, "claim/name.html", claim_id=claim_id, answer=form)
    place = PagePosition(show=form.show, line=form.line)
    stated = form.model_dump(include={"line", "category", "units", "revision"})
    next_in_queue.keep_place(request, look_up(context.store, claim_id))
    try:
        give_answer(
            context.store,
            context.limits,
            claim_id,
            by=by,
            inline_terms=context.settings.inline_terms,
            **stated,
        )
    except WrongStateError:
        _wait_for_worker(context, claim_id)
        return _page(request, _view(context, claim_id), place, stale=form)
    _wait_for_worker(context, claim_id)
    return redirect(request, claim_url(claim_id, show=place.show, line=place.line))


@router.post("/claim/replay")
def replay(
    request: Request,
    context: WithContext,
    _: Reviewer,
    claim_id: ClaimId,
    next_in_query: Annotated[str | None, Query(alias="next")] = None,
    next_in_form: Annotated[str | None, Form(alias="next")] = None,
) -> Response:
    replay_claim(context.store, claim_id)
    _wait_for_worker(context, claim_id)
    destination = local_url(next_in_form or next_in_query, claim_url(claim_id))
    return redirect(request, destination, f"{claim_id} was sent to be checked again.")


def _view(context: Context, claim_id: str, revision: int | None = None) -> ClaimView:
    inline = context.settings.inline_terms
    return claim_view(context.store, context.limits, claim_id, revision, inline_terms=inline)


def _page(
    request: Request,
    view: ClaimView,
    place: PagePosition,
    *,
    pinned: int | None = None,
    stale: AnswerForm | None = None,
) -> Response:
    result = view.result
    return render(
        request,
        "claim.html",
        HTTPStatus.CONFLICT if stale else HTTPStatus.OK,
        view=view,
        history=history(view.published),
        rules=RULES,
        page=page_of(line_views(view), place.show, place.page, place.line),
        place=place,
        pinned=pinned,
        stale=stale,
        money=currency(result.currency) if result else None,
        answers_as=request.session.get(_NAME_IN_SESSION),
        url=partial(claim_url, view.record.claim_id, revision=pinned),
        words=words,
        phrases=phrases,
        most_units=MOST_UNITS,
    )


def _wait_for_worker(context: Context, claim_id: str) -> None:
    next(wait_for(context.store, [claim_id], _WAIT_SECONDS))
