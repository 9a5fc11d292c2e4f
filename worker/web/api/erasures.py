"""Erasing a person."""

from pydantic import BaseModel, Field

from policy.fields import Name
from tasks.erase import Erasure, erase
from worker.web.access import ApiAdmin
from worker.web.api.routing import RawBody, api_router, parse_body, takes
from worker.web.context import WithContext
from worker.wiring import document_limits

router = api_router("claims")


class ErasureRequest(BaseModel):
    claimant: Name = Field(description="In the body, so that no access log holds it.")
    by: Name | None = Field(default=None, description="Needed only where the API has no tokens.")


@router.post("/v1/erasures", openapi_extra=takes(ErasureRequest))
def erase_claimant(caller: ApiAdmin, body: RawBody, context: WithContext) -> Erasure:
    """Remove a claimant's claims, results and receipts for good. It is safe to repeat."""
    wanted = parse_body(ErasureRequest, body)
    by = caller.name or wanted.by or ""
    return erase(
        context.store,
        context.limits,
        wanted.claimant,
        by=by,
        document_limits=document_limits(context.settings),
    )
