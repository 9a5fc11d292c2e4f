"""An engagement's month."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from adapters.ledger import State
from policy.review.marks import ReviewState
from tasks.handover.month import engagement_month
from worker.web.board.queue_view import View
from worker.web.board.rendering import render
from worker.web.context import WithContext
from worker.web.sessions import Reviewer

router = APIRouter()


@router.get("/engagement")
def show_month(
    request: Request,
    context: WithContext,
    _: Reviewer,
    engagement_id: Annotated[str, Query(alias="id")],
    month: str = "",
) -> Response:
    shown = engagement_month(context.store, engagement_id, month, context.rates)
    view = View(engagement=shown.engagement_id, spent_from=shown.first_day, spent_to=shown.last_day)
    finished = replace(view, state=State.DONE)
    return render(
        request,
        "engagement.html",
        month=shown,
        workbook_url=finished.url(path="/workbook.xlsx"),
        lists={
            "Received": finished.url(),
            "Open": view.url(),
            "Waiting for a reply": replace(view, review=ReviewState.WAITING).url(),
        },
    )
