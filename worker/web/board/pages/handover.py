"""Handing an engagement's closed lines to billing, and writing to claimants."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from adapters.exports.outgoing.formats import HandoverFormat, handover_file
from policy.text import counted
from tasks.handover.billing import hand_over, propose
from tasks.handover.history import handed_over, recorded_handover
from tasks.handover.queries import claimant_messages, mark_asked, zipped
from tasks.replay import WrongStateError
from tasks.review.answer import InvalidAnswerError
from worker.web.board.rendering import link, redirect, render
from worker.web.context import WithContext
from worker.web.downloads import download
from worker.web.sessions import GIVEN_NAME, Reviewer

router = APIRouter()

EngagementId = Annotated[str, Query(alias="engagement")]


@router.get("/handover")
def handover_page(
    request: Request, context: WithContext, _: Reviewer, engagement_id: EngagementId
) -> Response:
    return _page(request, context, engagement_id)


@router.post("/handover")
def record_handover(
    request: Request,
    context: WithContext,
    user: Reviewer,
    engagement_id: EngagementId,
    fingerprint: Annotated[str, Form()],
    by: Annotated[str, Form(max_length=200)] = "",
) -> Response:
    subject = context.store, context.limits, engagement_id
    try:
        made = hand_over(*subject, by=user.name or by, fingerprint=fingerprint).handover
    except WrongStateError as error:
        return _page(request, context, engagement_id, problem=str(error), by=by)
    if user.name is None:
        request.session[GIVEN_NAME] = by.strip()
    done = f"Hand-over {made.handover_id} is recorded. Download it below." if made.rows else None
    return redirect(request, link("/handover", engagement=engagement_id), done)


@router.get("/handover/file")
def handover_download(
    context: WithContext,
    _: Reviewer,
    engagement_id: EngagementId,
    wanted: Annotated[HandoverFormat, Query(alias="format")],
    handover: str = "",
) -> Response:
    """With no `handover`, a dry run of the next one."""
    if handover:
        found = recorded_handover(context.store, engagement_id, handover)
    else:
        found = propose(context.store, context.limits, engagement_id).handover
    return download(handover_file(found, wanted))


@router.get("/queries")
def queries_page(
    request: Request, context: WithContext, _: Reviewer, engagement_id: EngagementId = ""
) -> Response:
    return _messages(request, context, engagement_id)


@router.post("/queries")
def mark_message_asked(
    request: Request,
    context: WithContext,
    user: Reviewer,
    claim: Annotated[list[str], Form()],
    by: Annotated[str, Form()] = "",
    engagement_id: EngagementId = "",
) -> Response:
    """Each `claim` is its stamps with commas between them, a space, and its id."""
    parts = (each.partition(" ") for each in claim)
    stamps = {claim_id: seen.split(",") for seen, _, claim_id in parts}
    try:
        marked, left = mark_asked(context.store, stamps, by=user.name or by)
    except InvalidAnswerError as error:
        problems = [f"Nothing was marked: {error}."]
        return _messages(request, context, engagement_id, problems, HTTPStatus.UNPROCESSABLE_ENTITY)
    if user.name is None:
        request.session[GIVEN_NAME] = by.strip()
    done = f"Marked {counted(marked, 'item')} as asked."
    if left:
        problems = [done, *(f"{each}." for each in left)]
        return _messages(request, context, engagement_id, problems, HTTPStatus.CONFLICT)
    return redirect(request, link("/queries", engagement=engagement_id), done)


@router.get("/queries.zip")
def queries_download(
    context: WithContext, _: Reviewer, engagement_id: EngagementId = ""
) -> Response:
    return download(zipped(claimant_messages(context.store, engagement_id or None)))


def _messages(
    request: Request,
    context: WithContext,
    engagement_id: str,
    problems: Sequence[str] = (),
    status: HTTPStatus = HTTPStatus.OK,
) -> Response:
    return render(
        request,
        "handover/queries.html",
        status,
        engagement_id=engagement_id,
        messages=claimant_messages(context.store, engagement_id or None),
        problems=problems,
        by=request.session.get(GIVEN_NAME, ""),
    )


def _page(
    request: Request, context: WithContext, engagement_id: str, problem: str = "", by: str = ""
) -> Response:
    return render(
        request,
        "handover/handover.html",
        HTTPStatus.CONFLICT if problem else HTTPStatus.OK,
        engagement_id=engagement_id,
        proposal=propose(context.store, context.limits, engagement_id),
        recorded=handed_over(context.store, engagement_id).handovers[::-1],
        problem=problem,
        by=by or request.session.get(GIVEN_NAME, ""),
    )
