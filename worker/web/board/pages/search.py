"""What the search box finds."""

from fastapi import APIRouter, Request, Response

from adapters.ledger import State
from tasks.review.queue import reviews_of
from tasks.search import Matches, search
from worker.web.board.pages.queue import QueueRow
from worker.web.board.queue_view import View
from worker.web.board.rendering import render
from worker.web.context import WithContext
from worker.web.sessions import Reviewer

router = APIRouter()


@router.get("/search")
def search_page(request: Request, context: WithContext, _: Reviewer, text: str = "") -> Response:
    found = search(context.store, text) if text.strip() else Matches([], has_more=False)
    reviews, view = reviews_of(context.store, found.records), View(State.DONE)
    rows = [QueueRow(record, reviews.get(record.claim_id), view) for record in found.records]
    return render(request, "search.html", searched=text, rows=rows, has_more=found.has_more)
