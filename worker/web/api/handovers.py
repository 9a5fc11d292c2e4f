"""Hand-overs for billing, and messages for claimants."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field

from adapters.exports.outgoing.formats import MEDIA_TYPES, HandoverFormat, handover_file
from policy.fields import Name
from tasks.handover.billing import HandoverReport, hand_over, propose
from tasks.handover.history import HandoverSummary, handed_over, recorded_handover
from tasks.handover.queries import ClaimantMessage, claimant_messages
from worker.web.access import ApiReviewer
from worker.web.api.routing import RawBody, api_router, parse_body, takes
from worker.web.context import WithContext
from worker.web.downloads import download

router = api_router("hand-overs")


class NewHandover(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt `dry_run` must not record anything.

    engagement_id: Name
    dry_run: bool = False
    fingerprint: str | None = Field(
        default=None, description="A dry run's. The hand-over is refused if it would now differ."
    )
    by: Name | None = Field(default=None, description="Used only where the API has no tokens.")


class HandoverList(BaseModel):
    handovers: list[HandoverSummary]


class MessageList(BaseModel):
    messages: list[ClaimantMessage]


@router.post("/v1/handovers", openapi_extra=takes(NewHandover))
def post_handover(caller: ApiReviewer, body: RawBody, context: WithContext) -> HandoverReport:
    """Record the lines of closed claims that no earlier hand-over held, with any corrections."""
    wanted = parse_body(NewHandover, body)
    subject = context.store, context.limits, wanted.engagement_id
    if wanted.dry_run:
        return propose(*subject).report(is_recorded=False)
    made = hand_over(*subject, by=caller.name or wanted.by or "", fingerprint=wanted.fingerprint)
    return made.report(is_recorded=True)


@router.get("/v1/handovers")
def list_handovers(_: ApiReviewer, context: WithContext, engagement_id: str) -> HandoverList:
    """An engagement's hand-overs, oldest first."""
    recorded = handed_over(context.store, engagement_id).handovers
    return HandoverList(handovers=[HandoverSummary.of(each) for each in recorded])


@router.get(
    "/v1/handovers/{handover_id}",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES}}},
)
def get_handover(
    _: ApiReviewer,
    context: WithContext,
    handover_id: str,
    engagement_id: str,
    wanted: Annotated[HandoverFormat, Query(alias="format")] = HandoverFormat.CSV,
) -> Response:
    """A recorded hand-over as a file. `last` is the engagement's latest."""
    found = recorded_handover(context.store, engagement_id, handover_id)
    return download(handover_file(found, wanted))


@router.get("/v1/queries")
def list_queries(_: ApiReviewer, context: WithContext, engagement_id: str = "") -> MessageList:
    """For each claimant, a message about their open lines."""
    return MessageList(messages=claimant_messages(context.store, engagement_id or None))
