"""Marking a claim's items on its page, withdrawing it, and undoing either."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from policy.review.marks import Mark
from tasks.replay import WrongStateError
from tasks.review.answer import InvalidAnswerError
from tasks.review.marks import mark as mark_items
from tasks.review.withdraw import undo_withdrawal
from tasks.review.withdraw import withdraw as withdraw_claim
from tasks.status import look_up
from worker.web.board.claim import next_in_queue
from worker.web.board.claim.lines import Show
from worker.web.board.claim.page import (
    ClaimId,
    PagePosition,
    Unrecorded,
    acting_name,
    claim_page,
    view_of,
)
from worker.web.board.rendering import claim_url, redirect
from worker.web.context import WithContext, context_of
from worker.web.sessions import Reviewer

router = APIRouter()


class SignedForm(BaseModel):
    by: str = ""
    reason: str = ""


class MarkForm(SignedForm):
    stamp: str
    mark: Mark
    line: int | None = None
    """The line on which the form stands."""
    show: Show | None = None


class WithdrawalForm(SignedForm):
    undo: bool = False


@router.post("/claim/mark")
def mark(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    claim_id: ClaimId,
    form: Annotated[MarkForm, Form()],
) -> Response:
    by = acting_name(request, caller, form.by)
    next_in_queue.keep_place(request, look_up(context.store, claim_id))
    try:
        marked = mark_items(
            context.store, claim_id, form.mark, by=by, reason=form.reason, stamps=[form.stamp]
        )
    except (WrongStateError, InvalidAnswerError) as error:
        place = PagePosition(show=form.show, line=form.line)
        return _refused(request, claim_id, place, form.stamp.partition(".")[0], form, error)
    # With nothing left open the page starts at its top, where the link to the next claim is.
    is_any_open = any(each.mark is Mark.OPEN for each in marked.review.items)
    address = claim_url(claim_id, show=form.show, line=form.line if is_any_open else None)
    return redirect(
        request, address, None if is_any_open else f"{claim_id} is {marked.review.state}."
    )


@router.post("/claim/withdraw")
def withdraw(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    claim_id: ClaimId,
    form: Annotated[WithdrawalForm, Form()],
) -> Response:
    act = undo_withdrawal if form.undo else withdraw_claim
    try:
        act(context.store, claim_id, by=acting_name(request, caller, form.by), reason=form.reason)
    except (WrongStateError, InvalidAnswerError) as error:
        return _refused(request, claim_id, PagePosition(), "withdrawal", form, error)
    return redirect(request, claim_url(claim_id), f"{claim_id} is back." if form.undo else None)


def _refused(
    request: Request, claim_id: str, place: PagePosition, key: str, form: SignedForm, why: Exception
) -> Response:
    is_stale = isinstance(why, WrongStateError)
    status = HTTPStatus.CONFLICT if is_stale else HTTPStatus.UNPROCESSABLE_ENTITY
    unrecorded = Unrecorded(key, form.reason, str(why), status)
    return claim_page(request, view_of(context_of(request), claim_id), place, unrecorded=unrecorded)
