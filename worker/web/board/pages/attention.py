"""Claims that have no result: those that failed, and those that wait for something."""

from fastapi import APIRouter, Request, Response

from adapters.ledger import ClaimFilter, State
from policy.text import counted
from tasks.replay import replay_failed
from worker.web.board.budget import BudgetPanel
from worker.web.board.rendering import redirect, render
from worker.web.context import WithContext
from worker.web.sessions import Reviewer

router = APIRouter()

PAGE_SIZE = 25


@router.get("/attention")
def attention(
    request: Request, context: WithContext, _: Reviewer, failed: str = "", waiting: str = ""
) -> Response:
    """`failed` and `waiting` are the cursors of the two lists."""
    cursors = {State.FAILED: failed, State.WAITING: waiting}
    pages = {
        state: context.store.listings.page(ClaimFilter(states=[state]), cursor or None, PAGE_SIZE)
        for state, cursor in cursors.items()
    }
    return render(
        request,
        "attention.html",
        pages=pages,
        cursors=cursors,
        counts=context.store.claims.counts(),
        budget=BudgetPanel.today(context),
    )


@router.post("/attention/replay")
def replay_all_failed(request: Request, context: WithContext, _: Reviewer) -> Response:
    replayed = counted(len(replay_failed(context.store)), "failed claim")
    return redirect(request, "/attention", f"Queued {replayed} to be checked again.")
