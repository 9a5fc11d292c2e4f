"""The feed of events, and the web hooks that push it."""

from http import HTTPStatus
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from adapters.ledger.web.hooks import Webhook, WebhookWithSecret
from tasks.events.feed import EventPage, events_after
from tasks.events.hooks import add_hook, list_hooks, remove_hook
from worker.web.access import ApiAdmin, ApiReviewer
from worker.web.api.routing import RawBody, api_router, parse_body, takes
from worker.web.context import WithContext

router = api_router("events")


class NewWebhook(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: str
    after: str | None = Field(default=None, description="A cursor. Without one, from now on.")


class WebhookList(BaseModel):
    webhooks: list[Webhook]


@router.get("/v1/events")
def list_events(
    _: ApiReviewer,
    context: WithContext,
    after: str | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
) -> EventPage:
    """Revisions, failures, marks and withdrawals, oldest first, with none missed or repeated."""
    return events_after(context.store, after, limit)


@router.post("/v1/webhooks", status_code=HTTPStatus.CREATED, openapi_extra=takes(NewWebhook))
def add_webhook(_: ApiAdmin, body: RawBody, context: WithContext) -> WebhookWithSecret:
    """Have the workers post each event to an address. Only this reply holds the secret."""
    wanted = parse_body(NewWebhook, body)
    return add_hook(context.store, wanted.url, wanted.after)


@router.get("/v1/webhooks")
def list_webhooks(_: ApiAdmin, context: WithContext) -> WebhookList:
    return WebhookList(webhooks=list_hooks(context.store))


@router.delete("/v1/webhooks/{webhook_id}", status_code=HTTPStatus.NO_CONTENT)
def remove_webhook(_: ApiAdmin, webhook_id: str, context: WithContext) -> None:
    remove_hook(context.store, webhook_id)
