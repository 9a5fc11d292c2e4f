"""Registering terms."""

from adapters.formats import parse_terms
from policy.terms.engagement import Engagement
from tasks.terms import register_terms
from worker.web.access import ApiAdmin
from worker.web.api.routing import RawBody, api_router, takes
from worker.web.api.shapes import Registered
from worker.web.context import WithContext

router = api_router("terms")


@router.put("/v1/engagements/{engagement_id:text}", openapi_extra=takes(Engagement))
def put_engagement(
    caller: ApiAdmin, engagement_id: str, body: RawBody, context: WithContext, recheck: bool = False
) -> Registered:
    """Register or replace terms, and wake their claims. `recheck` redoes finished ones too."""
    terms = parse_terms(body, engagement_id, context.limits)
    [registration] = register_terms(context.store, [terms], recheck=recheck, by=caller.name or "")
    return Registered.model_validate(registration, from_attributes=True)
