"""Probes. They need no token, and say nothing about any claim."""

from typing import Literal

from pydantic import BaseModel

from worker.web.api.routing import api_router
from worker.web.context import WithContext

router = api_router("health")


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/healthz")
async def live() -> Health:
    """The process answers."""
    return Health(status="ok")


@router.get("/readyz")
def ready(context: WithContext) -> Health:
    """A claim would be taken: Redis answers, takes writes and has room."""
    context.store.room().require()
    return Health(status="ok")
