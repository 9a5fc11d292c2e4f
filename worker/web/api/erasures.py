"""Erasing a person."""

from pydantic import BaseModel, Field

from policy.fields import Name
from tasks.erase import Erasure, erase
from worker.web.access import ApiAdmin
from worker.web.api.routing import api_router
from worker.web.context import WithContext

router = api_router("claims")


class ErasureRequest(BaseModel):
    claimant: Name = Field(description="In the body, so that no access log holds it.")
    by: Name | None = Field(default=None, description="Needed only where the API has no tokens.")


@router.post("/v1/erasures")
def erase_claimant(caller: ApiAdmin, wanted: ErasureRequest, context: WithContext) -> Erasure:
    """Remove a claimant's claims, results and receipts for good. It is safe to repeat."""
    by = caller.name or wanted.by or ""
    return erase(context.store, context.limits, wanted.claimant, by=by)
