"""Registering terms, reading them back, and trying proposed ones."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Query

from adapters.formats import parse_terms
from adapters.formats.terms.as_yaml import stated_keys
from policy.terms.engagement import Engagement
from tasks.handover.month import EngagementMonth, engagement_month
from tasks.terms import VersionNote, register_terms, terms_history, version_among
from tasks.what_if import WhatIf, what_if
from worker import wiring
from worker.web.access import ApiAdmin, ApiReviewer
from worker.web.api.routing import RawBody, api_router, takes
from worker.web.api.shapes import EngagementList, EngagementSummary, EngagementTerms, Registered
from worker.web.context import WithContext

router = api_router("terms")


@router.put("/v1/engagements/{engagement_id:text}", openapi_extra=takes(Engagement))
def put_engagement(
    caller: ApiAdmin,
    engagement_id: str,
    body: RawBody,
    context: WithContext,
    recheck: bool = False,
    confirmed_by: Annotated[str, Query(max_length=200)] = "",
) -> Registered:
    """Register or replace terms, and wake their claims. `recheck` redoes finished ones too.

    A draft is refused unless `confirmed_by` names who has read it against the documents.
    """
    terms = parse_terms(body, engagement_id, context.limits)
    registration, *heirs = register_terms(
        context.store, [terms], recheck=recheck, by=caller.name or "", confirmed_by=confirmed_by
    )
    return Registered(**asdict(registration), extended_by=[Registered(**asdict(x)) for x in heirs])


@router.get("/v1/engagements")
def list_engagements(_: ApiReviewer, context: WithContext) -> EngagementList:
    """Every registered engagement and set of guidelines, by id."""
    registered = context.store.terms.by_id()
    return EngagementList(engagements=[EngagementSummary.of(*x) for x in registered.items()])


@router.get("/v1/engagements/{engagement_id:text}")
def get_engagement(
    _: ApiReviewer, engagement_id: str, context: WithContext, version: int | None = None
) -> EngagementTerms:
    """The latest terms, or those of `version`, and who registered each version and when."""
    history = terms_history(context.store, engagement_id)
    found = version_among(history, version)
    return EngagementTerms(
        engagement_id=engagement_id,
        version=found.number,
        terms=stated_keys(found.terms),
        as_written=stated_keys(found.as_written),
        versions=[VersionNote.of(each) for each in history],
    )


@router.get("/v1/months/{engagement_id:text}")
def get_month(
    _: ApiReviewer, engagement_id: str, context: WithContext, month: str = ""
) -> EngagementMonth:
    """An engagement's month, such as 2026-03, or else that of its latest expense."""
    return engagement_month(context.store, engagement_id, month, context.rates)


@router.post("/v1/engagements/{engagement_id:text}/what-if", openapi_extra=takes(Engagement))
def try_engagement(
    _: ApiReviewer, engagement_id: str, body: RawBody, context: WithContext
) -> WhatIf:
    """The finished lines that would change under these terms. Nothing is stored or published."""
    terms = parse_terms(body, engagement_id, context.limits)
    return what_if(context.store, [terms], context.limits, wiring.reference(context.settings)())
