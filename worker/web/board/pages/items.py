"""Marking like items together."""

from collections import defaultdict
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from policy.review.alike import like_items
from policy.review.marks import Mark
from policy.text import counted
from tasks.review.answer import InvalidAnswerError
from tasks.review.claim import RULES
from tasks.review.marks import Marked, mark_many
from tasks.review.queue import reviews_of
from worker.web.board.queue_view import View, WithView
from worker.web.board.rendering import redirect, render
from worker.web.context import Context, WithContext
from worker.web.sessions import GIVEN_NAME, Reviewer

router = APIRouter()

MOST_CLAIMS = 200
_MOST_IN_A_GROUP = 500  # A form may have 1,000 fields.


class LikeItemsForm(BaseModel):
    mark: Mark
    item: list[str] = []
    """Each is a stamp, a space and a claim's id."""
    group: str = ""
    reason: str = ""
    by: str = ""


@router.get("/items")
def show_items(
    request: Request, context: WithContext, _: Reviewer, view: WithView, cursor: str = ""
) -> Response:
    return _page(request, context, view, cursor)


@router.post("/items")
def mark_items(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    view: WithView,
    form: Annotated[LikeItemsForm, Form()],
    cursor: str = "",
) -> Response:
    stamps = defaultdict(list)
    for stamp, _, claim_id in (each.partition(" ") for each in form.item):
        stamps[claim_id].append(stamp)
    try:
        if not stamps:
            raise InvalidAnswerError("tick the items to mark")
        by = caller.name or form.by
        outcomes = mark_many(context.store, stamps, form.mark, by=by, reason=form.reason)
    except InvalidAnswerError as error:
        problems = [f"Nothing was marked: {error}."]
        return _page(
            request, context, view, cursor, form, problems, HTTPStatus.UNPROCESSABLE_ENTITY
        )
    if caller.name is None:
        request.session[GIVEN_NAME] = form.by.strip()
    marked = sum(len(each.markings) for each in outcomes.values() if isinstance(each, Marked))
    done = f"Marked {counted(marked, 'item')} as {form.mark.replace('-', ' ')}."
    if problems := [f"{each}." for each in outcomes.values() if not isinstance(each, Marked)]:
        return _page(request, context, view, cursor, form, [done, *problems], HTTPStatus.CONFLICT)
    return redirect(request, view.url(cursor, "/items"), done)


def _page(
    request: Request,
    context: Context,
    view: View,
    cursor: str,
    typed: LikeItemsForm | None = None,
    problems: list[str] | None = None,
    status: HTTPStatus = HTTPStatus.OK,
) -> Response:
    page = context.store.listings.page(view.wanted, cursor or None, MOST_CLAIMS, context.worth)
    return render(
        request,
        "items.html",
        status,
        view=view,
        groups=like_items(reviews_of(context.store, page.records).values(), view.verdict),
        rules=RULES,
        cursor=cursor,
        next_cursor=page.next_cursor,
        most_claims=MOST_CLAIMS,
        most_in_a_group=_MOST_IN_A_GROUP,
        typed=typed,
        problems=problems,
        answers_as=request.session.get(GIVEN_NAME, ""),
    )
