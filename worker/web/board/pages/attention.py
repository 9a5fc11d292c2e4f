"""Claims that have no result: those that failed, and those that wait for something."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from adapters.ledger import ClaimFilter, State
from policy.text import counted
from tasks.replay import replay_failed
from tasks.review.answer import InvalidAnswerError
from tasks.review.withdraw import withdraw
from worker.web.board import labels
from worker.web.board.budget import BudgetPanel
from worker.web.board.rendering import link, redirect, render
from worker.web.context import Context, WithContext
from worker.web.sessions import GIVEN_NAME, Reviewer

router = APIRouter()

PAGE_SIZE = 25


@router.get("/attention")
def attention(
    request: Request, context: WithContext, _: Reviewer, failed: str = "", waiting: str = ""
) -> Response:
    """`failed` and `waiting` are the cursors of the two lists."""
    return _page(request, context, {State.FAILED: failed, State.WAITING: waiting})


@router.post("/attention/withdraw")
def withdraw_listed(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    claim_id: Annotated[str, Query(alias="id")],
    reason: Annotated[str, Form()] = "",
    by: Annotated[str, Form(max_length=100)] = "",
    failed: str = "",
    waiting: str = "",
) -> Response:
    if by.strip():
        request.session[GIVEN_NAME] = by.strip()
    try:
        withdraw(context.store, claim_id, by=caller.name or by, reason=reason)
    except InvalidAnswerError as error:
        cursors = {State.FAILED: failed, State.WAITING: waiting}
        return _page(request, context, cursors, labels.sentence(str(error)), {claim_id: reason})
    back = link("/attention", failed=failed, waiting=waiting)
    return redirect(request, back, f"Withdrew {claim_id}. Its own page can undo that.")


def _page(
    request: Request,
    context: Context,
    cursors: dict[State, str],
    problem: str | None = None,
    reasons_typed: dict[str, str] | None = None,
) -> Response:
    pages = {
        state: context.store.listings.page(ClaimFilter(states=[state]), cursor or None, PAGE_SIZE)
        for state, cursor in cursors.items()
    }
    return render(
        request,
        "attention.html",
        HTTPStatus.UNPROCESSABLE_ENTITY if problem else HTTPStatus.OK,
        problem=problem,
        reasons_typed=reasons_typed or {},
        name=request.session.get(GIVEN_NAME, ""),
        pages=pages,
        cursors=cursors,
        counts=context.store.claims.counts(),
        budget=BudgetPanel.today(context),
    )


@router.post("/attention/replay")
def replay_all_failed(request: Request, context: WithContext, _: Reviewer) -> Response:
    replayed = counted(len(replay_failed(context.store)), "failed claim")
    return redirect(request, "/attention", f"Queued {replayed} to be checked again.")
